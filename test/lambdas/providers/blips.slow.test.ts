import { expect, it } from "vitest";
import { HOUR } from "../../support/clock.ts";
import { anMk8s, given } from "../../support/controlplane.ts";
import { withWeb, worldWith } from "../../support/digitalocean.ts";
import { startWorld } from "../../support/world.ts";

it.each([429, 503])("does not take one %i for an mk8s cluster that is not ready", async (status) => {
  const world = await startWorld();
  await given(world, anMk8s());
  world.controlPlane.failNext({ path: /-ready/, with: status });
  await world.sweepAfter(HOUR);
  expect((await world.api.status("mk8s/edge")).phase).toBe("Ready");
});

it("sends a pool's deletion again when a proxy has swallowed it", async () => {
  const { api, digitalOcean } = await worldWith();
  const removal = await api.apply(withWeb(2));
  digitalOcean.failNext({ method: "DELETE", with: 200, body: {} });
  const { state, createdAt, finishedAt } = await api.approve(removal);
  expect([state, digitalOcean.clusters()[0]!.node_pools.length]).toEqual(["Succeeded", 1]);
  // By the service's own clock: it has not sat out the hours that a drain may take.
  expect(Date.parse(finishedAt!) - Date.parse(createdAt)).toBeLessThan(HOUR);
});
