import { describe, expect, it } from "vitest";
import { risksOf, summariesOf } from "../../support/api.ts";
import { editPool } from "../../support/by-hand.ts";
import { DAY, HOUR, MINUTE } from "../../support/clock.ts";
import { REF, webCount, withWeb, worldWith, writesTo } from "../../support/digitalocean.ts";
import { aDoksCluster, pool } from "../../support/specs.ts";
import { startWorld, type World } from "../../support/world.ts";

const ONE_POOL = { nodePools: [pool("web", 2)] };

function refuseResizes({ digitalOcean }: World, status: number | undefined) {
  digitalOcean.intercept = ({ method }) => (status && method === "PUT" ? { status } : undefined);
}

const triesIn = async ({ api }: World) => (await api.history(REF)).filter(({ state }) => state === "Failed").length;

describe("a failure", () => {
  it("that may pass is tried again, later each time, with its approval", async () => {
    const world = await worldWith();
    const { api, digitalOcean } = world;
    digitalOcean.intercept = ({ method }) => (method === "DELETE" ? { status: 503 } : undefined);
    await api.approve(await api.apply(withWeb(2)));
    await world.sweep();
    expect(await triesIn(world)).toBe(1);
    await world.sweepAfter(5 * MINUTE);
    await world.sweepAfter(5 * MINUTE);
    expect([await triesIn(world), (await api.status(REF)).retryAt]).toEqual([2, expect.any(String)]);

    digitalOcean.intercept = undefined;
    await world.sweepAfter(5 * MINUTE);
    expect((await api.status(REF)).phase).toBe("Ready");
    expect(digitalOcean.clusters()).toMatchObject([{ node_pools: { length: 1 } }]);
  });

  it.each([
    [422, 1],
    [503, 2],
  ])("with status %i is given up after %i tries, if three days pass", async (status, tries) => {
    const world = await worldWith(ONE_POOL);
    refuseResizes(world, status);
    await world.api.apply(withWeb(3));
    await world.sweepAfter(3 * DAY);
    await world.sweepAfter(6 * HOUR);
    expect([await triesIn(world), (await world.api.status(REF)).retryAt]).toEqual([tries, undefined]);
  });

  it("of a repair backs off, and does not let the kubeconfig lapse", async () => {
    const world = await worldWith({ ...ONE_POOL, kubeconfigExpireSeconds: 3600 });
    const { api } = world;
    await editPool(world, "web", { count: 1 });
    refuseResizes(world, 422);
    const first = await api.kubeconfig(REF);
    for (let tick = 0; tick < 9; tick++) await world.sweepAfter(5 * MINUTE);
    expect(await triesIn(world)).toBe(4);
    expect(await api.kubeconfig(REF)).not.toBe(first);
    expect(await api.status(REF)).toMatchObject({ phase: "Failed", failure: { code: "DigitalOceanRefused" } });

    refuseResizes(world, undefined);
    await world.sweepAfter(HOUR);
    expect([(await api.status(REF)).phase, webCount(world)]).toEqual(["Ready", 2]);
  });
});

describe("policy.ttl", () => {
  const lasting = (ttl?: string) => withWeb(1, { ttl });
  const notices = ({ logs }: World) => logs.filter(({ message }) => message === "Resource expiring").length;

  async function expiringWorld() {
    const world = await startWorld();
    const awaiting = await world.api.apply(lasting("8h"));
    expect([awaiting.state, risksOf(awaiting)[0], world.digitalOcean.clusters()]).toEqual([
      "AwaitingApproval",
      "destructive",
      [],
    ]);
    await world.api.approve(awaiting);
    return world;
  }

  it("is approved once, not extended by the same spec, announced, and then carried out", async () => {
    const world = await expiringWorld();
    const { api } = world;
    const { expiresAt } = await api.status(REF);
    await world.sweepAfter(5 * HOUR);
    expect(summariesOf(await api.apply(lasting("8h")))).toEqual([]);
    expect([(await api.status(REF)).expiresAt, notices(world)]).toEqual([expiresAt, 0]);
    await world.sweepAfter(HOUR);
    await world.sweepAfter(HOUR);
    expect([notices(world), world.digitalOcean.clusters().length]).toEqual([1, 1]);
    await world.sweepAfter(HOUR);
    expect([await api.list(), world.digitalOcean.clusters()]).toEqual([[], []]);
    expect((await api.history(REF))[0]).toMatchObject({
      type: "delete",
      requestedBy: "policy.ttl",
      approvedBy: "tester",
    });
  });

  it("gives notice even when no sweep has run, and waits for a pause", async () => {
    const world = await expiringWorld();
    const { api } = world;
    world.clock.advance(DAY);
    await api.reconcile(REF);
    await world.sweepAfter(5 * MINUTE);
    await api.pause(REF);
    await world.sweepAfter(HOUR);
    expect([notices(world), world.digitalOcean.clusters().length]).toEqual([1, 1]);
    await api.resume(REF);
    expect(await api.reconcile(REF)).toMatchObject({ type: "delete", state: "Succeeded" });
  });

  it.each([undefined, "10m"])("stops counting when it is changed to %s, with no approval", async (ttl) => {
    const world = await expiringWorld();
    await world.api.apply(lasting(ttl));
    await world.sweepAfter(DAY);
    await world.sweepAfter(DAY);
    expect([world.digitalOcean.clusters().length, (await world.api.status(REF)).expiresAt]).toEqual([1, undefined]);
  });

  it("spares a resource that another depends on, and is refused beside protect", async () => {
    const world = await expiringWorld();
    await world.api.apply({ ...aDoksCluster({}, { name: "user" }), dependsOn: [REF] });
    await world.sweepAfter(DAY);
    await world.sweepAfter(DAY);
    expect((await world.api.status(REF)).phase).toBe("Ready");
    await expect(world.api.submit(withWeb(1, { ttl: "8h", protect: true }))).rejects.toThrow("policy.ttl");
  });
});

describe("a record that cannot be read", () => {
  it("is reported, and keeps no other resource from being repaired", async () => {
    const world = await worldWith(ONE_POOL);
    const body = JSON.stringify({ format: 1, data: { document: "0".repeat(64) } });
    await world.storage.table.put({ pk: "resources", sk: "K0sCluster/lost", version: "1", body }, undefined);
    await editPool(world, "web", { count: 1 });
    await world.sweep();
    expect(webCount(world)).toBe(2);
    expect(world.logs).toContainEqual(
      expect.objectContaining({ message: "Check failed", resource: "K0sCluster/lost" }),
    );
  });
});

it("keeps what was written to a record after the sweep had read it", async () => {
  const world = await worldWith(ONE_POOL);
  const { api, digitalOcean } = world;
  const labelled = aDoksCluster(ONE_POOL);
  labelled.metadata.labels = { env: "prod" };
  digitalOcean.intercept = async () => {
    digitalOcean.intercept = undefined;
    await api.apply(labelled);
  };
  await world.sweepAfter(MINUTE);
  expect(await api.list()).toMatchObject([{ metadata: { labels: { env: "prod" } }, status: { phase: "Ready" } }]);
});

it("goes on in a new execution when a scan has run out of time", async () => {
  const world = await worldWith(ONE_POOL);
  const { storage, clock } = world;
  const list = async (pk: string, prefix: string, cursor?: string) => {
    if (pk !== "resources" || prefix || cursor)
      return storage.table.list(pk, prefix, cursor === "rest" ? undefined : cursor);
    clock.advance(5 * MINUTE);
    return { items: [], next: "rest" };
  };
  await editPool(world, "web", { count: 1 });
  await world.restart({ ...storage, table: { ...storage.table, list } });
  await world.sweep();
  expect(webCount(world)).toBe(2);
});

describe("a sweep of many", () => {
  const NAMES = Array.from({ length: 12 }, (_, index) => `c${index}`);

  async function fleet() {
    const world = await startWorld({
      digitalOcean: {
        accounts: [
          { token: "other", uuid: "other" },
          { token: "usual", dropletLimit: 99 },
        ],
      },
      env: { DIGITALOCEAN_TOKEN: "usual" },
    });
    await world.api.ok("PUT", "/v1/credentials/digitalocean/other", { value: "other" });
    const specs = [
      ...NAMES.map((name) => aDoksCluster(ONE_POOL, { name })),
      aDoksCluster({ credential: "other" }, { name: "apart" }),
    ];
    await Promise.all(specs.map((spec) => world.api.apply(spec)));
    world.digitalOcean.requests.length = 0;
    return world;
  }

  it("lists an account once, and is held up by no broken credential or resource", async () => {
    const world = await fleet();
    const { api, digitalOcean, storage } = world;
    await world.sweepAfter(MINUTE);
    expect([digitalOcean.requests.length, writesTo(world)]).toEqual([4, []]);

    digitalOcean.revokeToken("other");
    digitalOcean.removeCluster("c9");
    const get = async (digest: string) => {
      const text = await storage.blobs.get(digest);
      return text.includes('"name":"c3"') ? "damaged" : text;
    };
    await world.restart({ ...storage, blobs: { ...storage.blobs, get } });
    await world.sweepAfter(MINUTE);
    const unwell = (await api.list()).filter(({ status }) => status.phase !== "Ready");
    expect(unwell.map(({ metadata, status }) => [metadata.name, status.phase, status.failure?.code])).toEqual([
      ["apart", "Degraded", "DigitalOceanRefused"],
      ["c3", "Degraded", "CheckCrashed"],
      ["c9", "Drifted", "Vanished"],
    ]);
  });
});
