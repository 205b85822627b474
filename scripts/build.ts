import { execFileSync } from "node:child_process";
import { chmod, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { loadVerbs } from "../cli/commands/index.ts";
import { WORKER_NAMES } from "../schemas/workers.ts";

const common: BuildOptions = {
  bundle: true,
  platform: "node",
  // The AWS SDK's ES modules shake down to half the size of its CommonJS.
  mainFields: ["module", "main"],
  // Its Node build prints every token, secrets included, when LOG_TOKENS or LOG_STREAM is set.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  legalComments: "linked",
  logLevel: "warning",
};

const lambdas: BuildOptions = {
  ...common,
  entryPoints: [
    ...["api", "guard", "machines", "take-up", ...WORKER_NAMES].map((name) => ({
      in: `lambdas/handlers/${name}.lambda.ts`,
      out: `${name}/index`,
    })),
    { in: "cdk/resources/handler/resources.lambda.ts", out: "resources/index" },
  ],
  outdir: "dist/lambdas",
  target: "node24",
  // ssh2 needs __dirname, and does without its optional native parts.
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  external: ["cpu-features", "*.node"],
  minifyWhitespace: true,
  minifySyntax: true,
};

const cli: BuildOptions = {
  ...common,
  entryPoints: ["cli/run.ts"],
  outdir: "dist/cli",
  target: "node20",
  format: "esm",
  splitting: true,
  define: { VERB_OUTLINES: JSON.stringify(await loadVerbs()) },
  external: ["classic-level", "jiti", "ssh2"],
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
};

/** Apart from the rest, so that the exec plugin answers kubectl from its cache after loading one small file. */
const cliEntry: BuildOptions = {
  ...common,
  entryPoints: ["cli/main.ts"],
  outdir: "dist/cli",
  target: "node20",
  format: "esm",
  plugins: [
    {
      name: "leave the rest",
      setup: ({ onResolve }) => onResolve({ filter: /^\.\/run\.ts$/ }, () => ({ path: "./run.js", external: true })),
    },
  ],
};

const client: BuildOptions = { ...cli, entryPoints: ["client/index.ts"], outdir: "dist/client", define: {} };

const cdk: BuildOptions = {
  ...common,
  entryPoints: ["cdk/index.ts", "cdk/app.ts"],
  outdir: "dist/cdk",
  target: "node20",
  format: "esm",
  external: ["aws-cdk-lib", "constructs"],
};

const addOnRenderer: BuildOptions = {
  ...client,
  entryPoints: ["cdk/resources/render.ts"],
  outdir: "dist/cdk",
  splitting: false,
};

const page: BuildOptions = {
  ...common,
  entryPoints: ["console/main.tsx", "console/index.html", "console/icon.svg"],
  outdir: "dist/console",
  platform: "browser",
  target: "es2023",
  format: "esm",
  loader: { ".html": "copy", ".svg": "copy" },
  minify: true,
};

/** Leaves alone what has not changed, since another process may be loading it. */
async function buildChanges(options: BuildOptions): Promise<void> {
  const { outputFiles } = await build({ ...options, write: false });
  for (const { path, contents } of outputFiles) {
    const before = await readFile(path).catch(() => undefined);
    if (before?.equals(contents)) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, contents);
  }
}

// A running service may still need the chunks of an earlier build, so they stay unless this one is to be packed.
if (process.argv.includes("--clean")) await rm("dist", { recursive: true, force: true });
await Promise.all([lambdas, cli, cliEntry, client, page, cdk, addOnRenderer].map(buildChanges));
await chmod("dist/cli/main.js", 0o755);
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "cdk/tsconfig.json"], { stdio: "inherit" });
