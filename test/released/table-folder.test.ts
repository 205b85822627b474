import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { readAll } from "../../lambdas/engine/listing.ts";
import type { Item, Table } from "../../lambdas/engine/store/table.ts";
import { openLevelTable } from "../../local/embedded/adapters/table.ts";
import { anItem } from "../ports/table.ts";
import { startDynalite } from "../support/dynalite.ts";

const recording = JSON.parse(readFileSync(new URL("stores/db480ab/at-rest.json", import.meta.url), "utf8"));
const recorded: Item[] = recording.table.map((item) => ({ ...item, body: JSON.stringify(item.body) }));
const paged = Array.from({ length: 105 }, (_, index) => anItem({ pk: "naïve", sk: `a/${index}`, history: "long" }));
const ITEMS = [...recorded, ...paged];

async function contentsOf(table: Table) {
  const each = <T>(names: T[], read: (name: T) => Promise<unknown>) => Promise.all([...new Set(names)].map(read));
  const [partitions, histories] = [ITEMS.map(({ pk }) => pk), ITEMS.flatMap(({ history }) => history ?? [])];
  return {
    items: await each(ITEMS, table.get),
    partitions: await each(partitions, (pk) => readAll((cursor) => table.list(pk, "", cursor))),
    histories: await each(histories, (name) => readAll((cursor) => table.listHistory(name, cursor))),
    scan: await readAll(table.scan),
  };
}

it.each([
  ["that dynalite wrote opens whole", startDynalite, openLevelTable],
  ["still opens in dynalite", openLevelTable, startDynalite],
])("a table's folder %s", async (_title, write, read) => {
  const folder = mkdtempSync(join(tmpdir(), "slipway-table-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const writer = await write(folder);
  for (const item of ITEMS) await writer.table.put(item, undefined);
  const written = await contentsOf(writer.table);
  await writer.close();

  const { table, close } = await read(folder);
  onTestFinished(close);
  expect(written.items).toEqual(ITEMS);
  expect(await contentsOf(table)).toEqual(written);
  await table.delete(paged[0]!, paged[0]!.version);
  expect(await readAll((cursor) => table.listHistory("long", cursor))).toHaveLength(paged.length - 1);
});
