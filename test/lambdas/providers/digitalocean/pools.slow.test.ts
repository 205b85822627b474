import { describe, expect, it } from "vitest";
import { changesOf, risksOf, summariesOf } from "../../../support/api.ts";
import { byHand, editPool } from "../../../support/by-hand.ts";
import { BIG, liveCluster, livePool, REF, succeeds, worldWith, writesTo } from "../../../support/digitalocean.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";

const scaling = (name: string, minNodes: number, maxNodes: number, rest: object = {}) => ({
  name,
  size: "s-2vcpu-4gb",
  autoScale: true,
  minNodes,
  maxNodes,
  ...rest,
});
const only = (...nodePools: object[]) => ({ nodePools });

describe("a node pool", () => {
  const DRESSED = {
    labels: { "example.com/tier": "web" },
    taints: [{ key: "dedicated", effect: "NoSchedule" }],
    tags: ["prod"],
  };

  it("takes labels, taints and tags, and loses them again", async () => {
    const world = await worldWith(only(pool("web", 1, DRESSED)));
    expect(livePool(world, "web")).toMatchObject({ ...DRESSED, tags: expect.arrayContaining(["prod"]) });
    const { plan } = await succeeds(world, only(pool("web", 1)));
    expect(plan!.warnings.join()).toContain("keep the labels that it drops: example.com/tier");
    expect(livePool(world, "web")).toMatchObject({
      labels: null,
      taints: [],
      tags: expect.not.arrayContaining(["prod"]),
    });
  });

  it("may share a tag with its cluster (pitfall: tags differ on every run)", async () => {
    const spec = { tags: ["prod"], ...only(pool("web", 1, { tags: ["prod"] })) };
    const { api } = await worldWith(spec);
    expect(summariesOf(await api.preview(aDoksCluster(spec)))).toEqual([]);
  });

  it("can be scaled to no nodes (pitfall: zero is taken for unset)", async () => {
    const world = await worldWith();
    await succeeds(world, only(pool("web", 2), pool("jobs", 0)));
    expect(livePool(world, "jobs")).toMatchObject({ count: 0, nodes: [] });
  });

  it("keeps the count that the autoscaler gives it, through checks and changes", async () => {
    const world = await worldWith(only(scaling("web", 1, 5, { nodeCount: 2 })));
    expect(livePool(world, "web").count).toBe(2);
    world.digitalOcean.autoscale("staging", "web", 4);
    await world.sweep();
    expect([(await world.api.status(REF)).phase, writesTo(world)]).toEqual(["Ready", []]);
    await succeeds(world, only(scaling("web", 1, 6, { nodeCount: 2 })));
    expect(livePool(world, "web")).toMatchObject({ count: 4, max_nodes: 6 });
  });

  it("is disruptive to change only where pods have to move", async () => {
    const { api } = await worldWith(only(pool("web", 3)));
    const riskOf = async (web: object) => risksOf(await api.preview(aDoksCluster(only(web))));
    expect(await riskOf(scaling("web", 1, 3))).toEqual(["safe"]);
    expect(await riskOf(scaling("web", 1, 2))).toEqual(["disruptive"]);
    expect(await riskOf(pool("web", 3, DRESSED))).toEqual(["safe"]);
    expect(await riskOf(pool("web", 3, { taints: [{ key: "out", effect: "NoExecute" }] }))).toEqual(["disruptive"]);
  });

  it("is not shrunk by a repair that was planned before someone grew it", async () => {
    const world = await worldWith(only(pool("web", 3)));
    await editPool(world, "web", { count: 2 });
    world.digitalOcean.intercept = async ({ method }) => {
      if (method !== "PUT") return undefined;
      world.digitalOcean.intercept = undefined;
      await editPool(world, "web", { count: 8 });
      return { status: 503 };
    };
    await world.sweep();
    expect([livePool(world, "web").count, (await world.api.status(REF)).phase]).toEqual([8, "Drifted"]);
  });

  it("is shrunk only once the pools that take its place are there", async () => {
    const world = await worldWith(only(pool("web", 3)));
    world.digitalOcean.failNext({ method: "POST", with: 422 });
    await world.api.apply(aDoksCluster(only(pool("web", 0), pool("api", 3))));
    expect(writesTo(world)).toEqual(["POST node_pools"]);
  });

  it("is removed after approval, even the first (pitfall: a default pool)", async () => {
    const world = await worldWith();
    const awaiting = await world.api.apply(aDoksCluster(only(pool("jobs", 1))));
    expect([awaiting.state, writesTo(world)]).toEqual(["AwaitingApproval", []]);
    await world.api.approve(awaiting);
    expect(liveCluster(world).node_pools).toMatchObject([{ name: "jobs" }]);
  });

  it("comes back when it is deleted by hand (pitfall: no drift shows)", async () => {
    const world = await worldWith();
    await byHand(world, "DELETE", `/clusters/${liveCluster(world).id}/node_pools/${livePool(world, "web").id}`);
    await world.sweep();
    expect(livePool(world, "web")).toMatchObject({ count: 2 });
  });

  it("that another tool made is reported, never removed, and left alone once it is named", async () => {
    const world = await worldWith();
    await byHand(world, "POST", `/clusters/${liveCluster(world).id}/node_pools`, { name: "ci", count: 1, ...BIG });
    await world.sweep();
    expect(await world.api.status(REF)).toMatchObject({
      phase: "Drifted",
      message: expect.stringContaining("Remove pool ci"),
    });
    await succeeds(world, { externalNodePools: ["ci"] });
    expect([(await world.api.status(REF)).phase, writesTo(world)]).toEqual(["Ready", ["POST node_pools"]]);
  });
});

describe("a new size", () => {
  it("is a swap in order, which leaves the cluster alone (pitfall: the cluster is destroyed)", async () => {
    const world = await worldWith(only(pool("web", 2)));
    const { id } = liveCluster(world);
    const runningAtDeletion: number[] = [];
    world.digitalOcean.intercept = ({ method }, when) => {
      if (method !== "DELETE" || when !== "before") return;
      const nodes = liveCluster(world).node_pools.flatMap((each) => each.nodes);
      runningAtDeletion.push(nodes.filter(({ status }) => status.state === "running").length);
    };
    const operation = await succeeds(world, only(pool("web", 2, BIG)));
    expect(risksOf(operation)).toEqual(["disruptive", "disruptive", "safe"]);
    expect(changesOf(operation)).toEqual([{ field: "nodePools.web.size", from: "s-2vcpu-4gb", to: BIG.size }]);
    expect(writesTo(world)).toEqual(["POST node_pools", "DELETE node_pools/ID", "PUT node_pools/ID"]);
    expect(runningAtDeletion).toEqual([4]);
    expect(liveCluster(world)).toMatchObject({ id, node_pools: [{ name: "web", count: 2, ...BIG }] });
  });

  it("starts an autoscaling successor at the live count, under a name that fits", async () => {
    const name = "w".repeat(55);
    const world = await worldWith(only(scaling(name, 1, 5)));
    world.digitalOcean.autoscale("staging", name, 4);
    await succeeds(world, only(scaling(name, 1, 5, BIG)));
    expect(liveCluster(world).node_pools).toMatchObject([{ name, count: 4, auto_scale: true, ...BIG }]);
  });

  it("grows a successor again that the autoscaler has emptied", async () => {
    const world = await worldWith(only(scaling("web", 0, 5, { nodeCount: 4 })));
    world.digitalOcean.failNext({ method: "DELETE", with: 403 });
    await world.api.apply(aDoksCluster(only(scaling("web", 0, 5, { nodeCount: 4, ...BIG }))));
    world.digitalOcean.autoscale("staging", liveCluster(world).node_pools[1]!.id, 0);
    await world.api.reconcile(REF);
    expect(liveCluster(world).node_pools).toMatchObject([{ name: "web", count: 4, ...BIG }]);
  });

  it("shrinks to a smaller count only once the old pool is gone", async () => {
    const world = await worldWith(only(pool("web", 3)));
    const operation = await succeeds(world, only(pool("web", 1, BIG)));
    expect(changesOf(operation)).toContainEqual({ field: "nodePools.web.nodeCount", from: 3, to: 1 });
    expect(world.digitalOcean.writes().map(({ requestBody }) => requestBody?.count)).toEqual([3, undefined, 1]);
  });

  it("is also what a new GPU partition mode takes", async () => {
    const gpu = { size: "gpu-mi300x1-192gb" };
    const world = await worldWith({ region: "tor1", ...only(pool("ml", 1, gpu)) });
    await succeeds(world, {
      region: "tor1",
      ...only(pool("ml", 1, { ...gpu, gpuPartitionMode: "AMD_PARTITION_MODE_DPX_NPS2" })),
    });
    expect(liveCluster(world).node_pools).toMatchObject([
      { name: "ml", gpu_partition_mode: "AMD_PARTITION_MODE_DPX_NPS2" },
    ]);
  });

  it.each([
    ["undone", "s-2vcpu-4gb"],
    ["changed again", "c-2"],
  ])("can be %s half-way, with no approval", async (_what, size) => {
    const world = await worldWith(only(pool("web", 2)));
    world.digitalOcean.failNext({ method: "DELETE", with: 403 });
    expect(await world.api.apply(aDoksCluster(only(pool("web", 2, BIG))))).toMatchObject({ state: "Failed" });
    const { id } = livePool(world, "web");
    await succeeds(world, only(pool("web", 2, { size })));
    expect(liveCluster(world).node_pools).toMatchObject([{ name: "web", size, count: 2 }]);
    expect(livePool(world, "web").id === id).toBe(size === "s-2vcpu-4gb");
  });
});
