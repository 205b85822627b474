import { execFile } from "node:child_process";
import { chmodSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, it, type TestContext } from "vitest";
import { parse } from "yaml";
import { folderWith } from "../cli/fixtures.ts";
import { fencesOf } from "../docs/markdown.ts";
import { startSandbox } from "../docs/sandbox.ts";
import { EXAMPLES, exampleText } from "../support/examples.ts";

const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const { jobs } = parse(fencesOf("docs/reference/pull-requests.md").find(({ language }) => language === "yaml")!.text);
const scriptOf = (job: string, step: string) => jobs[job].steps.find(({ name }) => name === step).run;

/** A checkout of the example whose jobs run in a sandbox, as the documented workflow has them. */
async function repository(test: TestContext, fleet: string) {
  const cwd = folderWith(test, { "bin/slipway": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
  chmodSync(join(cwd, "bin/slipway"), 0o755);
  cpSync(join(EXAMPLES, "fleet"), cwd, { recursive: true });
  const runner = { FLEET: fleet, RUNNER_TEMP: cwd, GITHUB_OUTPUT: join(cwd, "output"), HOME: cwd, NO_COLOR: "1" };
  const env = { ...(await startSandbox(test)), ...runner, PATH: `${cwd}/bin:${process.env.PATH}` };
  const run = async (script: string, more = {}) => {
    const options = { cwd, env: { ...env, ...more }, maxBuffer: 64 << 20 };
    return (await promisify(execFile)("bash", ["-eo", "pipefail", "-c", script], options)).stdout;
  };
  const read = (file: string) => readFileSync(join(cwd, file), "utf8");
  return {
    run,
    edit(file: string, from: string | RegExp, to: string) {
      expect(read(file)).toMatch(from);
      writeFileSync(join(cwd, file), read(file).replace(from, to));
    },
    async merge() {
      await run(scriptOf("plan", "Plan"));
      await run(scriptOf("apply", "Apply"));
      const AWAITING = read("output").split("awaiting=").at(-1)!;
      if (AWAITING.startsWith("[{")) await run(scriptOf("approve", "Approve"), { AWAITING });
      return { comment: read("comment.md"), id: JSON.parse(read("outcomes.json")).id };
    },
    watch: async (id: string) => JSON.parse(await run(`slipway rollout watch ${id} -o json || true`)),
    resources: async (selector = "") => JSON.parse(await run(`slipway get ${selector} -o json`)),
  };
}

const minorsOf = (resources) => [...new Set(resources.map(({ status }) => status.outputs.version.slice(0, 4)))];

it.concurrent("takes 24 clusters through an upgrade, a gate, an unrelated merge and the promotion", async (test) => {
  expect(exampleText("fleet/fleet.ts").split("\n").length).toBeLessThan(120);
  const { run, edit, merge, watch, resources } = await repository(test, "fleet.ts");
  edit("fleet.ts", /soak: "\w+"/g, 'soak: "1s"');
  await run("slipway apply -f fleet.ts --set fleet --no-waves --yes");
  expect((await resources()).map(({ status }) => status.phase)).toEqual(Array(96).fill("Ready"));

  edit("fleet.ts", 'VERSION = "1.34"', 'VERSION = "1.35"');
  const upgrade = await merge();
  expect(upgrade.comment).toContain("| 3 | `env=prod, up to 1` | manual gate, soak 1s | `doks/prod-ams3` | 3 |");
  expect(await watch(upgrade.id)).toMatchObject({ state: "AwaitingPromotion", wavesDone: 2 });

  edit("fleet.ts", "nodes: 1, replicas: 1", "nodes: 1, replicas: 2");
  const unrelated = await merge();
  expect(unrelated.comment).toContain(`| \`doks/prod-ams3\` | left to rollout \`${upgrade.id}\``);
  expect(await watch(unrelated.id)).toMatchObject({ state: "Succeeded", waves: [{ selector: "env=dev" }] });
  expect([minorsOf(await resources("-l env=staging")), minorsOf(await resources("-l env=prod"))]).toEqual([
    ["1.35"],
    ["1.34"],
  ]);

  await run(`slipway rollout promote ${upgrade.id}`);
  expect(minorsOf(await resources("-l env"))).toEqual(["1.35"]);
  await run("slipway plan -f fleet.ts --set fleet --prune --detailed-exitcode");
});

it.concurrent("takes the smaller fleet through a change to its base, with an approval and a pruning", async (test) => {
  const { run, edit, merge, watch, resources } = await repository(test, "yaml/");
  edit("yaml/rollout.yaml", /soak: \w+/g, "soak: 1s");
  await run("slipway apply -f yaml --set fleet --no-waves --yes");
  edit("yaml/base.yaml", "  region: fra1", "  region: fra1\n  tags: [shop]");
  edit("yaml/clusters.yaml", "name: shop-dev", "name: shop-test");
  const { id } = await merge();
  expect(await watch(id)).toMatchObject({ state: "AwaitingPromotion", approvedBy: expect.any(String) });
  const names = async () => (await resources()).map(({ metadata }) => metadata.name);
  expect(await names()).toEqual(["shop-dev", "shop-eu", "shop-test", "shop-us"]);
  await run(`slipway rollout promote ${id}`);
  expect(await names()).toEqual(["shop-eu", "shop-test", "shop-us"]);
  await run("slipway plan -f yaml --set fleet --prune --detailed-exitcode");
});
