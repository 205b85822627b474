import type { Store } from "../core/ports.ts";
import type { RolloutRecord } from "../core/rollouts/records.ts";
import { recordsIn } from "./records.ts";
import type { Table } from "./table.ts";

const ROLLOUTS = "rollouts";
const RETENTION_SECONDS = 30 * 24 * 3600;

export function rolloutsIn(table: Table, documents: Store["documents"]): Store["rollouts"] {
  const { get, update, decodePage } = recordsIn<string, RolloutRecord>(table, documents, {
    keyOf: (id) => ({ pk: ROLLOUTS, sk: id }),
    attributesOf: ({ finishedAt }) => ({
      ttl: finishedAt === undefined ? undefined : Math.floor(finishedAt / 1000) + RETENTION_SECONDS,
    }),
  });
  return {
    get,
    update,
    list: async (cursor) => decodePage(await table.list(ROLLOUTS, "", cursor)),
  };
}
