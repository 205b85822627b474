/** How the time to validate grows with a fleet that is written with `extends`, or as a module. `npm run bench:cli` ends with it. */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CLI } from "../support/cli.ts";
import { median, spread } from "./statistics.ts";

const RUNS = 7;
const [SMALL, LARGE] = [100, 1000];
const MOST_RATIO = 12;

const MANIFEST = "{ apiVersion: v1, kind: ConfigMap, metadata: { name: site }, data: { a: b } }";

// In both forms, half of the resources are clusters, and half are add-ons that name a file.
const FORMS: Record<string, (pairs: number) => { path: string; files: Record<string, string> }> = {
  extends: (pairs) => ({
    path: ".",
    files: Object.fromEntries([
      ["bases/site.yaml", MANIFEST],
      ["bases/addon.yaml", "apiVersion: slipway/v1\nkind: AddOn\nspec: { namespace: web, manifests: [./site.yaml] }"],
      ["bases/prod.yaml", "extends: ./cluster.yaml\nmetadata: { labels: { env: prod } }\nspec: { ha: true }"],
      [
        "bases/cluster.yaml",
        `apiVersion: slipway/v1\nkind: DigitalOceanCluster\nspec:\n  region: fra1\n  version: "1.34"\n  nodePools:
    - { name: web, size: s-2vcpu-4gb, nodeCount: 2 }\n    - { name: jobs, size: s-2vcpu-4gb, nodeCount: 1 }`,
      ],
      ...Array.from({ length: pairs }, (_, n) => [
        [
          `c${n}.yaml`,
          `extends: bases/prod.yaml\nmetadata: { name: c${n} }\nspec: { nodePools: [{ name: web, nodeCount: 3 }] }`,
        ],
        [`a${n}.yaml`, `extends: bases/addon.yaml\nmetadata: { name: a${n} }\nspec: { cluster: doks/c${n} }`],
      ]).flat(),
    ]),
  }),
  "a module": (pairs) => ({
    path: "fleet.ts",
    files: {
      "site.yaml": MANIFEST,
      "fleet.ts": `import { define } from "slipway/client";
        const apiVersion = "slipway/v1";
        const nodePools = ["web", "jobs"].map((name: string) => ({ name, size: "s-2vcpu-4gb", nodeCount: 2 }));
        export default Array.from({ length: ${pairs} }, (_, n) => [
          define({ apiVersion, kind: "DigitalOceanCluster", metadata: { name: "c" + n }, spec: { region: "fra1", version: "1.34", nodePools } }),
          define({ apiVersion, kind: "AddOn", metadata: { name: "a" + n }, spec: { cluster: "doks/c" + n, manifests: ["./site.yaml"] } }),
        ]);`,
    },
  }),
};

const root = mkdtempSync(join(tmpdir(), "slipway-bench-"));
const cases = Object.entries(FORMS).flatMap(([form, make]) =>
  [SMALL, LARGE].map((size) => {
    const cwd = join(root, `${form} ${size}`);
    const { path, files } = make(size / 2);
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    return { form, size, cwd, path, times: [] as number[] };
  }),
);

// In turns, so that a busy moment falls on all alike.
for (let run = 0; run < RUNS; run++) {
  for (const { size, cwd, path, times } of cases) {
    const start = performance.now();
    const output = execFileSync(process.execPath, [CLI, "validate", "-f", path], { cwd, env: {}, encoding: "utf8" });
    times.push(performance.now() - start);
    if (output.match(/ is valid /g)?.length !== size) throw new Error(`${cwd} does not give ${size} resources.`);
  }
}
rmSync(root, { recursive: true });
console.table(
  cases.map(({ form, size, times }) => ({ form, resources: size, "ms, median and range": spread(times, 0) })),
);
console.log(`Load average over the last minute: ${loadavg()[0]!.toFixed(1)}`);

for (const form of Object.keys(FORMS)) {
  const [small, large] = cases.filter((each) => each.form === form).map(({ times }) => median(times));
  const ratio = large! / small!;
  console.log(`From ${form}, ${LARGE} take ${ratio.toFixed(1)} times as long as ${SMALL}, and may take ${MOST_RATIO}.`);
  if (ratio > MOST_RATIO) process.exitCode = 1;
}
