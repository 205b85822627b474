import { describe, expect, it } from "vitest";
import { changesOf } from "../../../support/api.ts";
import { byHand, editPool } from "../../../support/by-hand.ts";
import { DAY, MINUTE } from "../../../support/clock.ts";
import { BIG, liveCluster, REF, succeeds, worldWith, writesTo } from "../../../support/digitalocean.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

const TOKEN = "simulated-digitalocean-token";
const KUBERNETES = ["read", "create", "update", "delete", "access_cluster"].map((verb) => `kubernetes:${verb}`);
const FEWEST_SCOPES = [...KUBERNETES, "account:read", "tag:read", "tag:create"];
const account = (options: object) => ({ digitalOcean: { accounts: [{ token: TOKEN, ...options }] } });

describe("a plan", () => {
  it("refuses a region, a withdrawn version and a size at once, with the nearest (pitfall: invalid slug)", async () => {
    const world = await startWorld();
    const spec = { region: "fra2", version: "1.33.5-do.0", nodePools: [pool("web", 1, { size: "s-2vcpu-4g" })] };
    expect((await world.api.apply(aDoksCluster(spec))).failure!.problems).toMatchObject([
      { field: "spec.region", remedy: expect.stringContaining('"fra1"') },
      { field: "spec.version", remedy: expect.stringContaining("nearest is 1.33.9-do.2") },
      { field: "spec.nodePools[0].size", remedy: expect.stringContaining('"s-2vcpu-4gb"') },
    ]);
    expect(writesTo(world)).toEqual([]);
  });

  it("refuses a size that is no node's, or not in the region", async () => {
    const { api } = await worldWith();
    const nodePools = [pool("web", 1, { size: "s-1vcpu-1gb" }), pool("jobs", 1, { size: "gpu-h100x1-80gb" })];
    expect((await api.preview(aDoksCluster({ nodePools }))).failure!.problems).toMatchObject([
      { message: "s-1vcpu-1gb is not a node size." },
      { message: "gpu-h100x1-80gb is not available in fra1." },
    ]);
  });

  it.each([[undefined], [FEWEST_SCOPES]])(
    "counts maxNodes and a swap against the Droplet limit (pitfall: 422)",
    async (scopes) => {
      const world = await startWorld(account({ dropletLimit: 5, scopes }));
      const refusalOf = async (web: object) =>
        (await world.api.apply(aDoksCluster({ nodePools: [web] }))).failure?.message;
      expect(await refusalOf(pool("web", 1, { autoScale: true, maxNodes: 6 }))).toMatch(/6 more Droplets.* leaves 5/);
      expect(writesTo(world)).toEqual([]);
      expect(await refusalOf(pool("web", 3))).toBeUndefined();
      expect(await refusalOf(pool("web", 3, BIG))).toMatch(/3 more Droplets.* leaves 2/);
      expect(await refusalOf(pool("web", 5))).toBeUndefined();
      expect(await world.api.delete(REF)).toMatchObject({ state: "Succeeded" });
    },
  );

  it("shows the change in monthly cost, as a range where a pool autoscales", async () => {
    const { api } = await worldWith();
    const nodePools = [pool("web", 2, BIG), pool("jobs", 1, { autoScale: true, minNodes: 1, maxNodes: 4 })];
    expect((await api.preview(aDoksCluster({ nodePools }))).plan!.monthlyCost).toEqual({
      before: { least: 72, most: 72 },
      after: { least: 120, most: 192 },
    });
    expect((await api.preview(aDoksCluster({ tags: ["new"] }))).plan!.monthlyCost).toBeUndefined();
  });

  it("keeps the cost of the running nodes in the status, as a pool scales itself and as its size changes", async () => {
    const world = await worldWith({ nodePools: [pool("web", 2, { autoScale: true, minNodes: 1, maxNodes: 5 })] });
    const cost = async () => (await world.api.status(REF)).outputs.monthlyCost;
    expect(await cost()).toBe(48);

    await editPool(world, "web", { count: 4 });
    await world.sweepAfter(MINUTE);
    expect(await cost()).toBe(96);
    expect(world.digitalOcean.requests.filter(({ path }) => path.startsWith("/v2/sizes"))).toEqual([]);

    await succeeds(world, { nodePools: [pool("web", 3, BIG)] });
    expect(await cost()).toBe(144);
  });

  it("reads no price, quota or upgrade path when nothing differs, and one listing for a sweep", async () => {
    const world = await worldWith();
    await succeeds(world, {}, { name: "second" });
    world.digitalOcean.requests.length = 0;
    await world.sweep();
    expect(world.digitalOcean.requests.map(({ path }) => path.split("?")[0])).toEqual([
      "/v2/account",
      "/v2/kubernetes/clusters",
    ]);
  });
});

describe("a deletion", () => {
  const attachTo = ({ digitalOcean }) => [
    digitalOcean.attachResource("staging", "load_balancers", "ingress"),
    digitalOcean.attachResource("staging", "volumes", "pvc-1"),
  ];

  it("says what stays and keeps billing (pitfall: a load balancer outlives the cluster)", async () => {
    const world = await worldWith();
    const [balancer] = attachTo(world);
    const awaiting = await world.api.requestDeletion(REF);
    expect(awaiting.plan!.warnings).toContain(`The load balancer ingress (${balancer.id}) stays, and keeps billing.`);
    await world.api.approve(awaiting);
    expect(world.digitalOcean.leftBehind()).toHaveLength(2);
  });

  it("takes along what its plan listed, and asks again for anything newer", async () => {
    const world = await worldWith({ destroyAllAssociatedResources: true });
    attachTo(world);
    const first = await world.api.requestDeletion(REF);
    expect(changesOf(first).map(({ field }) => field)).toEqual(expect.arrayContaining(["load balancer", "volume"]));
    world.digitalOcean.attachResource("staging", "volume_snapshots", "nightly");
    const second = await world.api.approve(first);
    expect([second.state, writesTo(world)]).toEqual(["AwaitingApproval", []]);
    await world.api.approve(second);
    expect([world.digitalOcean.clusters(), world.digitalOcean.leftBehind()]).toEqual([[], []]);
  });

  it("ends only when the VPC is free (pitfall: 409 on deleting the VPC)", async () => {
    const world = await worldWith();
    await world.api.delete(REF);
    const members = world.digitalOcean.requests.filter(({ path }) => path.includes("/members"));
    const counts = members.map(({ responseBody }) => responseBody.members.length);
    expect([counts[0], counts.at(-1)]).toEqual([1, 0]);
  });

  it("by hand is not undone unattended, even while it is under way", async () => {
    const world = await worldWith({}, { digitalOcean: { durations: { deleteCluster: 3600 } } });
    await byHand(world, "DELETE", `/clusters/${liveCluster(world).id}`);
    await world.sweep();
    expect([(await world.api.status(REF)).phase, writesTo(world)]).toEqual(["Drifted", ["DELETE clusters/ID"]]);
  });
});

describe("a token", () => {
  it("is chosen by the spec, so that clusters can be in several accounts", async () => {
    const accounts = [{ token: TOKEN }, { token: "labs-token", uuid: "labs" }];
    const world = await worldWith({}, { digitalOcean: { accounts } });
    const inLabs = aDoksCluster({ credential: "labs", name: "staging" }, { name: "lab" });
    expect((await world.api.apply(inLabs)).failure!.remedy).toContain("credential set digitalocean --name labs");
    await world.api.ok("PUT", "/v1/credentials/digitalocean/labs", { value: "labs-token" });
    await world.api.apply(inLabs);
    await world.sweep();
    expect((await world.api.list()).map(({ status }) => status.phase)).toEqual(["Ready", "Ready"]);
    const { items } = await world.api.ok("POST", "/v1/queries/import/doks", { credential: "labs" });
    expect(items).toMatchObject([
      { resource: { spec: { credential: "labs" } }, outputs: { id: world.digitalOcean.clusters()[1]!.id } },
    ]);
  });

  it("of another team can be named until a cluster is made, and stops no upkeep afterwards", async () => {
    const accounts = [{ token: TOKEN }, { token: "labs-token", uuid: "labs" }];
    const world = await startWorld({ digitalOcean: { accounts } });
    await world.api.ok("PUT", "/v1/credentials/digitalocean/labs", { value: "labs-token" });
    world.digitalOcean.failNext({ method: "POST", with: 403 });
    await world.api.apply(aDoksCluster());
    await succeeds(world, { credential: "labs" });

    expect((await world.api.apply(aDoksCluster())).failure).toMatchObject({ code: "WrongAccount" });
    world.clock.advance(5 * DAY);
    await world.sweep();
    expect(world.digitalOcean.mintedTokens()).toHaveLength(2);
    expect(await world.api.delete(REF)).toMatchObject({ state: "Succeeded" });
  });

  it("that cannot see tags gets nothing written", async () => {
    const world = await worldWith();
    world.digitalOcean.addToken({ token: TOKEN, scopes: FEWEST_SCOPES.filter((scope) => scope !== "tag:read") });
    const { failure } = await world.api.apply(aDoksCluster(), "?claim=adopt");
    expect([failure!.remedy, writesTo(world)]).toEqual([expect.stringContaining("tag:read"), []]);
  });

  it("is not blamed for an outage when it is to replace another", async () => {
    const { api, digitalOcean } = await startWorld({ env: { DIGITALOCEAN_TOKEN: "" } });
    const store = () => api.request("PUT", "/v1/credentials/digitalocean/default", { value: TOKEN });
    await store();
    await api.apply(aDoksCluster());
    digitalOcean.failNext({ with: 503 });
    expect(await store()).toMatchObject({ status: 503 });
    digitalOcean.failNext({ path: /clusters\/./, with: 404 });
    digitalOcean.intercept = ({ path }) =>
      path.endsWith("clusters") ? { status: 200, body: { kubernetes_clusters: [] } } : undefined;
    expect(await store()).toMatchObject({ status: 409 });
  });

  it.each([
    [{ perMinute: 6 }, 4],
    [{ perHour: 14 }, 0],
  ])("is left alone for as long as its limit of %o says", async (rateLimit, mostRefusals) => {
    const world = await startWorld({ digitalOcean: { rateLimit } });
    await succeeds(world, {});
    expect(world.digitalOcean.requests.filter(({ status }) => status === 429).length).toBeLessThanOrEqual(mostRefusals);
    expect(world.clock.now() - Date.now()).toBeGreaterThan(MINUTE);
  });
});

describe("a creation", () => {
  it("that outlasts its deadline is carried on, not repeated (pitfall: the name exists)", async () => {
    const world = await startWorld({ digitalOcean: { durations: { createCluster: 3000 } } });
    expect((await world.api.apply(aDoksCluster())).failure).toMatchObject({ code: "TimedOut" });
    expect(await world.api.reconcile(REF)).toMatchObject({ state: "Succeeded" });
    expect(writesTo(world)).toEqual(["POST clusters", "GET credentials"]);
  });

  it("is tried again when DigitalOcean picked ranges that clash", async () => {
    const world = await startWorld();
    const clash = [{ status: 422, body: { message: "cluster subnet overlaps with an existing network" } }];
    world.digitalOcean.intercept = ({ method }) => (method === "POST" ? clash.pop() : undefined);
    await succeeds(world, {});
  });
});
