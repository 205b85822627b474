import { describe, expect, it } from "vitest";
import { workOf } from "../../support/api.ts";
import { byHand, editPool } from "../../support/by-hand.ts";
import { aGvc, anMk8s, aSecret, cplnWrites, generic, given } from "../../support/controlplane.ts";
import { BIG, liveCluster, livePool, plainTags, REF, succeeds, writesTo } from "../../support/digitalocean.ts";
import { at, CURRENT, NEXT } from "../../support/k0s.ts";
import { aDoksCluster, aK0sCluster, pool } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

const ignoring = (...ignore: string[]) => ({ policy: { ignore } });

describe("an ignored field", () => {
  it("of a pool counts at creation, and then outlives sweeps, other changes and a swap", async () => {
    const world = await startWorld();
    const policy = ignoring("spec.nodePools.*.nodeCount", "spec.nodePools.web.labels.team");
    await succeeds(world, { nodePools: [pool("web", 2)] }, policy);
    expect(livePool(world, "web").count).toBe(2);
    await editPool(world, "web", { count: 4, labels: { team: "a" } });
    world.digitalOcean.requests.length = 0;
    await world.sweep();
    expect([(await world.api.status(REF)).phase, writesTo(world)]).toEqual(["Ready", []]);

    await succeeds(world, { nodePools: [pool("web", 1, { labels: { tier: "x" } }), pool("jobs", 1)] }, policy);
    const kept = { count: 4, labels: { team: "a", tier: "x" } };
    expect(liveCluster(world).node_pools).toMatchObject([kept, { count: 1 }]);
    await succeeds(world, { nodePools: [pool("web", 1, { labels: { tier: "x" }, ...BIG }), pool("jobs", 1)] }, policy);
    expect(livePool(world, "web")).toMatchObject({ ...kept, ...BIG });

    const preview = await world.api.preview(
      aDoksCluster({ nodePools: [pool("web", 1, { ...BIG, labels: kept.labels }), pool("jobs", 1)] }),
    );
    expect(workOf(preview)).toEqual(["Scale pool web to 1"]);
  });

  it("keeps a count that changes between the plan and the write", async () => {
    const world = await startWorld();
    const policy = ignoring("nodePools.web.nodeCount");
    await succeeds(world, { nodePools: [pool("web", 2)] }, policy);
    // The settings are written first, and the pool after them.
    world.digitalOcean.intercept = async ({ method }, when) => {
      if (method !== "PUT" || when !== "before") return undefined;
      world.digitalOcean.intercept = undefined;
      return void (await editPool(world, "web", { count: 3 }));
    };
    await succeeds(world, { autoUpgrade: true, nodePools: [pool("web", 2, { labels: { a: "b" } })] }, policy);
    expect(livePool(world, "web")).toMatchObject({ count: 3, labels: { a: "b" } });
  });

  it("of a cluster is left as it is by a change of settings, and counts again in a replacement", async () => {
    const world = await startWorld();
    world.digitalOcean.createRegistry();
    const policy = ignoring("version", "tags", "ha", "autoUpgrade", "registryIntegration", "nodePools.web.autoScale");
    await succeeds(world, { ha: false, tags: ["ours"], registryIntegration: true }, policy);
    const { id, version, tags, registry_enabled } = liveCluster(world);
    expect(registry_enabled).toBe(true);
    await byHand(world, "PUT", `/clusters/${id}`, {
      name: "staging",
      ha: true,
      auto_upgrade: true,
      surge_upgrade: true,
      tags: [...tags, "theirs"],
    });
    await editPool(world, "web", { auto_scale: true, min_nodes: 1, max_nodes: 5 });

    const next = { ha: false, version: "1.34", surgeUpgrade: false };
    expect(workOf(await succeeds(world, next, policy))).toEqual(["Change the settings of cluster staging"]);
    expect(liveCluster(world)).toMatchObject({ version, ha: true, auto_upgrade: true, registry_enabled: true });
    expect(plainTags(liveCluster(world).tags)).toEqual(["ours", "theirs"]);

    await world.api.approve(await world.api.apply(aDoksCluster({ ...next, region: "ams3" }, policy)));
    expect(liveCluster(world)).toMatchObject({ version: expect.stringMatching(/^1\.34/), ha: false });
  });

  it("at Control Plane outlives a write of the whole spec", async () => {
    const world = await startWorld();
    const { controlPlane, api } = world;
    const variable = (name: string, value: string) => ({ name, value });
    const gvc = (region: string) =>
      aGvc(
        { env: [variable("RELEASE", "1"), variable("REGION", region)] },
        ignoring("spec.env.RELEASE", "spec.tags.owner"),
      );
    const secret = aSecret({}, ignoring("spec.data"));
    const mk8s = (version: string, fields?: object) =>
      anMk8s({ version, ...generic(fields) }, ignoring("spec.version"));
    for (const document of [gvc("eu"), secret, mk8s("1.33.5")]) await given(world, document);
    controlPlane.patch("gvc", "shop", {
      tags: { owner: "web" },
      "$replace/spec": {
        ...controlPlane.get("gvc", "shop")!.spec,
        env: [variable("RELEASE", "2"), variable("REGION", "eu")],
      },
    });
    controlPlane.patch("secret", "token", { data: { payload: "rotated-elsewhere" } });
    await world.sweep();
    expect([cplnWrites(world), ...(await api.list()).map(({ status }) => status.phase)]).toEqual([
      [],
      "Ready",
      "Ready",
      "Ready",
    ]);

    for (const document of [gvc("us"), secret, mk8s("1.34.2", { nodePools: [{ name: "general" }, { name: "more" }] })])
      await given(world, document);
    expect(controlPlane.get("gvc", "shop")).toMatchObject({
      tags: { owner: "web" },
      spec: { env: [variable("REGION", "us"), variable("RELEASE", "2")] },
    });
    expect(controlPlane.get("secret", "token")!.data.payload).toBe("rotated-elsewhere");
    expect(controlPlane.get("mk8s", "edge")!.spec).toMatchObject({
      version: "1.33.5",
      provider: { generic: { nodePools: [{}, {}] } },
    });
    expect(world.everythingButSecrets()).not.toContain("rotated-elsewhere");
  });

  it("of k0s is its version", async () => {
    const { api, fleet } = await startWorld({ hosts: 1 });
    const cluster = (version: string) => aK0sCluster(fleet, ["single"], at(version), ignoring("spec.k0s.version"));
    await api.apply(cluster(CURRENT));
    expect(workOf(await api.apply(cluster(NEXT)))).toEqual([]);
    expect(await api.status("k0s/edge")).toMatchObject({ phase: "Ready", outputs: { version: CURRENT } });
  });
});
