import { describe, expect, it } from "vitest";
import { byHand, createByHand } from "../../../support/by-hand.ts";
import { liveCluster, plainTags, succeeds, worldWith, writesTo } from "../../../support/digitalocean.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

// DigitalOcean does not document these, so each runs under every reading that the simulator knows.

const either = ["reset", "kept"] as const;
const worldWhere = (quirks: object, spec: object) => worldWith(spec, { digitalOcean: { quirks } });

it.each(either)("keeps what a change is not about, if what is omitted is %s", async (omitted) => {
  const quirks = { omittedSurgeUpgrade: omitted, omittedMaintenancePolicy: omitted, omittedTagsAndLabels: omitted };
  const web = { labels: { tier: "web" }, tags: ["web"] };
  const world = await worldWhere(quirks, {
    maintenancePolicy: { day: "friday" },
    tags: ["prod"],
    nodePools: [pool("web", 1, web)],
  });
  const operation = await succeeds(world, { autoUpgrade: true, tags: ["prod"], nodePools: [pool("web", 2, web)] });
  expect(operation.steps).toHaveLength(2);
  expect(liveCluster(world)).toMatchObject({
    surge_upgrade: true,
    maintenance_policy: { day: "friday" },
    node_pools: [{ labels: web.labels, tags: expect.arrayContaining(["web"]) }],
  });
});

describe.each([
  ["applied", "reset", true],
  ["applied", "kept", true],
  ["ignored", "reset", true],
  ["ignored", "kept", false],
])("if an empty value is %s and an omitted one is %s", (empty, omitted, isPossible) => {
  it("clears what can be cleared, and names what cannot", async () => {
    const quirks = {
      falseSurgeUpgrade: empty,
      emptyLabels: empty,
      emptyTags: empty,
      omittedSurgeUpgrade: omitted,
      omittedTagsAndLabels: omitted,
    };
    const world = await worldWhere(quirks, {
      tags: ["prod"],
      nodePools: [pool("web", 1, { labels: { a: "b" }, tags: ["web"] })],
    });
    const { failure } = await world.api.apply(aDoksCluster({ surgeUpgrade: false, nodePools: [pool("web", 1)] }));
    const { surge_upgrade, tags, node_pools } = liveCluster(world);
    expect(plainTags([...tags, ...node_pools[0]!.tags])).toEqual([]);
    expect([surge_upgrade, node_pools[0]!.labels]).toEqual(isPossible ? [false, null] : [true, { a: "b" }]);
    expect(failure?.message).toEqual(isPossible ? undefined : expect.stringContaining("surgeUpgrade does not keep"));
  });
});

it.each(["least_waste", "least-waste"])("finds that the expander is spelt %s", async (leastWasteSpelling) => {
  const using = (...expanders: string[]) => ({ clusterAutoscalerConfigurations: [{ expanders }] });
  const world = await worldWhere({ leastWasteSpelling }, using("least_waste"));
  await succeeds(world, using("priority", "least-waste"));
  expect(liveCluster(world).cluster_autoscaler_configuration!.expanders).toEqual(["priority", leastWasteSpelling]);
});

it.each([true, false])("adds a pool once when the reply is lost, with unique names %s", async (uniquePoolNames) => {
  const world = await worldWhere({ uniquePoolNames }, { nodePools: [pool("web", 1)] });
  world.digitalOcean.failNext({ method: "POST", when: "after", with: "drop" });
  await world.api.approve(await world.api.apply(aDoksCluster({ nodePools: [pool("api", 1)] })));
  expect(writesTo(world)).toEqual(["POST node_pools", "DELETE node_pools/ID"]);
  expect(liveCluster(world).node_pools).toMatchObject([{ name: "api" }]);
});

it.each(["newestFirst", "oldestFirst"])("tells namesakes in two regions apart, listed %s", async (clusterListOrder) => {
  const world = await startWorld({ digitalOcean: { quirks: { clusterNamesUniquePer: "region", clusterListOrder } } });
  await createByHand(world, "staging");
  await createByHand(world, "staging", { region: "ams3" });
  const { items } = await world.api.ok("POST", "/v1/queries/import/doks", {});
  for (const { resource } of items) await world.api.apply(resource, "?claim=adopt");
  const regions = (await world.api.list()).map(({ status }) => `${status.phase} ${status.outputs.region}`);
  expect(regions.sort()).toEqual(["Ready ams3", "Ready fra1"]);
});

it.each(["devicePlugin", "draDriver"])("leaves a GPU cluster its default %s, unless told", async (defaultGpuAddOn) => {
  const gpus = { region: "tor1", nodePools: [pool("ml", 1, { size: "gpu-h100x1-80gb" })] };
  const world = await worldWhere({ defaultGpuAddOn }, gpus);
  expect(liveCluster(world).nvidia_gpu_dra_driver.enabled).toBe(defaultGpuAddOn === "draDriver");
  await succeeds(world, { ...gpus, nvidiaGpuDevicePlugin: { enabled: true } });
  expect(liveCluster(world)).toMatchObject({
    nvidia_gpu_device_plugin: { enabled: true },
    nvidia_gpu_dra_driver: { enabled: false },
  });
});

it("takes a second pool of one name for a stray, whose removal needs approval", async () => {
  const world = await worldWhere({ uniquePoolNames: false }, {});
  await byHand(world, "POST", `/clusters/${liveCluster(world).id}/node_pools`, { name: "web", size: "c-2", count: 6 });
  expect(await world.api.apply(aDoksCluster())).toMatchObject({ state: "AwaitingApproval" });
});
