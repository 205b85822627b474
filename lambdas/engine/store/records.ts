import { setTimeout } from "node:timers/promises";
import type { Page } from "../../../schemas/api/bodies.ts";
import { SlipwayError } from "../errors.ts";
import { randomId } from "../ids.ts";
import type { Records, Store } from "../ports.ts";
import { decodeVersioned, encodeVersioned } from "./documents.ts";
import { inTurn } from "./in-turn.ts";
import type { Item, Key, Table } from "./table.ts";

/** A larger record goes to a document, which keeps 1,000 hosts inside DynamoDB's 400 KB and a page of items small. */
const LARGEST_INLINE_BYTES = 32 * 1024;
/** With the jitter below, about 15 seconds: inside API Gateway's 30. */
const MOST_ATTEMPTS = 150;

type Body<T> = { record: T } | { document: string };

interface Layout<Id, T> {
  keyOf(id: Id): Key;
  attributesOf?(record: T): Pick<Item, "history" | "ttl">;
}

/** Records of one sort, each in one item that is replaced whole by a conditional write. */
export function recordsIn<Id, T>(
  table: Table,
  documents: Store["documents"],
  { keyOf, attributesOf }: Layout<Id, T>,
): Records<Id, T> & { decode(item: Item): Promise<T>; decodePage(page: Page<Item>): Promise<Page<T>> } {
  const retryInTurn = inTurn();
  const versions = new WeakMap<object, string>();
  const decode = async (item: Item): Promise<T> => {
    try {
      const body = decodeVersioned<Body<T>>(item.body);
      const record = "record" in body ? body.record : await documents.get<T>(body.document);
      versions.set(Object(record), item.version);
      return record;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      throw new SlipwayError("RecordDamaged", `The stored record of ${item.sk} is damaged.`, {
        remedy: `Put the item ${item.pk} / ${item.sk} back from a backup of the table, or remove it.`,
      });
    }
  };
  const encode = async (key: Key, record: T): Promise<Item> => {
    const inline = encodeVersioned({ record });
    const fits = Buffer.byteLength(inline) <= LARGEST_INLINE_BYTES;
    const body = fits ? inline : encodeVersioned({ document: await documents.put(record) });
    return { ...key, ...attributesOf?.(record), version: randomId(), body };
  };

  return {
    async get(id) {
      const item = await table.get(keyOf(id));
      return item && decode(item);
    },

    async update(id, transition, seen) {
      const key = keyOf(id);
      const write = async (next: T | undefined, version: string | undefined): Promise<boolean> =>
        next === undefined ? table.delete(key, version ?? "") : table.put(await encode(key, next), version);
      const tryOnce = async (): Promise<{ stored: T | undefined } | undefined> => {
        const item = await table.get(key);
        const current = item && (await decode(item));
        const next = await transition(current);
        return next === current || (await write(next, item?.version)) ? { stored: next } : undefined;
      };

      const version = versions.get(Object(seen));
      if (version !== undefined) {
        // Only a write proves that `seen` is still what is stored.
        const next = await transition(seen);
        if (next !== seen && (await write(next, version))) return next;
      }
      for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
        // This process's losers of a race queue up, or each would undo the work of all the others again.
        const result = await (attempt === 1 ? tryOnce() : retryInTurn(`${key.pk} ${key.sk}`, tryOnce));
        if (result) return result.stored;
        await setTimeout(Math.random() * Math.min(2 ** attempt, 200));
      }
      throw new Error(`Too many writers at once for ${key.pk} ${key.sk}.`);
    },

    decode,
    decodePage: async ({ items, next }) => ({ items: await Promise.all(items.map(decode)), next }),
  };
}

/** Ignores a damaged record, and rethrows any other error. */
export function unlessDamaged(error: unknown): undefined {
  if (error instanceof SlipwayError && error.name === "RecordDamaged") return undefined;
  throw error;
}
