import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { folderWith } from "../cli/fixtures.ts";

const inProject = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const HEAD = `import { define } from ${JSON.stringify(inProject("client/define.ts"))};
const apiVersion = "slipway/v1", kind = "DigitalOceanCluster", metadata = { name: "a" };
const pool = { name: "web", size: "s", nodeCount: 1 }, spec = { region: "fra1", version: "1.34", nodePools: [pool] };
const bigger = (name: string) => ({ ...pool, name, autoscal: true }), a = define({ apiVersion, kind, metadata, spec });`;

/** Each with the field that the compiler has to name, if any. */
const CALLS: [string, string?][] = [
  [
    '[a, [[a]], { apiVersion, kind: "RolloutPolicy", metadata, spec: { waves: [{ steps: [1, "25%"] }, { gate: "manual" }] } }]',
  ],
  [
    '["a"].map((name) => ({ apiVersion, kind, metadata: { name, labels: { any: "x" } }, spec: { ...spec, ...(name === "a" && { ha: true }) } }))',
  ],
  [
    '{ apiVersion, kind: "AddOn", metadata, spec: { cluster: "doks/a", chart: { values: { any: { b: [1] } } }, manifests: ["x", { apiVersion: "v1", kind: "X", metadata, any: 1 }] } }',
  ],
  ["{ apiVersion, kind, metadata, spec: { ...spec, hA: true } }", "spec.hA"],
  ['["a"].map((name) => ({ apiVersion, kind, metadata: { name, lables: {} }, spec }))', "metadata.lables"],
  [
    '["a"].map(() => ({ apiVersion, kind, metadata, spec: { ...spec, nodePools: [pool, bigger("b")] } }))',
    "spec.nodePools.autoscal",
  ],
  ["{ apiVersion, kind, metadata, spec: { ...spec, ...(pool.nodeCount > 1 && { hA: true }) } }", "spec.hA"],
  [
    '[a, [{ apiVersion, kind: "RolloutPolicy", metadata, spec: { waves: [{ where: "a", sok: "1h" }] } }]]',
    "spec.waves.sok",
  ],
  ['{ apiVersion, kind: "AddOn", metadata, spec: { cluster: "doks/a", region: "fra1" } }', "spec.region"],
];

it("has the compiler name a misspelt field, also from a loop, a spread or a function", (test) => {
  const compilerOptions = { types: ["node"], typeRoots: [inProject("node_modules/@types")] };
  const cwd = folderWith(test, {
    "tsconfig.json": JSON.stringify({ extends: inProject("tsconfig.json"), compilerOptions, include: ["fleet.mts"] }),
    "fleet.mts": [HEAD, ...CALLS.map(([call]) => `define(${call});`)].join("\n"),
  });
  const { stdout } = spawnSync(process.execPath, [inProject("node_modules/typescript/bin/tsc")], {
    cwd,
    encoding: "utf8",
  });
  const errors = stdout
    .split(/^(?=\S)/m)
    .map((error) => [
      Number(/^fleet\.mts\((\d+)/.exec(error)?.[1]) - HEAD.split("\n").length - 1,
      /"is not a known field": "(.*?)"/.exec(error)?.[1] ?? error,
    ]);
  expect(errors).toEqual(CALLS.flatMap(([, field], index) => (field ? [[index, field]] : [])));
});
