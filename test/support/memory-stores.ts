import { InvalidInputError } from "../../lambdas/engine/errors.ts";
import type { Vault } from "../../lambdas/engine/ports.ts";
import type { Blobs } from "../../lambdas/engine/store/documents.ts";
import type { Item, Key, Table } from "../../lambdas/engine/store/table.ts";

const PAGE_SIZE = 100;
const CURSOR = "after:";

/** `onChange` hears of each write as it takes effect. */
export function memoryTable(onChange: (key: Key, item: Item | undefined) => void = () => {}): Table {
  const items = new Map<string, Item>();
  const idOf = ({ pk, sk }: Key) => `${sk} ${pk}`;
  const page = async (matches: (item: Item) => boolean, order: 1 | -1, cursor: string | undefined) => {
    if (cursor && !cursor.startsWith(CURSOR)) throw new InvalidInputError([]);
    const compare = (one: string, other: string) => order * (Number(one > other) - Number(one < other));
    const rest = [...items.values()]
      .filter((item) => matches(item) && (!cursor || compare(idOf(item), cursor.slice(CURSOR.length)) > 0))
      .sort((one, other) => compare(idOf(one), idOf(other)));
    const next = rest.length > PAGE_SIZE ? CURSOR + idOf(rest[PAGE_SIZE - 1]!) : undefined;
    return { items: rest.slice(0, PAGE_SIZE), next };
  };

  return {
    get: async (key) => items.get(idOf(key)),
    getMany: async (keys) => keys.flatMap((key) => items.get(idOf(key)) ?? []),
    async put(item, expectedVersion) {
      const version = items.get(idOf(item))?.version;
      if (version !== expectedVersion) return version === item.version;
      items.set(idOf(item), item);
      onChange(item, item);
      return true;
    },
    async delete(key, expectedVersion) {
      const version = items.get(idOf(key))?.version;
      if (version !== expectedVersion) return version === undefined;
      items.delete(idOf(key));
      onChange(key, undefined);
      return true;
    },
    list: (pk, prefix, cursor) => page((item) => item.pk === pk && item.sk.startsWith(prefix), 1, cursor),
    listHistory: (history, cursor) => page((item) => item.history === history, -1, cursor),
    scan: (cursor) => page(() => true, 1, cursor),
  };
}

export function memoryBlobs(contents: Map<string, string>, onPut: (content: string) => void): Blobs {
  return {
    list: async () => [...contents.keys()],
    delete: async (digest) => void contents.delete(digest),
    find: async (digest) => contents.get(digest),
    async put(digest, content) {
      contents.set(digest, content);
      onPut(content);
    },
    get: async (digest) => contents.get(digest) ?? Promise.reject(new Error(`There is no document ${digest}.`)),
  };
}

export function memoryVault(values: Map<string, string>): Vault {
  return {
    get: async (name) => values.get(name),
    has: async (name) => values.has(name),
    create: async (name, value) => void values.set(name, values.get(name) ?? value),
    put: async (name, value) => void values.set(name, value),
    delete: async (name) => void values.delete(name),
    list: async (prefix) =>
      [...values.keys()].flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : [])),
  };
}
