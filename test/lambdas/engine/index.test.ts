import { describe, expect, it } from "vitest";
import { decodeVersioned, encodeVersioned } from "../../../lambdas/engine/store/documents.ts";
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
  it("is built from records that were stored without one", async () => {
    const world = await startWorld();
    const { api, storage } = world;
    await api.apply(gvc("base"));
    await api.apply(gvc("top", "base"));
    for (const item of await itemsOf(world)) {
      if (/^(index|migrations)/.test(item.pk)) await storage.table.delete(item, item.version);
      if (item.pk !== "resources") continue;
      const { record } = decodeVersioned<{ record: object }>(item.body);
      await storage.table.put(
        { ...item, body: encodeVersioned({ record: { ...record, indexed: undefined } }) },
        item.version,
      );
    }
    await world.restart();
    expect((await api.request("DELETE", "/v1/resources/gvc/base")).body).toMatchObject({ code: "InUse" });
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
