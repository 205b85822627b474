import { parseRef } from "../../../schemas/kinds/registry.ts";
import { SECOND } from "../clock.ts";
import type { GcStore, UnusedMarker } from "../gc/ports.ts";
import { readAll } from "../listing.ts";
import { type Blobs, documentsIn } from "./documents.ts";
import { recordsIn } from "./records.ts";
import type { Table } from "./table.ts";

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
