import pLimit from "p-limit";
import { formatRef, parseRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { randomId } from "../ids.ts";
import { pagesOf, readAll } from "../listing.ts";
import type { IndexKey, Store } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import { stateOf } from "../state.ts";
import { encodeVersioned } from "./documents.ts";
import { recordsIn, unlessDamaged } from "./records.ts";
import type { Item, Key, Table } from "./table.ts";

// An index entry is written before the record that calls for it, and removed after the one that no longer does. So a
// crash can leave one too many, which readers see from the record, and never one too few.

/** Resources share a partition, so that they can be listed consistently and in order. */
const RESOURCES = "resources";
const CALLS_AT_ONCE = 16;

/** `indexed` names its entries. A record from a release without the index has none, and gets them when it is written. */
type Stored = ResourceRecord & { indexed?: IndexKey[] | undefined };

export function resourcesIn(table: Table, documents: Store["documents"]): Store["resources"] {
  const records = recordsIn<Ref, Stored>(table, documents, {
    keyOf: ({ kind, name }) => ({ pk: RESOURCES, sk: `${kind}/${name}` }),
  });
  const migrations = recordsIn<"index", { isDone: true }>(table, documents, {
    keyOf: (sk) => ({ pk: "migrations", sk }),
  });
  const entryOf = (key: IndexKey, ref: Ref): Key => ({ pk: `index/${key}`, sk: formatRef(ref) });

  /** A new version each time, so that someone who is removing the entry just now fails to. */
  async function putEntry(entry: Key): Promise<void> {
    const item = { ...entry, version: randomId(), body: encodeVersioned({ record: {} }) };
    for (let known: Item | undefined; !(await table.put(item, known?.version)); ) known = await table.get(entry);
  }

  const update: Store["resources"]["update"] = async (ref, transition) => {
    let obsolete: (Item | undefined)[] = [];
    const stored = await records.update(ref, async (current) => {
      const next = await transition(current);
      const [had, needs] = [current?.indexed ?? [], next ? keysOf(next) : []];
      const [added, dropped] = [needs.filter((key) => !had.includes(key)), had.filter((key) => !needs.includes(key))];
      await Promise.all(added.map((key) => putEntry(entryOf(key, ref))));
      obsolete = await Promise.all(dropped.map((key) => table.get(entryOf(key, ref))));
      if (next === undefined || (next === current && added.length + dropped.length === 0)) return next;
      return { ...next, indexed: needs.length > 0 ? needs : undefined };
    });
    await Promise.allSettled(obsolete.map((entry) => entry && table.delete(entry, entry.version)));
    return stored;
  };

  let isIndexed = false;
  /** Once for a table. It can be cut off and begun again, and passes over what it has done. */
  async function buildIndex(): Promise<void> {
    isIndexed ||= (await migrations.get("index")) !== undefined;
    if (isIndexed) return;
    for await (const items of pagesOf((cursor) => table.list(RESOURCES, "", cursor))) {
      await pLimit(CALLS_AT_ONCE).map(items, async (item) => {
        const record = await records.decode(item).catch(unlessDamaged);
        if (record && !record.indexed && keysOf(record).length > 0) await update(record, (current) => current);
      });
    }
    await migrations.update("index", (done) => done ?? { isDone: true });
    isIndexed = true;
  }

  return {
    get: records.get,
    update,
    async list({ kind, cursor, onUnreadable }) {
      const page = await table.list(RESOURCES, kind ? `${kind}/` : "", cursor);
      if (onUnreadable === undefined) return records.decodePage(page);
      const found = await Promise.all(
        page.items.map((item) => records.decode(item).catch((error: unknown) => void onUnreadable(item.sk, error))),
      );
      return { items: found.flatMap((record) => record ?? []), next: page.next };
    },
    async listBy(key) {
      await buildIndex();
      const entries = await readAll((cursor) => table.list(`index/${key}`, "", cursor));
      const refs = entries.flatMap(({ sk }) => parseRef(sk) ?? []);
      const found = await pLimit(CALLS_AT_ONCE).map(refs, records.get);
      return found.flatMap((record) => (record && keysOf(record).includes(key) ? record : []));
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
