import type { Store } from "../ports.ts";
import type { RolloutRecord } from "../rollouts/records.ts";
import { recordsIn, unlessDamaged } from "./records.ts";
import type { Table } from "./table.ts";

const ROLLOUTS = "rollouts";
const RETENTION_SECONDS = 30 * 24 * 3600;

export function rolloutsIn(table: Table, documents: Store["documents"]): Store["rollouts"] {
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
