import { parseRef } from "../../../schemas/kinds/registry.ts";
import { SECOND } from "../clock.ts";
import type { GcStore, UnusedMarker } from "../gc/ports.ts";
import { type Blobs, documentsIn } from "./documents.ts";
import { recordsIn } from "./records.ts";
import type { Table } from "./table.ts";

const NOTICES = "notices";

export function gcStoreIn(table: Table, blobs: Blobs): GcStore {
  // These records are far too small to become documents, which is why they need no reprieve of their own.
  const documents = documentsIn(blobs);
  const { get, update, decode } = recordsIn<string, UnusedMarker>(table, documents, {
    keyOf: (sk) => ({ pk: NOTICES, sk }),
  });
  return {
    documents: blobs,
    schedule: recordsIn(table, documents, { keyOf: (sk) => ({ pk: "tidying", sk }) }),
    notices: {
      get,
      update,
      async all() {
        const notices = new Map<string, UnusedMarker>();
        let cursor: string | undefined;
        do {
          const { items, next } = await table.list(NOTICES, "", cursor);
          for (const item of items) notices.set(item.sk, await decode(item));
          cursor = next;
        } while (cursor !== undefined);
        return notices;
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
