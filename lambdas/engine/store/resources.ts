import pLimit from "p-limit";
import { formatRef, parseRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { randomId } from "../ids.ts";
import { pagesOf, readAll } from "../listing.ts";
import type { IndexKey, OnUnreadable, Store } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import { stateOf } from "../state.ts";
import { encodeVersioned } from "./documents.ts";
import { recordsIn } from "./records.ts";
import type { Item, Key, Table } from "./table.ts";

// An index entry is written before the record that calls for it, and removed after the one that no longer does. So a
// crash can leave one too many, which readers see from the record, and never one too few.

/** Resources share a partition, so that they can be listed consistently and in order. */
const RESOURCES = "resources";
const CALLS_AT_ONCE = 16;

const keyOf = ({ kind, name }: Ref): Key => ({ pk: RESOURCES, sk: `${kind}/${name}` });
const entryOf = (key: IndexKey, ref: Ref): Key => ({ pk: `index/${key}`, sk: formatRef(ref) });

export function resourcesIn(table: Table, documents: Store["documents"]): Store["resources"] {
  const records = recordsIn<Ref, ResourceRecord>(table, documents, { keyOf });
  const migrations = recordsIn<"index", { unreadable: string[] }>(table, documents, {
    keyOf: (sk) => ({ pk: "migrations", sk }),
  });

  async function decodeAll(items: Item[], onUnreadable: OnUnreadable | undefined): Promise<ResourceRecord[]> {
    const decode = (item: Item): Promise<ResourceRecord | undefined> =>
      records.decode(item).catch((error: unknown) => {
        if (onUnreadable === undefined) throw error;
        return void onUnreadable(item.sk, error);
      });
    return (await Promise.all(items.map(decode))).filter((record) => record !== undefined);
  }

  async function getAll(names: string[], onUnreadable?: OnUnreadable): Promise<ResourceRecord[]> {
    const keys = names.flatMap((name) => parseRef(name) ?? []).map(keyOf);
    const distinct = new Map(keys.map((key) => [key.sk, key]));
    const found = new Map((await table.getMany([...distinct.values()])).map((item) => [item.sk, item]));
    return decodeAll(
      keys.flatMap(({ sk }) => found.get(sk) ?? []),
      onUnreadable,
    );
  }

  /** A new version each time, so that someone who is removing the entry just now fails to. */
  async function putEntry(entry: Key): Promise<void> {
    const item = { ...entry, version: randomId(), body: encodeVersioned({ record: {} }) };
    for (let known: Item | undefined; !(await table.put(item, known?.version)); ) known = await table.get(entry);
  }

  async function reindex(record: ResourceRecord): Promise<void> {
    for (const entry of keysOf(record).map((key) => entryOf(key, record))) {
      if (!(await table.get(entry))) await putEntry(entry);
    }
  }

  /** Indexes a table from before the index. It can be cut off and begun again. */
  async function migrate(): Promise<{ unreadable: string[] }> {
    const unreadable: string[] = [];
    for await (const items of pagesOf((cursor) => table.list(RESOURCES, "", cursor))) {
      await pLimit(CALLS_AT_ONCE).map(await decodeAll(items, (name) => unreadable.push(name)), reindex);
    }
    return { unreadable };
  }

  let isIndexed = false;

  /** A record that the migration could not read may belong under any key, so it is tried again until it can be. */
  async function completeIndex(onUnreadable: OnUnreadable | undefined): Promise<void> {
    const { unreadable = [] } = (await migrations.update("index", (done) => done ?? migrate())) ?? {};
    let isComplete = true;
    const readable = await getAll(unreadable, (name, error) => {
      isComplete = false;
      if (onUnreadable === undefined) throw error;
      onUnreadable(name, error);
    });
    for (const record of readable) await reindex(record);
    isIndexed = isComplete;
  }

  return {
    get: records.get,
    getAll,
    reindex,

    async update(ref, transition, seen) {
      let obsolete: (Item | undefined)[] = [];
      const stored = await records.update(
        ref,
        async (current) => {
          const next = await transition(current);
          const [had, needs] = [current ? keysOf(current) : [], next ? keysOf(next) : []];
          const [added, dropped] = [
            needs.filter((key) => !had.includes(key)),
            had.filter((key) => !needs.includes(key)),
          ];
          await Promise.all(added.map((key) => putEntry(entryOf(key, ref))));
          obsolete = await Promise.all(dropped.map((key) => table.get(entryOf(key, ref))));
          return next;
        },
        seen,
      );
      await Promise.allSettled(obsolete.map((entry) => entry && table.delete(entry, entry.version)));
      return stored;
    },

    async list({ kind, cursor, onUnreadable }) {
      const { items, next } = await table.list(RESOURCES, kind ? `${kind}/` : "", cursor);
      return { items: await decodeAll(items, onUnreadable), next };
    },

    async listBy(key, onUnreadable) {
      if (!isIndexed) await completeIndex(onUnreadable);
      const entries = await readAll((cursor) => table.list(`index/${key}`, "", cursor));
      const names = entries.map(({ sk }) => sk);
      return (await getAll(names, onUnreadable)).filter((record) => keysOf(record).includes(key));
    },
  };
}

/** A resource uses what its applied spec does until a newer one has been applied. */
function keysOf(resource: ResourceRecord): IndexKey[] {
  const { desired, applied } = resource;
  const keys = [desired.relations ?? [], applied?.relations ?? []]
    .flat()
    .flatMap(({ dependsOn, links, serves }): IndexKey[] => [
      ...[...dependsOn, ...links].map((ref) => `uses/${ref}` as const),
      ...serves.map((ref) => `serves/${ref}` as const),
    ]);
  const isOpen = desired.set !== undefined && desired.intent === "apply" && !stateOf(resource).isInPlace;
  return [...new Set(isOpen ? [...keys, `open/${desired.set}` as const] : keys)];
}
