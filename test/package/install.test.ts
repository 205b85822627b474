import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { SIMULATOR_TOKEN, startDigitalOceanSimulator } from "../../local/simulators/digitalocean/index.ts";
import { APP, MISSPELLINGS, PROGRAM } from "./sources.ts";

// These tests install from the npm registry, and see what is committed, not the working tree.

/** Without what npm tells its own scripts, which would point a nested npm at this checkout. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$)/.test(name))),
  npm_config_prefer_offline: "true",
};

async function run(cwd: string, command: string, ...args: string[]) {
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "slipway-package-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function projectWith(source: string) {
  const project = newFolder();
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }));
  await run(project, "npm", "install", source, "aws-cdk-lib", "constructs");
  expect(await run(project, "npx", "--no", "slipway", "demo")).toContain("Ready");
  return project;
}

async function expectTypedAndRunning(project: string) {
  const compile = (files: Record<string, string>, ...flags: string[]) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
    const tsc = join(process.cwd(), "node_modules/.bin/tsc");
    return run(project, tsc, "--strict", "--module", "nodenext", ...flags, ...Object.keys(files));
  };
  // Slipway's own declarations are checked too, with none of its development packages at hand.
  await compile({ "program.ts": PROGRAM }, "--exactOptionalPropertyTypes");
  await compile({ "app.ts": APP }, "--skipLibCheck");
  for (const [source, right, wrong] of MISSPELLINGS) {
    const compiling = compile({ "misspelt.ts": source.replace(right, wrong) }, "--skipLibCheck", "--noEmit");
    await expect(compiling).rejects.toMatchObject({ stdout: expect.stringContaining(/\w+/.exec(wrong)![0]) });
  }

  writeFileSync(join(project, "site.yaml"), "{ apiVersion: v1, kind: ConfigMap, metadata: { name: site } }");
  await run(project, "node", "app.js");
  const { Resources } = JSON.parse(readFileSync(join(project, "out/Platform.template.json"), "utf8"));
  const types = Object.values(Resources).flatMap(({ Type }) => (/^Custom::|StateMachine$/.test(Type) ? Type : []));
  expect(types.sort()).toEqual([
    ...Array(5).fill("AWS::StepFunctions::StateMachine"),
    "Custom::SlipwayAddOn",
    "Custom::SlipwayDigitalOceanCluster",
  ]);

  const simulator = await startDigitalOceanSimulator({
    durations: { createCluster: 0, deleteCluster: 0, staleReads: 0 },
  });
  onTestFinished(simulator.stop);
  const settings = {
    SLIPWAY_HOME: newFolder(),
    DIGITALOCEAN_API_URL: simulator.url,
    DIGITALOCEAN_TOKEN: SIMULATOR_TOKEN,
  };
  const options = { cwd: project, env: { PATH: process.env.PATH, HOME: project, ...settings } };
  expect(await promisify(execFile)("node", ["program.js"], options)).toEqual({
    stdout: "true Succeeded 1 web NotFound\n",
    stderr: "",
  });
}

it("runs the demo from a fresh clone with npm start, and works when linked or packed from there", async () => {
  const clone = newFolder();
  await run(clone, "git", "clone", "--quiet", process.cwd(), ".");
  expect(await run(clone, "npm", "start")).toContain("Ready");

  const prefix = newFolder();
  await run(clone, "env", `npm_config_prefix=${prefix}`, "npm", "link");
  expect(await run(prefix, join(prefix, "bin/slipway"), "--help")).toContain("Usage: slipway");

  const tarball = (await run(clone, "npm", "pack", "--silent")).trim().split("\n").at(-1)!;
  await expectTypedAndRunning(await projectWith(join(clone, tarball)));
});

it("works when installed from a git URL", async () => {
  const project = await projectWith(`git+${pathToFileURL(process.cwd())}`);
  const script = 'console.log((await import("slipway")).Slipway.name, (await import("slipway/client")).connect.name)';
  expect(await run(project, "node", "--input-type=module", "--eval", script)).toMatch(/Slipway\w* connect/);
});
