import { createHash } from "node:crypto";
import { type BatchOperation, ClassicLevel } from "classic-level";
import { type Attributes, fromCursor, PAGE_SIZE, toAttributes, toCursor, toItem } from "../../../lambdas/aws/items.ts";
import { inTurn } from "../../../lambdas/engine/store/in-turn.ts";
import type { Item, Key, Table } from "../../../lambdas/engine/store/table.ts";
import type { Page } from "../../../schemas/api/bodies.ts";

// The keys and values are a stored format. They are dynalite's, on which the first release kept this table.

const ITEMS = "item-slipway~";
const HISTORY = "index-global~slipway~history~";
/** Sorts after every character of a key. */
const END = "\x7f";

const hex = (text: string): string => Buffer.from(text).toString("hex");
const hash = (text: string): string => createHash("md5").update(`Outliers${text}`).digest("hex").slice(0, 6);
const partition = (name: string): string => `${hash(name)}/${hex(name)}/`;
const itemKey = ({ pk, sk }: Key): string => `${ITEMS}${partition(pk)}${hex(sk)}/`;
const historyKey = (history: string, { pk, sk }: Key): string =>
  `${HISTORY}${partition(history)}${hex(sk)}/${hash(pk + sk)}`;
const keysOf = (item: Item): string[] => [itemKey(item), ...(item.history ? [historyKey(item.history, item)] : [])];

type Level = ClassicLevel<string, Attributes>;

/** The table in a LevelDB folder, which only one process can have open. */
export async function openLevelTable(
  folder: string,
  onWriteFault?: (error: Error) => void,
): Promise<{ table: Table; close(): Promise<void> }> {
  const level: Level = new ClassicLevel(folder, { valueEncoding: "json" });
  await level.open();
  const writeInTurn = inTurn();

  async function get(key: Key): Promise<Item | undefined> {
    const attributes = level.getSync(itemKey(key));
    return attributes && toItem(attributes);
  }

  const replace = (key: Key, expectedVersion: string | undefined, next: Item | undefined): Promise<boolean> =>
    writeInTurn(itemKey(key), async () => {
      const current = await get(key);
      if (current?.version !== expectedVersion) return current?.version === next?.version;
      const writes: BatchOperation<Level, string, Attributes>[] = [
        ...(current ? keysOf(current).map((key) => ({ type: "del", key }) as const) : []),
        ...(next ? keysOf(next).map((key) => ({ type: "put", key, value: toAttributes(next) }) as const) : []),
      ];
      await level.batch(writes).catch((error: Error) => {
        if (level.status === "open") onWriteFault?.(error);
        throw error;
      });
      return true;
    });

  async function page(
    range: { gt: string; lt: string; reverse?: boolean },
    cursorOf: (last: Attributes) => string = toCursor,
  ): Promise<Page<Item>> {
    const values = await level.values({ ...range, limit: PAGE_SIZE }).all();
    const last = values[PAGE_SIZE - 1];
    return { items: values.map(toItem), next: last && cursorOf(last) };
  }

  const table: Table = {
    get,
    getMany: async (keys) => (await level.getMany(keys.map(itemKey))).flatMap((each) => (each ? toItem(each) : [])),
    put: (item, expectedVersion) => replace(item, expectedVersion, item),
    delete: (key, expectedVersion) => replace(key, expectedVersion, undefined),
    async list(pk, skPrefix, cursor) {
      const start = ITEMS + partition(pk) + hex(skPrefix);
      return page({ gt: cursor ? itemKey({ pk, sk: fromCursor(cursor, skPrefix).sk }) : start, lt: start + END });
    },
    async listHistory(history, cursor) {
      const start = HISTORY + partition(history);
      return page({ gt: start, lt: cursor ? historyKey(history, fromCursor(cursor, "")) : start + END, reverse: true });
    },
    scan: (cursor) => page({ gt: cursor ?? ITEMS, lt: ITEMS + END }, (last) => itemKey(toItem(last))),
  };
  return { table, close: () => level.close() };
}
