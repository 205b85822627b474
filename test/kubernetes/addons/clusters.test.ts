import { describe, expect, it } from "vitest";
import { clusterClock, pathOf, prepareCluster, REAL, worldWithCluster } from "../../support/kubernetes/index.ts";
import { aConfigMap, aWorkload } from "../../support/kubernetes/manifests.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";
import { anAddOn, converge, REF } from "./support.ts";

const site = aConfigMap("site", {
  version: { outputRef: "doks/staging.version" },
  id: { outputRef: "doks/staging.id" },
});

describe("an add-on's cluster", () => {
  it("may come after it, and its new outputs reach the add-on without a sweep", async () => {
    const world = await startWorld({ clock: clusterClock() });
    const cluster = await prepareCluster(world);
    await world.api.apply(anAddOn([site]));
    expect((await world.api.status(REF)).failure?.message).toContain("doks/staging does not exist yet");
    await converge(world, aDoksCluster({ version: "1.32" }));
    await world.sweep();
    expect((await cluster.get(pathOf(site))).data).toEqual({
      id: cluster.id(),
      version: expect.stringMatching(/^1\.32/),
    });

    await converge(world, aDoksCluster({ version: "1.33" }));
    await world.runtime.workflows.idle();
    expect((await cluster.get(pathOf(site))).data.version).toMatch(/^1\.33/);
  });

  it("gets it back after a replacement, whatever the drift policy", async () => {
    const { world, cluster } = await worldWithCluster();
    await converge(world, anAddOn([site, aWorkload("web")], {}, { policy: { drift: REAL ? "repair" : "ignore" } }));
    const replaced = await converge(world, aDoksCluster({ region: "ams3" }));
    expect(replaced.plan?.warnings).toContainEqual(expect.stringMatching(/installed again.*addon\/site/));
    await world.runtime.workflows.idle();
    expect((await cluster.get(pathOf(site))).data.id).toBe(cluster.id());
    expect((await world.api.status(REF)).phase).toBe("Ready");
  });

  it("takes its record along, unless it is protected or used from outside", async () => {
    const { world } = await worldWithCluster();
    const refusal = async () => (await world.api.request("DELETE", "/v1/resources/doks/staging")).body.detail;
    await converge(world, anAddOn([site], {}, { policy: { protect: true } }));
    expect(await refusal()).toBe("doks/staging is still used by addon/site.");
    await converge(world, anAddOn([site]));
    await converge(world, anAddOn([aConfigMap("other")], {}, { name: "other", dependsOn: [REF] }));
    await converge(world, { ...aDoksCluster({}, { name: "outside" }), dependsOn: [REF] });
    expect(await refusal()).toBe("doks/staging is still used by doks/outside.");
    await world.api.delete("doks/outside");

    const deleted = await world.api.delete("doks/staging");
    expect(deleted.plan?.warnings).toContain("Its add-ons are deleted with it: addon/other, addon/site.");
    expect(await world.api.list()).toEqual([]);
    expect((await world.api.history(REF))[0]).toMatchObject({
      type: "delete",
      state: "Succeeded",
      message: "Deleted with doks/staging",
    });
  });

  it("cannot change, and one that cannot be reached leaves the add-on Degraded and whole", async () => {
    const { world, cluster } = await worldWithCluster();
    await converge(world, anAddOn([site]));
    const moved = await world.api.request("PUT", `/v1/resources/${REF}`, anAddOn([site], { cluster: "doks/other" }));
    expect(moved.body.problems).toMatchObject([{ field: "spec.cluster" }]);

    cluster.apis.outages.set(cluster.id(), "refuse");
    await world.sweep();
    expect(await world.api.status(REF)).toMatchObject({ phase: "Degraded", failure: { code: "ClusterUnreachable" } });
    expect(await world.api.requestDeletion(REF)).toMatchObject({ state: "Failed" });
  });

  it("is asked once for each kind, however many add-ons it has", async () => {
    const { world, cluster } = await worldWithCluster();
    const requestsOfSweep = async () => {
      cluster.apis.requests.length = 0;
      await world.sweep();
      return cluster.apis.requests.length;
    };
    const add = (name: string) => converge(world, anAddOn([aConfigMap(name), aWorkload(name)], {}, { name }));
    const alone = await requestsOfSweep();
    await add("first");
    expect(await requestsOfSweep()).toBe(alone + 3);
    await Promise.all(["second", "third"].map(add));
    expect(await requestsOfSweep()).toBe(alone + 3);
  });
});
