import { parseRef } from "../../../schemas/kinds/registry.ts";
import { SECOND } from "../clock.ts";
import type { GcStore, UnusedMarker } from "../gc/ports.ts";
import { type Blobs, documentsIn } from "./documents.ts";
import { recordsIn } from "./records.ts";
import type { Table } from "./table.ts";

const MARKERS = "notices";

export function gcStoreIn(table: Table, blobs: Blobs): GcStore {
  // These records are far too small to become documents, which is why they need no reprieve of their own.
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
        const markers = new Map<string, UnusedMarker>();
        let cursor: string | undefined;
        do {
          const { items, next } = await table.list(MARKERS, "", cursor);
          for (const item of items) markers.set(item.sk, await decode(item));
          cursor = next;
        } while (cursor !== undefined);
        return markers;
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
