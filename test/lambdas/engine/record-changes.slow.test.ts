import { describe, expect, it } from "vitest";
import { changesOf, risksOf, summariesOf } from "../../support/api.ts";
import { DAY } from "../../support/clock.ts";
import { aSecret } from "../../support/controlplane.ts";
import { holdNext, REF, worldWith } from "../../support/digitalocean.ts";
import { aDoksCluster, aK0sCluster } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

const PROTECTED = aDoksCluster({}, { policy: { protect: true } });

describe("a plan shows a change to Slipway's own record", () => {
  it.each([
    [aDoksCluster({}, { labels: { env: "prod" } }), "", { field: "labels.env", to: "prod" }],
    [aDoksCluster({}, { policy: { drift: "ignore" } }), "", { field: "policy.drift", from: "repair", to: "ignore" }],
    [PROTECTED, "", { field: "policy.protect", from: false, to: true }],
    [aDoksCluster({ autoUpgrade: false }), "", { field: "autoUpgrade", to: false }],
    [
      aDoksCluster({ tags: ["a"], destroyAllAssociatedResources: true }),
      "",
      { field: "destroyAllAssociatedResources", to: true },
    ],
    [aDoksCluster(), "set=fleet", { field: "set", to: "fleet" }],
  ])("until it is applied: %#", async (document, query, change) => {
    const { api } = await worldWith();
    const preview = () => api.apply(document, `?dryRun=true&${query}`);
    expect(changesOf(await preview())).toContainEqual(change);
    expect(changesOf(await api.apply(document, `?${query}`))).toContainEqual(change);
    expect(await preview()).toMatchObject({ upToDate: true, plan: { stages: [] } });
  });

  it("beside the provider's actions, where those say nothing of it", async () => {
    const { api, fleet } = await startWorld({ hosts: 2 });
    await api.apply(aK0sCluster(fleet, ["controller"], { backups: { every: "24h" } }));
    const preview = await api.preview(aK0sCluster(fleet, ["controller", "worker"]));
    expect(changesOf(preview)).toContainEqual({ field: "backups.every", from: "24h" });
  });

  it("for every kind", async () => {
    const { api, fleet } = await startWorld({ hosts: 1 });
    for (const document of [aSecret(), aK0sCluster(fleet, ["single"])]) {
      await api.apply(document);
      const labelled = { ...document, metadata: { ...document.metadata, labels: { env: "prod" } } };
      expect(summariesOf(await api.preview(labelled))).toEqual(["Change its labels"]);
    }
  });
});

describe("lifting protection", () => {
  it("needs approval, and protects until then", async () => {
    const { api } = await startWorld();
    await api.apply(PROTECTED);
    await api.apply(aDoksCluster({}, { labels: { step: "between" } }));
    const lift = await api.apply(aDoksCluster());
    expect([lift.state, risksOf(lift).at(-1)]).toEqual(["AwaitingApproval", "destructive"]);
    expect((await api.get(REF)).policy.protect).toBe(true);
    expect((await api.request("DELETE", `/v1/resources/${REF}`)).body.code).toBe("Protected");

    expect((await api.approve(lift)).state).toBe("Succeeded");
    expect((await api.delete(REF)).state).toBe("Succeeded");
  });

  it("holds once it is approved, even if the rest of its apply fails", async () => {
    const { api, digitalOcean } = await startWorld();
    await api.apply(PROTECTED);
    const lift = await api.apply(aDoksCluster({ tags: ["new"] }));
    digitalOcean.failNext({ method: "PUT", with: 403 });
    expect((await api.approve(lift)).state).toBe("Failed");
    expect((await api.delete(REF)).state).toBe("Succeeded");
  });

  it("is not needed to forget what has vanished", async () => {
    const { api, digitalOcean, sweepAfter } = await startWorld();
    await api.apply(PROTECTED);
    digitalOcean.removeCluster(digitalOcean.clusters()[0]!.id);
    await sweepAfter(DAY);
    expect((await api.requestDeletion(REF, "?orphan=true")).state).toBe("Succeeded");
  });

  it.each([
    ["a replacement", aDoksCluster({ region: "ams3" })],
    ["a time to live", aDoksCluster({}, { policy: { ttl: "1h" } })],
  ])("cannot share an apply with %s", async (_what, document) => {
    const { api } = await startWorld();
    await api.apply(PROTECTED);
    expect((await api.preview(document)).failure?.code).toBe("Protected");
    expect((await api.apply(document)).failure?.code).toBe("Protected");
  });
});

describe("a plan says", () => {
  it("that it calls off a deletion that awaits approval", async () => {
    const { api } = await worldWith();
    await api.requestDeletion(REF);
    expect(summariesOf(await api.preview(aDoksCluster()))).toEqual([expect.stringContaining("call off")]);
  });

  it("that it takes the place of a restore", async () => {
    const { api, fleet } = await startWorld({ hosts: 1 });
    const cluster = aK0sCluster(fleet, ["controller"]);
    await api.apply(cluster);
    await api.follow(await api.ok("POST", "/v1/tasks/backup/k0s/edge"));
    const [{ id: from }] = (await api.ok("GET", "/v1/backups/k0s/edge")).items;
    await api.follow(await api.ok("POST", "/v1/tasks/restore/k0s/edge", { from }));
    expect(summariesOf(await api.preview(cluster))).toEqual([expect.stringContaining("restore")]);
  });

  it("that it makes a new, empty cluster during a deletion, and after it", async () => {
    const world = await worldWith();
    const { api } = world;
    const deletion = holdNext(world, "DELETE");
    const approved = await api.submitApproval(await api.requestDeletion(REF));
    await deletion.reached;
    expect(summariesOf(await api.preview(aDoksCluster()))).toEqual([expect.stringContaining("anew and empty")]);
    deletion.release();
    await api.follow(approved);
    expect((await api.preview(aDoksCluster())).plan?.warnings).toEqual([
      expect.stringContaining("was deleted by tester"),
    ]);
  });

  it("that a cluster has vanished, and that deleting it only forgets it", async () => {
    const { api, digitalOcean, clock } = await worldWith();
    digitalOcean.removeCluster(digitalOcean.clusters()[0]!.id);
    clock.advance(DAY);
    expect((await api.preview(aDoksCluster())).plan?.warnings).toEqual([expect.stringContaining("existed before")]);
    expect(summariesOf(await api.requestDeletion(REF, "?dryRun=true"))).toEqual(["Forget it"]);
  });

  it.each([REF, "all"])("that %s is paused", async (scope) => {
    const { api } = await worldWith();
    await api.pause(scope);
    expect((await api.preview(aDoksCluster({ tags: ["a"] }))).plan?.warnings).toEqual([
      expect.stringContaining("is paused by tester"),
    ]);
  });

  it("that adoption leaves repair off, and that the next apply turns it on", async () => {
    const { api } = await worldWith();
    await api.requestDeletion(REF, "?orphan=true");
    const adoption = await api.apply(aDoksCluster(), "?claim=adopt");
    expect(adoption.plan?.warnings).toEqual([expect.stringContaining("not repaired")]);
    expect(summariesOf(await api.preview(aDoksCluster()))).toEqual([expect.stringContaining("Repair its drift")]);
  });
});
