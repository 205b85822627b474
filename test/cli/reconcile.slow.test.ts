import { describe, expect, it } from "vitest";
import { createStore } from "../../lambdas/engine/store/store.ts";
import { editPool } from "../support/by-hand.ts";
import { runCli } from "../support/cli.ts";
import { MINUTE } from "../support/clock.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";

async function fleetOf(size: number, policy?: object) {
  const world = await startWorld();
  for (let index = 0; index < size; index++) {
    await world.api.apply(aDoksCluster({ nodePools: [pool("web", 2)] }, { name: `c${index}`, policy }));
  }
  world.clock.advance(MINUTE);
  world.digitalOcean.requests.length = 0;
  const env = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
  return { ...world, slipway: (line: string) => runCli(line.split(" "), { env }) };
}

describe("reconcile", () => {
  it("asks the provider what a sweep does, starts no operation, and passes for no tick of the schedule", async () => {
    const { api, slipway, digitalOcean, sweep } = await fleetOf(5);
    const { code, stdout } = await slipway("reconcile -o json");
    const checked = { state: "Succeeded", phase: "Ready", resource: { kind: "DigitalOceanCluster" } };
    expect([code, JSON.parse(stdout)]).toMatchObject([0, Array(5).fill(checked)]);
    expect([(await api.history("doks/c0")).length, await api.ok("GET", "/v1/health")]).toEqual([1, {}]);

    const asked = digitalOcean.requests.splice(0).map(({ path }) => path);
    await sweep();
    expect(asked).toEqual(digitalOcean.requests.map(({ path }) => path));
  });

  it("checks what the schedule is giving a rest", async () => {
    const { slipway, storage, clock } = await fleetOf(1);
    const ref = { kind: "DigitalOceanCluster", name: "c0" } as const;
    const { resources } = createStore(storage.table, storage.blobs, clock);
    await resources.update(ref, (stored) => ({ ...stored!, restsUntil: clock.now() + 60 * MINUTE }));
    expect((await slipway("reconcile")).code).toBe(0);
  });

  it("follows the repairs that it starts", async () => {
    const world = await fleetOf(2);
    await editPool(world, "web", { count: 1 });
    expect(await world.slipway("reconcile")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("doks/c0: Repaired"),
    });
    expect((await world.api.history("doks/c0"))[0]?.requestedBy).toBe("tester");
  });

  it.each(["reconcile", "reconcile c0"])("`%s` exits 1 when drift is left", async (line) => {
    const world = await fleetOf(2, { drift: "report" });
    await editPool(world, "web", { count: 1 });
    const { code, stdout, stderr } = await world.slipway(line);
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("doks/c0: Drifted")]);
  });
});

it.each(["reconcile", "reconcile c0", "doctor"])("`%s` fails for a cluster that is gone", async (line) => {
  const { slipway, digitalOcean, clock } = await fleetOf(1);
  digitalOcean.removeCluster(digitalOcean.clusters()[0]!.id);
  clock.advance(60 * MINUTE);
  const { code, stdout, stderr } = await slipway(line);
  expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/✖ doks\/c0: It no longer exists/)]);
});
