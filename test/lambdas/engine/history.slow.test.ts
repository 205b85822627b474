import { describe, expect, it } from "vitest";
import { ALICE, kubeconfigFor, personIn, revoke, storedGrants } from "../../support/access.ts";
import { DAY, HOUR } from "../../support/clock.ts";
import { aGvc } from "../../support/controlplane.ts";
import { worldWithCluster } from "../../support/kubernetes/index.ts";
import { startWorld, type World } from "../../support/world.ts";

const gvc = (name: string, env = "dev") => ({ ...aGvc(), metadata: { name, labels: { env } } });
const journalOf = async ({ storage }: World) => (await storage.table.list("journal", "", undefined)).items;

async function history({ api }: World, query = "", path = "/v1/history") {
  const items = [];
  for (let cursor: string | undefined = ""; cursor !== undefined; ) {
    const page = await api.ok("GET", `${path}?${query}${cursor && `&cursor=${cursor}`}`);
    items.push(...page.items);
    cursor = page.next;
  }
  return items;
}
const briefly = (items) => items.map(({ type, resource }) => `${type} ${resource.name}`);

describe("the fleet's history", () => {
  it("has deleted resources too, by the labels and the time that are asked for, and goes with its operations", async () => {
    const world = await startWorld();
    await world.api.apply(gvc("old", "prod"));
    world.clock.advance(HOUR);
    const since = new Date(world.clock.now()).toISOString();
    await world.api.apply(gvc("new"));
    await world.api.preview(gvc("unseen"));
    await world.api.delete("gvc/old");

    expect(briefly(await history(world))).toEqual(["delete old", "delete old", "apply new", "apply old"]);
    expect(briefly(await history(world, `since=${since}&selector=env=prod`))).toEqual(["delete old", "delete old"]);
    for (const query of ["since=yesterday", "selector=a%20b"]) {
      expect((await world.api.request("GET", `/v1/history?${query}`)).status).toBe(422);
    }
    await world.sweepAfter(91 * DAY);
    expect([briefly(await history(world)), (await journalOf(world)).length]).toEqual([["apply new"], 1]);
  });

  it("pages in order, and reads no operation that it does not show", async () => {
    const world = await startWorld();
    await world.api.pause("all");
    for (let index = 0; index < 120; index++) await world.api.submit(gvc(`g${index}`, index === 3 ? "prod" : "dev"));
    expect(briefly(await history(world))).toEqual(Array.from({ length: 120 }, (_, index) => `apply g${119 - index}`));

    const { table } = world.storage;
    const read: string[] = [];
    await world.restart({
      ...world.storage,
      table: {
        ...table,
        get: (key) => table.get(key).finally(() => read.push(key.pk)),
        getMany: (keys) => table.getMany(keys).finally(() => read.push(...keys.map(({ pk }) => pk))),
      },
    });
    expect(briefly(await history(world, "selector=env=prod"))).toEqual(["apply g3"]);
    expect(read.filter((pk) => /^op-|^resources/.test(pk))).toHaveLength(2);
  });

  it("takes in the operations of a table from before it", async () => {
    const world = await startWorld();
    const { table } = world.storage;
    for (const name of ["gone", "kept"]) await world.api.apply(gvc(name));
    await world.api.delete("gvc/gone");
    for (const item of (await table.scan(undefined)).items) {
      if (item.pk === "journal") await table.delete(item, item.version);
      else await table.put({ ...item, body: item.body.replace('"isInJournal":true,', "") }, item.version);
    }
    expect(briefly(await history(world))).toEqual(["apply kept"]);
    await world.sweep();
    expect(briefly(await history(world))).toEqual(["delete gone", "delete gone", "apply kept", "apply gone"]);
  });

  it("keeps access for 90 days, long after its grants have gone", async () => {
    const { world } = await worldWithCluster();
    const alice = await personIn(world, ALICE);
    await kubeconfigFor(alice.api, "edit/doks/staging/default");
    await revoke(world.api, { person: ALICE });
    await revoke(world.api, { person: ALICE });
    await world.api.kubeconfig("doks/staging");
    await world.sweepAfter(DAY);

    const events = [
      { type: "break-glass", requestedBy: "tester" },
      { type: "revocation", requestedBy: "tester", person: ALICE },
      { type: "credential", requestedBy: ALICE, role: "edit", namespace: "default", username: expect.any(String) },
    ];
    const ofCluster = () => history(world, "", "/v1/resources/doks/staging/access");
    expect([await history(world, "onlyAccess=true"), await ofCluster()]).toMatchObject([events, events]);
    expect(JSON.stringify(await storedGrants(world))).not.toContain(ALICE);
    world.clock.advance(90 * DAY);
    expect(await ofCluster()).toEqual([]);
    await world.sweep();
    expect(JSON.stringify((await world.storage.table.scan(undefined)).items)).not.toContain(ALICE);
  });
});
