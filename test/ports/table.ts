import { expect, it } from "vitest";
import { InvalidInputError } from "../../lambdas/engine/errors.ts";
import { randomId } from "../../lambdas/engine/ids.ts";
import type { Item } from "../../lambdas/engine/store/table.ts";
import type { Page } from "../../schemas/api/bodies.ts";
import type { Suite } from "./adapters.ts";

export const anItem = (fields: Partial<Item> = {}): Item => ({
  pk: randomId(),
  sk: "item",
  version: randomId(),
  body: '{"text":"naïve ☃"}',
  ...fields,
});

async function pagesOf(list: (cursor: string | undefined) => Promise<Page<Item>>, cursor?: string): Promise<Item[][]> {
  const { items, next } = await list(cursor);
  return [items, ...(next ? await pagesOf(list, next) : [])];
}

export const tableSuite: Suite = (adapters) => {
  it("reads what was written, and nothing where nothing was", async () => {
    const { table } = adapters();
    const item = anItem();
    expect(await table.get(item)).toBeUndefined();
    expect(await table.put(item, undefined)).toBe(true);
    expect(await table.get(item)).toEqual(item);
  });

  it("reads more items than one call to DynamoDB takes, and leaves out those that are missing", async () => {
    const { table } = adapters();
    const { pk } = anItem();
    const items = ["0", "100", "149"].map((sk) => anItem({ pk, sk }));
    for (const item of items) await table.put(item, undefined);
    const found = await table.getMany(Array.from({ length: 150 }, (_, index) => ({ pk, sk: `${index}` })));
    expect(found.sort((a, b) => a.sk.localeCompare(b.sk))).toEqual(items);
    expect(await table.getMany([])).toEqual([]);
  });

  it("writes only over the expected version", async () => {
    const { table } = adapters();
    const first = anItem();
    const second = anItem({ pk: first.pk });
    expect(await table.put(first, "never-stored")).toBe(false);
    await table.put(first, undefined);
    expect(await table.put(second, undefined)).toBe(false);
    expect(await table.put(second, "stale")).toBe(false);
    expect(await table.get(first)).toEqual(first);
    expect(await table.put(second, first.version)).toBe(true);
    expect(await table.get(first)).toEqual(second);
  });

  it("lets one of many racing writers win", async () => {
    const { table } = adapters();
    const { pk } = anItem();
    const rivals = Array.from({ length: 10 }, () => anItem({ pk }));
    const won = await Promise.all(rivals.map((item) => table.put(item, undefined)));
    expect(rivals.filter((_item, index) => won[index])).toEqual([await table.get(rivals[0]!)]);
  });

  it("accepts a repeat of a write or a delete", async () => {
    const { table } = adapters();
    const item = anItem();
    await table.put(item, undefined);
    expect(await table.put(item, undefined)).toBe(true);
    await table.delete(item, item.version);
    expect(await table.delete(item, item.version)).toBe(true);
  });

  it("deletes only the expected version", async () => {
    const { table } = adapters();
    const item = anItem();
    await table.put(item, undefined);
    expect(await table.delete(item, "stale")).toBe(false);
    expect(await table.delete(item, item.version)).toBe(true);
    expect(await table.get(item)).toBeUndefined();
  });

  it("pages through a prefix in order, and through a history newest first", async () => {
    const { table } = adapters();
    const [pk, history] = [randomId(), randomId()];
    const keys = Array.from({ length: 105 }, (_, index) => `a/${1000 + index}`);
    for (const sk of keys) await table.put(anItem({ pk, sk, history }), undefined);
    await table.put(anItem({ pk, sk: "b/other" }), undefined);

    const listed = await pagesOf((cursor) => table.list(pk, "a/", cursor));
    const recalled = await pagesOf((cursor) => table.listHistory(history, cursor));
    expect([listed.length, recalled.length]).toEqual([2, 2]);
    expect(listed.flat().map(({ sk }) => sk)).toEqual(keys);
    expect(recalled.flat().map(({ sk }) => sk)).toEqual([...keys].reverse());
    expect((await pagesOf((cursor) => table.list(pk, "", cursor))).flat()).toHaveLength(106);
    expect((await pagesOf(table.scan)).flat().filter((item) => item.pk === pk)).toHaveLength(106);
  });

  it("shows a scan whose history an item is in, and when it expires", async () => {
    const { table } = adapters();
    const item = anItem({ history: randomId(), ttl: 4_000_000_000 });
    await table.put(item, undefined);
    expect((await pagesOf(table.scan)).flat()).toContainEqual(item);
  });

  it("refuses a cursor that it did not give", async () => {
    await expect(async () => adapters().table.list("any", "", "nonsense")).rejects.toThrow(InvalidInputError);
  });
};
