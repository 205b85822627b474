import type { Ref } from "../../../schemas/kinds/registry.ts";
import { FOLDERS, markInUse } from "../gc/markers.ts";
import { randomId } from "../ids.ts";
import type { Clock, Store } from "../ports.ts";
import type { OperationRecord } from "../records.ts";
import { type Blobs, documentsIn } from "./documents.ts";
import { gcStoreIn } from "./gc.ts";
import { recordsIn } from "./records.ts";
import { resourcesIn } from "./resources.ts";
import { rolloutsIn } from "./rollouts.ts";
import type { Table } from "./table.ts";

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
  let identity: { id: string } | undefined;

  return {
    documents,
    gc,
    sweeps: recordsIn(table, documents, { keyOf: (sk) => ({ pk: "sweeps", sk }) }),
    pause: recordsIn(table, documents, { keyOf: (sk) => ({ pk: "pause", sk }) }),
    recordsNamed: (pk) => recordsIn(table, documents, { keyOf: (sk) => ({ pk, sk }) }),
    rollouts: rolloutsIn(table, documents),
    async serviceId() {
      identity ??= await service.update("identity", (stored) => stored ?? { id: randomId(6) });
      if (identity === undefined) throw new Error("The service has no identity.");
      return identity.id;
    },
    resources: resourcesIn(table, documents),
    operations: {
      get: operations.get,
      update: operations.update,
      listFor: async (ref, cursor) => operations.decodePage(await table.listHistory(nameOf(ref), cursor)),
    },
  };
}
