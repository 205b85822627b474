import { parseRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { DAY, SECOND } from "../clock.ts";
import { FOLDERS, markInUse } from "../gc/markers.ts";
import type { GcStore, UnusedMarker } from "../gc/ports.ts";
import { randomId } from "../ids.ts";
import { readAll } from "../listing.ts";
import type { Clock, NamedRecords, Store } from "../ports.ts";
import type { OperationRecord } from "../records.ts";
import type { RolloutRecord } from "../rollouts/records.ts";
import { type Blobs, documentsIn } from "./documents.ts";
import { journalIn } from "./journal.ts";
import { recordsIn, unlessDamaged } from "./records.ts";
import { resourcesIn } from "./resources.ts";
import type { Item, Table } from "./table.ts";

const PREVIEW_RETENTION_SECONDS = 7 * 24 * 3600;

const nameOf = ({ kind, name }: Ref): string => `${kind}/${name}`;

export function createStore(table: Table, blobs: Blobs, clock: Clock): Store {
  const gc = gcStoreIn(table, blobs);
  const documents = documentsIn({
    get: blobs.get,
    async put(digest, content) {
      await markInUse(gc.markers, clock, FOLDERS.documents + digest);
      await blobs.put(digest, content);
    },
  });
  const service = recordsIn<"identity", { id: string }>(table, documents, { keyOf: (sk) => ({ pk: "service", sk }) });
  const operations = recordsIn<string, OperationRecord>(table, documents, {
    keyOf: (id) => ({ pk: id, sk: id }),
    attributesOf: ({ preview, resource, createdAt }) =>
      preview ? { ttl: Math.floor(createdAt / 1000) + PREVIEW_RETENTION_SECONDS } : { history: nameOf(resource) },
  });
  const { journal, updateOperation } = journalIn(table, documents, operations);
  const forADay = (): Pick<Item, "ttl"> => ({ ttl: Math.floor((clock.now() + DAY) / SECOND) });
  let identity: { id: string } | undefined;

  return {
    documents,
    gc,
    journal,
    sweeps: recordsIn(table, documents, { keyOf: (sk) => ({ pk: "sweeps", sk }) }),
    pause: recordsIn(table, documents, { keyOf: (sk) => ({ pk: "pause", sk }) }),
    recordsNamed: (partition) => namedRecordsIn(table, documents, partition),
    waiters: namedRecordsIn(table, documents, "waiters", forADay),
    sharedReads: namedRecordsIn(table, documents, "shared-reads", forADay),
    turns: namedRecordsIn(table, documents, "turns", forADay),
    rollouts: rolloutsIn(table, documents),
    async serviceId() {
      identity ??= await service.update("identity", (stored) => stored ?? { id: randomId(6) });
      if (identity === undefined) throw new Error("The service has no identity.");
      return identity.id;
    },
    resources: resourcesIn(table, documents),
    operations: {
      get: operations.get,
      update: updateOperation,
      listFor: async (ref, cursor) => operations.decodePage(await table.listHistory(nameOf(ref), cursor)),
    },
  };
}

function namedRecordsIn<T>(
  table: Table,
  documents: Store["documents"],
  pk: string,
  attributesOf?: () => Pick<Item, "ttl">,
): NamedRecords<T> {
  const { get, update, decode } = recordsIn<string, T>(table, documents, { keyOf: (sk) => ({ pk, sk }), attributesOf });
  return {
    get,
    update,
    async list(prefix, cursor) {
      const { items, next } = await table.list(pk, prefix, cursor);
      const records = await Promise.all(items.map((item) => decode(item).catch(unlessDamaged)));
      return { items: records.filter((record) => record !== undefined), next };
    },
  };
}

const ROLLOUTS = "rollouts";
const RETENTION_SECONDS = 30 * 24 * 3600;

function rolloutsIn(table: Table, documents: Store["documents"]): Store["rollouts"] {
  const { get, update, decode } = recordsIn<string, RolloutRecord>(table, documents, {
    keyOf: (id) => ({ pk: ROLLOUTS, sk: id }),
    attributesOf: ({ finishedAt }) => ({
      ttl: finishedAt === undefined ? undefined : Math.floor(finishedAt / 1000) + RETENTION_SECONDS,
    }),
  });
  return {
    get,
    update,
    async list(cursor) {
      const { items, next } = await table.list(ROLLOUTS, "", cursor);
      const rollouts = await Promise.all(items.map((item) => decode(item).catch(unlessDamaged)));
      return { items: rollouts.filter((rollout) => rollout !== undefined), next };
    },
  };
}

const MARKERS = "notices";

export function gcStoreIn(table: Table, blobs: Blobs): GcStore {
  // These records are too small to be stored as documents, so they need no in-use marking.
  const documents = documentsIn(blobs);
  const { get, update, decode } = recordsIn<string, UnusedMarker>(table, documents, {
    keyOf: (sk) => ({ pk: MARKERS, sk }),
  });
  return {
    documents: blobs,
    schedule: recordsIn(table, documents, { keyOf: (sk) => ({ pk: "tidying", sk }) }),
    markers: {
      get,
      update,
      async all() {
        const items = await readAll((cursor) => table.list(MARKERS, "", cursor));
        return new Map(await Promise.all(items.map(async (item) => [item.sk, await decode(item)] as const)));
      },
    },
    async scan(cursor) {
      const { items, next } = await table.scan(cursor);
      return {
        next,
        items: items.map((item) => ({
          text: item.body,
          historyOf: item.history === undefined ? undefined : parseRef(item.history),
          expiresAt: item.ttl === undefined ? undefined : item.ttl * SECOND,
          delete: () => table.delete(item, item.version),
        })),
      };
    },
  };
}
