import { describe, expect, it } from "vitest";
import { createStore } from "../../../../lambdas/engine/store/store.ts";
import { SIMULATOR_TOKEN } from "../../../../local/simulators/digitalocean/index.ts";
import { LockstepClock, MINUTE } from "../../../support/clock.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";
import { startWorld, type World } from "../../../support/world.ts";

const AT_ONCE = { digitalOcean: { durations: { createCluster: 0, addNodes: 0 } } };
const CATALOG = ["GET account", "GET kubernetes/options", "GET sizes", "GET droplets", "GET droplets"];
const LIST = "GET kubernetes/clusters";
const CREATION = ["POST kubernetes/clusters", "GET kubernetes/clusters/ID/credentials", "GET kubernetes/clusters/ID"];

const named = (name: string, nodes = 1) => aDoksCluster({ nodePools: [pool("web", nodes)] }, { name });

/** Those since the last call. */
const requestsTo = ({ digitalOcean }: World) =>
  digitalOcean.requests
    .splice(0)
    .map(({ method, path }) => `${method} ${path.replace(/^\/v2\/|\?.*/g, "").replace(/[0-9a-f-]{36}/, "ID")}`)
    .sort();

describe("the requests for a new cluster", () => {
  it("read the account and its catalog once a minute, for any process", async () => {
    const world = await startWorld(AT_ONCE);
    await world.api.preview(named("first"));
    await world.api.apply(named("first"));
    expect(requestsTo(world)).toEqual([...CATALOG, LIST, LIST, ...CREATION].sort());

    await world.restart();
    await world.api.apply(named("next"));
    expect(requestsTo(world)).toEqual([LIST, ...CREATION].sort());

    world.clock.advance(MINUTE);
    await world.api.preview(named("later"));
    expect(requestsTo(world)).toEqual([...CATALOG, LIST].sort());
    expect(world.everythingButSecrets()).not.toContain(SIMULATOR_TOKEN);
  });

  it("count the nodes that have come since, and refuse nothing on an old reading", async () => {
    const { api, digitalOcean } = await startWorld(AT_ONCE);
    digitalOcean.addToken({ token: SIMULATOR_TOKEN, dropletLimit: 3 });
    await api.apply(named("first", 2));
    expect((await api.preview(named("next", 2))).message).toContain("limit of 3 leaves 1");
    digitalOcean.addToken({ token: SIMULATOR_TOKEN, dropletLimit: 4 });
    expect((await api.apply(named("next", 2))).state).toBe("Succeeded");
  });

  it("check a replacement against the catalog as it is now", async () => {
    const { api, digitalOcean } = await startWorld(AT_ONCE);
    await api.apply(aDoksCluster());
    const { version } = digitalOcean.clusters()[0]!;
    digitalOcean.withdrawVersion(version);
    expect((await api.preview(aDoksCluster({ region: "ams3", version }))).message).toContain("is not on offer");
  });

  it("share nothing with the token of another account", async () => {
    const world = await startWorld({ ...AT_ONCE, env: { DIGITALOCEAN_TOKEN: undefined } });
    const { api, digitalOcean } = world;
    digitalOcean.addToken({ token: "another-token", uuid: "00000000-0000-4000-8000-000000000002" });
    await api.ok("PUT", "/v1/credentials/digitalocean/default", { value: SIMULATOR_TOKEN });
    await api.preview(named("first"));
    await api.ok("PUT", "/v1/credentials/digitalocean/default", { value: "another-token" });
    await api.apply(named("first"));
    expect(await api.reconcile("doks/first")).toMatchObject({ state: "Succeeded", phase: "Ready" });
  });
});

describe("a crowd of new clusters", () => {
  it("reads the catalog once, and one that is cancelled before its turn is never made", async () => {
    const clock = new LockstepClock();
    const world = await startWorld({ ...AT_ONCE, clock });
    const { api, digitalOcean, runtime } = world;
    clock.runners = () => Number.POSITIVE_INFINITY;
    for (let index = 0; index < 20; index++) await api.apply(named(`team-${index}`));
    expect(requestsTo(world).filter((request) => CATALOG.includes(request))).toHaveLength(CATALOG.length);

    const { id } = await api.submit(named("late"));
    const noteOf = async () => (await api.ok("GET", `/v1/operations/${id}`)).steps[0]?.note;
    await expect.poll(noteOf).toContain("Waits for its turn");
    await api.cancel("doks/late");
    clock.runners = () => 1;
    await runtime.workflows.idle();
    expect([(await api.follow({ id })).state, digitalOcean.clusters().length]).toEqual(["Cancelled", 20]);
  });

  /** A cluster whose turn is 10 minutes away. The clock stands still until `goOn`. */
  async function farBack() {
    const clock = new LockstepClock();
    const world = await startWorld({ ...AT_ONCE, clock });
    const { api, storage, runtime } = world;
    clock.runners = () => Number.POSITIVE_INFINITY;
    await api.apply(named("first"));
    const { sk } = (await storage.table.list("turns", "")).items[0]!;
    const start = clock.now();
    const { turns } = createStore(storage.table, storage.blobs, clock);
    await turns.update(sk, () => ({ at: start, backlog: 10 * MINUTE }));
    const { id } = await api.submit(named("late"));
    const operation = () => api.ok("GET", `/v1/operations/${id}`);
    await expect.poll(async () => (await operation()).steps[0]?.note).toContain("Waits for its turn");
    async function goOn() {
      clock.runners = () => 1;
      await runtime.workflows.idle();
      const minutes = Math.round((clock.now() - start) / MINUTE);
      return { state: (await operation()).state, minutes, clusters: world.digitalOcean.clusters().length };
    }
    return { api, goOn };
  }

  it("keeps its turn through a long wait", async () => {
    const { goOn } = await farBack();
    expect(await goOn()).toEqual({ state: "Succeeded", minutes: 10, clusters: 2 });
  });

  it("does not keep a replacement waiting once the old cluster is gone", async () => {
    const { api, digitalOcean, storage } = await startWorld(AT_ONCE);
    await api.apply(named("first"));
    const turns = await storage.table.list("turns", "");
    const replacement = await api.apply(aDoksCluster({ region: "ams3" }, { name: "first" }));
    await api.follow(await api.submitApproval(replacement));
    expect(digitalOcean.clusters().map(({ region }) => region)).toEqual(["ams3"]);
    expect(await storage.table.list("turns", "")).toEqual(turns);
  });

  it.each([
    ["cancel", "Cancelled"],
    ["pause", "Paused"],
  ] as const)("heeds a %s long before its turn", async (verb, state) => {
    const { api, goOn } = await farBack();
    await api[verb]("doks/late");
    expect(await goOn()).toEqual({ state, minutes: 2, clusters: 1 });
  });
});
