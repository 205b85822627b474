import { describe, expect, it } from "vitest";
import { encodeVersioned } from "../../../lambdas/engine/store/documents.ts";
import { aGvc } from "../../support/controlplane.ts";
import { startWorld, type World } from "../../support/world.ts";

const gvc = (name: string, ...uses: string[]) => aGvc({}, { name, dependsOn: uses.map((each) => `gvc/${each}`) });
const itemsOf = async ({ storage }: World) => (await storage.table.scan(undefined)).items;

describe("the reads of applying resources that each have a dependsOn", () => {
  /** A page of a listing counts as the items in it. */
  async function readsFor(count: number, used: (index: number) => number) {
    const world = await startWorld();
    const { table } = world.storage;
    let reads = 0;
    const counting = {
      ...table,
      get: (key) => table.get(key).finally(() => reads++),
      getMany: (keys) => table.getMany(keys).finally(() => (reads += keys.length)),
      list: async (...query: Parameters<typeof table.list>) => {
        const page = await table.list(...query);
        reads += Math.max(1, page.items.length);
        return page;
      },
    };
    await world.restart({ ...world.storage, table: counting });
    await world.api.apply(gvc("g0"));
    for (let index = 1; index <= count; index++) {
      await world.api.submit(gvc(`g${index}`, `g${used(index)}`));
      await world.runtime.workflows.idle();
    }
    expect(world.controlPlane.list("gvc")).toHaveLength(count + 1);
    return reads;
  }

  it.each([
    ["all on one", () => 0],
    ["each on the one before", (index: number) => index - 1],
  ])("grow in proportion, with %s", async (_shape, used) => {
    expect(await readsFor(200, used)).toBeLessThanOrEqual(2.2 * (await readsFor(100, used)));
  });
});

describe("the index of dependents", () => {
  const DAMAGED = "{oops";
  const LOST_DOCUMENT = encodeVersioned({ document: "0".repeat(64) });
  const NEWER = JSON.stringify({ format: 2, data: {} });

  /** `top` depends on `base`, and `other` on nothing. */
  async function worldWithDependent() {
    const world = await startWorld();
    for (const resource of [gvc("base"), gvc("other"), gvc("top", "base")]) await world.api.apply(resource);
    return world;
  }

  /** As a release without the index left the table. */
  async function dropIndex(world: World) {
    for (const item of await itemsOf(world)) {
      if (/^(index|migrations)/.test(item.pk)) await world.storage.table.delete(item, item.version);
    }
    await world.restart();
  }

  /** Writes to the table from outside, and returns what was there. */
  async function overwrite({ storage: { table } }: World, name: string, body: string) {
    const item = (await table.get({ pk: "resources", sk: `Gvc/${name}` }))!;
    await table.put({ ...item, version: `${item.version}+`, body }, item.version);
    return item.body;
  }

  const refusalToDeleteBase = async ({ api }: World) =>
    (await api.request("DELETE", "/v1/resources/gvc/base")).body.code;

  it("is built from records that were stored without one", async () => {
    const world = await worldWithDependent();
    await dropIndex(world);
    expect(await refusalToDeleteBase(world)).toBe("InUse");
  });

  it.each([
    ["before", true],
    ["after", false],
  ])("takes no record that was damaged %s it was built for absent", async (_when, isBefore) => {
    const world = await worldWithDependent();
    if (isBefore) await dropIndex(world);
    const sound = await overwrite(world, "top", DAMAGED);
    expect(await refusalToDeleteBase(world)).toBe("RecordDamaged");
    await overwrite(world, "top", sound);
    expect(await refusalToDeleteBase(world)).toBe("InUse");
  });

  it.each([
    ["sweep", (world: World) => world.sweep()],
    ["operation", (world: World) => world.api.apply(gvc("top", "base"))],
  ])("learns of a record that was put back from a backup, by its next %s", async (_what, work) => {
    const world = await worldWithDependent();
    const earlier = (await world.storage.table.get({ pk: "resources", sk: "Gvc/top" }))!.body;
    await world.api.apply(gvc("top"));
    await overwrite(world, "top", earlier);
    await work(world);
    expect(await refusalToDeleteBase(world)).toBe("InUse");
  });

  it.each([DAMAGED, LOST_DOCUMENT, NEWER])("lets no unrelated record stop an apply: %s", async (body) => {
    const world = await worldWithDependent();
    await dropIndex(world);
    await overwrite(world, "other", body);
    expect((await world.api.apply(gvc("new", "base"))).state).toBe("Succeeded");
  });

  it("blocks only the applies that have work to do on an unreadable prerequisite", async () => {
    const world = await worldWithDependent();
    await overwrite(world, "base", DAMAGED);
    expect((await world.api.apply(gvc("top", "base"))).state).toBe("Succeeded");
    expect((await world.api.apply(gvc("new", "base"))).failure).toMatchObject({
      code: "Blocked",
      message: expect.stringContaining("gvc/base cannot be read"),
    });
  });

  it("lets a resource change while one of its dependents is unreadable", async () => {
    const world = await worldWithDependent();
    await overwrite(world, "top", DAMAGED);
    expect((await world.api.apply(gvc("base", "other"))).state).toBe("Succeeded");
  });

  it("refuses a list of dependents that is partly in the body", async () => {
    const { api } = await worldWithDependent();
    const { body } = await api.request("DELETE", "/v1/resources/gvc/base?with=body,gvc/top", ["gvc/other"]);
    expect(body.problems).toMatchObject([{ field: "with" }]);
  });

  it("keeps no entry of what has gone or let go", async () => {
    const world = await startWorld();
    const { api } = world;
    for (const resource of [gvc("base"), gvc("gone", "base"), gvc("freed", "base"), gvc("freed")])
      await api.apply(resource, "?set=all");
    await api.delete("gvc/gone");
    expect((await itemsOf(world)).filter(({ pk }) => pk.startsWith("index/"))).toEqual([]);
  });
});
