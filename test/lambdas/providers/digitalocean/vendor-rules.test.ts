import { expect, it } from "vitest";
import { byHand } from "../../../support/by-hand.ts";
import { HOUR } from "../../../support/clock.ts";
import { liveCluster, REF, succeeds, worldWith } from "../../../support/digitalocean.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";

it("clears a pool's bounds when it stops autoscaling, as DigitalOcean's own clients do", async () => {
  const world = await worldWith({ nodePools: [pool("web", 2, { autoScale: true, minNodes: 2, maxNodes: 3 })] });
  await succeeds(world, { nodePools: [pool("web", 5)] });
  expect(world.digitalOcean.writes()[0]!.requestBody).toMatchObject({ count: 5, min_nodes: 0, max_nodes: 0 });
});

it("goes on to the pools when an upgrade leaves the cluster degraded", async () => {
  const world = await worldWith();
  world.digitalOcean.intercept = ({ path }, when) => {
    if (when === "after" && path.endsWith("/upgrade")) world.digitalOcean.setClusterState("staging", "degraded");
    return undefined;
  };
  const simulatedStart = world.clock.now();
  await succeeds(world, { version: "1.34", nodePools: [pool("web", 3), pool("jobs", 1)] });
  expect(world.clock.now() - simulatedStart).toBeLessThan(HOUR);
  expect([liveCluster(world).node_pools[0]!.count, (await world.api.status(REF)).phase]).toEqual([3, "Degraded"]);
});

it("counts GPU nodes towards the Droplet limit", async () => {
  const accounts = [{ token: "simulated-digitalocean-token", dropletLimit: 3 }];
  const gpus = { region: "tor1", nodePools: [pool("gpus", 2, { size: "gpu-h100x1-80gb" })] };
  const { api } = await worldWith(gpus, { digitalOcean: { accounts } });
  const { failure } = await api.preview(aDoksCluster({ nodePools: [pool("web", 2)] }, { name: "other" }));
  expect(failure?.message).toContain("leaves 1");
});

it("disconnects several registries by their names", async () => {
  const world = await worldWith();
  const request = { cluster_uuids: [liveCluster(world).id], registries: ["apps", "tools"] };
  for (const name of request.registries) world.digitalOcean.createRegistry(name);
  await byHand(world, "POST", "/registries", request);
  await succeeds(world, {});
  expect(world.digitalOcean.writes().at(-1)).toMatchObject({ path: "/v2/kubernetes/registries", requestBody: request });
});
