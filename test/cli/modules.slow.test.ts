import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it, type TestContext } from "vitest";
import { runCli } from "../support/cli.ts";
import { startWorld } from "../support/world.ts";
import { doks, folderWith } from "./fixtures.ts";

/** Two lines, so that what follows starts on line 3. It is JavaScript and TypeScript alike. */
const HEAD = `import { define } from "slipway/client";
const cluster = (name, more) => ({ ...${doks("a")}, metadata: { name }, ...more });
`;

async function validate(test: TestContext, files: Record<string, string>, ...paths: string[]) {
  const cwd = folderWith(test, { ...files, "tmp/.keep": "" });
  const named = paths.length > 0 ? paths : Object.keys(files).slice(0, 1);
  const run = await runCli(["validate", "-o", "json", "-f", ...named], { cwd, env: { TMPDIR: join(cwd, "tmp") } });
  const output = JSON.parse(run.stdout);
  const problems = output.error?.problems?.map(({ file, line, field, message }) =>
    [`${file}:${line}`, field, message].filter(Boolean).join(": "),
  );
  return { ...run, cwd, problems, names: output.error ? undefined : output.map(({ metadata }) => metadata.name) };
}

describe.concurrent("a module", () => {
  it.for(["ts", "MTS", "js", "mjs"])(
    "in a .%s file gives nested lists, with no Slipway installed",
    async (type, test) => {
      const module = `${HEAD}const names = await Promise.resolve(["b", "c"]);
      const policy = { apiVersion: "slipway/v1", kind: "RolloutPolicy", metadata: { name: "p" }, spec: { waves: [{ steps: [1, "50%"] }] } };
      export default [define(cluster("a", { policy: undefined })), [names.map((name) => cluster(name)), policy]];`;
      const { names, cwd } = await validate(test, { [`fleet.${type}`]: module });
      test.expect(names).toEqual(["a", "b", "c", "p"]);
      test.expect(readdirSync(cwd, { recursive: true }).sort()).toEqual([`fleet.${type}`, "tmp", "tmp/.keep"]);
    },
  );

  it("prints to standard error, however it prints, and does not keep the command waiting", async (test) => {
    const module = `${HEAD}import { execSync } from "node:child_process";
      console.log("one"); process.stdout.write("two\\n"); execSync("echo three", { stdio: "inherit" });
      setInterval(() => {}, 1000);
      export default cluster("a");`;
    test
      .expect(await validate(test, { "fleet.ts": module }))
      .toMatchObject({ names: ["a"], stderr: "one\ntwo\nthree\n" });
  });

  it("does not run because it lies in a folder", async (test) => {
    const files = {
      "fleet/a.json": doks("a"),
      "fleet/b.mjs": 'import fs from "node:fs"; fs.writeFileSync("ran", "");',
    };
    const { names, cwd } = await validate(test, files, "fleet");
    test.expect([names, existsSync(join(cwd, "ran"))]).toEqual([["a"], false]);
  });

  it("runs once, even if it throws", async (test) => {
    const module = 'import fs from "node:fs"; fs.appendFileSync("ran", "x"); throw new Error("no");';
    const { cwd } = await validate(test, { "fleet.mjs": module });
    test.expect(readFileSync(join(cwd, "ran"), "utf8")).toBe("x");
  });

  it("has its paths and its errors in the file that calls define", async (test) => {
    const addOn = `import { define } from "slipway/client";
      export const addOn = (name: string, path: string) =>
        define({ apiVersion: "slipway/v1", kind: "AddOn", metadata: { name }, spec: { cluster: "doks/a", manifests: [path] } });`;
    const { problems } = await validate(test, {
      "my (new) fleet/fleet.ts":
        'import { addOn } from "./lib/addon.ts"; export default [addOn("a", "ns.yaml"), addOn("b", "gone.yaml")];',
      "my (new) fleet/lib/addon.ts": addOn,
      "my (new) fleet/lib/ns.yaml": "{ apiVersion: v1, kind: Namespace, metadata: { name: a } }",
    });
    test
      .expect(problems)
      .toEqual(["my (new) fleet/lib/addon.ts:3: spec.manifests[0]: my (new) fleet/lib/gone.yaml does not exist"]);
  });

  it.for<[string, string, RegExp]>([
    [
      "throws",
      'interface A {\n  a: 1;\n}\nthrow new RangeError("no region");',
      /^fleet.ts:6: the module threw RangeError: no region$/,
    ],
    ["throws text", '\nthrow "no";', /^fleet.ts:4: the module threw 'no'$/],
    ["fails in a call", '\nJSON.parse("{");', /^fleet.ts:4: the module threw SyntaxError/],
    [
      "forgets to await a failure",
      '(async () => { throw new Error("no"); })();\nexport default cluster("a");',
      /^fleet.ts:3: .* no$/,
    ],
    ["has a syntax error", "\nconst = 1;", /^fleet.ts:4: the module has a syntax error: Unexpected token$/],
    ["imports one with a syntax error", 'import "./broken.ts";', /^broken.ts:2: the module has a syntax error/],
    ["imports what is not there", 'import "./gone.ts";', /^fleet.ts:3: Cannot find module '.\/gone.ts'$/],
    ["exits", "process.exit(0);", /ended before it gave its resources, with exit code 0$/],
    ["waits for ever", "await new Promise(() => {});", /ended before it gave its resources/],
    ["has no default export", 'export const all = [cluster("a")];', /^fleet.ts:1: the module has no default export$/],
    ["exports a function", "export default cluster;", /^fleet.ts:3: the default export is a function, not a resource$/],
    ["exports undefined", "export default undefined;", /^fleet.ts:3: the default export is undefined/],
    [
      "exports another object",
      '\nexport default { a: cluster("a") };',
      /^fleet.ts:4: this document is not a Slipway resource$/,
    ],
    [
      "forgets to return",
      'export default [["a"].map((name) => { cluster(name); })];',
      /^fleet.ts:3: item \[0\]\[0\] .* is undefined/,
    ],
    [
      "has a function in a spec",
      'const a = define(cluster("a", { spec: { region() {} } }));\nexport default a;',
      /^fleet.ts:3: spec.region: is a function$/,
    ],
    [
      "has NaN in a spec",
      'export default cluster("a", { spec: { n: [0 / 0] } });',
      /^fleet.ts:3: spec.n\[0\]: is NaN$/,
    ],
    [
      "has a Map in a spec",
      'export default cluster("a", { spec: new Map() });',
      /^fleet.ts:3: spec: is an instance of Map$/,
    ],
    [
      "has a cycle",
      'const a = cluster("a"); a.spec.self = a;\nexport default a;',
      /^fleet.ts:4: spec.self: contains itself$/,
    ],
    [
      "has a number for a version",
      'const a = cluster("a"); a.spec.version = 1.30;\nexport default a;',
      /spec.version: must be text/,
    ],
    [
      "repeats a name",
      'const a = define(cluster("a"));\nexport default [a, define(cluster("a"))];',
      /^fleet.ts:4: metadata.name: .* on line 3 \(in a\)$/,
    ],
    [
      "repeats a name in a loop",
      'export default [1, 2].map(() => define(cluster("a")));',
      /^fleet.ts:3: .* from this line \(in a\)$/,
    ],
    [
      "makes one mistake 200 times",
      'export default Array.from({ length: 200 }, (_, n) => cluster("c" + n, { polcy: {} }));',
      /polcy: is not a known field \(in c0\)$/,
    ],
  ])("that %s is refused", async ([, body, expected], test) => {
    const { code, problems } = await validate(test, { "fleet.ts": HEAD + body, "broken.ts": "\nlet let;" });
    test.expect({ code, problems }).toEqual({ code: 1, problems: [test.expect.stringMatching(expected)] });
  });
});

it("applies a module, and nothing of any file while a module is at fault", async (test) => {
  const { api, runtime } = await startWorld();
  const cwd = folderWith(test, {
    "a.json": doks("a"),
    "good.ts": `${HEAD}export default cluster("b");`,
    "bad.ts": `${HEAD}export default [cluster("c"), null];`,
  });
  const env = { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
  const apply = (...files: string[]) => runCli(["apply", "--yes", "-f", ...files], { cwd, env });
  test.expect((await apply("a.json", "good.ts", "bad.ts")).code).toBe(1);
  test.expect(await api.list()).toEqual([]);
  test.expect((await apply("a.json", "good.ts")).code).toBe(0);
  test.expect((await api.list()).map(({ metadata }) => metadata.name)).toEqual(["a", "b"]);
});
