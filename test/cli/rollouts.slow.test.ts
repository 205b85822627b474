import { describe, expect, it, type TestContext } from "vitest";
import { runCli } from "../support/cli.ts";
import { aMember } from "../support/rollouts.ts";
import { pool } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";
import { folderWith } from "./fixtures.ts";

it("shows the waves before it asks, and rolls out once approved", async (context) => {
  const { api, runtime, digitalOcean } = await startWorld();
  await api.apply(aMember("prod", [pool("web", 1), pool("jobs", 1)]));
  const files = ["staging", "prod"].map((name) => [`${name}.json`, JSON.stringify(aMember(name))]);
  const cwd = folderWith(context, Object.fromEntries(files));
  const env = { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
  const slipway = (line: string) => runCli(line.split(" "), { env, cwd });
  const apply = "apply -f . --waves env=staging,100% --soak 2m --set fleet";

  const unasked = await slipway(apply);
  expect(unasked).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/env=staging +soak 2m +doks\/staging\n.*100% +soak 2m +doks\/prod/),
  });
  const submitted = await slipway(`${apply} --yes -o json`);
  const { id, state } = JSON.parse(submitted.stdout);
  expect([submitted.code, state]).toEqual([3, "AwaitingApproval"]);

  expect(await slipway(`rollout approve ${id} --yes`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("jobs"),
  });
  expect(digitalOcean.clusters().map(({ node_pools }) => node_pools.length)).toEqual([1, 1]);
  expect((await api.get("doks/prod")).metadata.set).toBe("fleet");
  expect((await slipway("rollout list")).stdout).toMatch(new RegExp(`${id} +Succeeded +2/2`));
});

describe("an apply beside a rollout", () => {
  async function withRollout(context: TestContext) {
    const world = await startWorld();
    await world.api.apply(aMember("staging", [pool("web", 1), pool("jobs", 1)]));
    await world.api.apply(aMember("prod"));
    const members = [aMember("staging"), aMember("prod", [pool("web", 2)])];
    const cwd = folderWith(
      context,
      Object.fromEntries(members.map((each) => [`${each.metadata.name}.json`, JSON.stringify(each)])),
    );
    const env = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
    const slipway = (line: string) => runCli(line.split(" "), { env, cwd });
    const { id } = JSON.parse((await slipway("apply -f . --waves env=staging,env=prod -y -o json")).stdout);
    return { ...world, id, slipway, prodNodes: () => world.digitalOcean.clusters()[1]!.node_pools[0]!.count };
  }

  it("leaves it what it has yet to apply, unless it is overridden by name", async (context) => {
    const { id, slipway, prodNodes } = await withRollout(context);
    for (const line of ["plan -f . --detailed-exitcode", "apply -f . -y", "apply -f . -y --waves 100%"]) {
      expect(await slipway(line)).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(`doks/prod: left to rollout ${id}`),
      });
    }
    await slipway("apply -f prod.json -y --override-rollout ro-other");
    expect(prodNodes()).toBe(1);
    expect((await slipway(`apply -f prod.json -y --override-rollout ${id}`)).code).toBe(0);
    expect(prodNodes()).toBe(2);
  });

  it("lets no later wave of another rollout pass what is left to it", async (context) => {
    const { slipway, prodNodes, id } = await withRollout(context);
    await slipway(`rollout cancel ${id}`);
    await slipway("apply -f staging.json -y --waves 100%");
    const { code, stderr } = await slipway("apply -f . -y --waves env=staging,env=prod");
    expect([code, prodNodes(), stderr]).toEqual([
      1,
      1,
      expect.stringContaining("after doks/staging, which rollout ro-"),
    ]);
  });

  it("goes ahead of one that has halted only with the same waves, and says so", async (context) => {
    const { slipway, prodNodes, id, digitalOcean } = await withRollout(context);
    digitalOcean.failNext({ method: "DELETE", with: 403 });
    expect((await slipway(`rollout approve ${id} -y`)).stderr).toContain("Halted");
    await slipway("apply -f prod.json -y --waves 100%");
    expect(prodNodes()).toBe(1);
    const { stdout } = await slipway("apply -f . -y --allow-destructive --waves env=staging,env=prod");
    expect([prodNodes(), stdout]).toEqual([2, expect.stringContaining(`takes the place of rollout ${id}`)]);
  });

  it("refuses percentages that its labels leave nothing to", async (context) => {
    const { id, slipway } = await withRollout(context);
    await slipway(`rollout cancel ${id}`);
    const { code, stderr } = await slipway("apply -f prod.json -y --waves env=prod,25%,100%");
    expect([code, stderr]).toEqual([1, expect.stringContaining("has 25%, but its labels take every resource")]);
  });
});
