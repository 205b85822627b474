import type { Page } from "../../../schemas/api/bodies.ts";
import type { AccessEvent } from "../../../schemas/api/history.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { DAY, SECOND } from "../clock.ts";
import type { Records, Store } from "../ports.ts";
import type { OperationRecord } from "../records.ts";
import { recordsIn, unlessDamaged } from "./records.ts";
import type { Table } from "./table.ts";

// The whole fleet's operations and access, in order of time.

export const ACCESS_RETENTION = 90 * DAY;
const FLEET = "journal";

export interface JournalEntry {
  /** An operation's, or one that sorts as those do. */
  id: string;
  at: number;
  resource: Ref;
  /** The resource's, at that time. */
  labels: Record<string, string>;
  /** Without it, the entry points to the operation with that ID. */
  access?:
    | Pick<AccessEvent, "type" | "requestedBy" | "person" | "role" | "namespace" | "via" | "username" | "backup">
    | undefined;
}

export interface Journal {
  addAccess(entry: JournalEntry): Promise<void>;
  /** Newest first: all that the fleet has, or the access to one cluster. */
  list(cluster: Ref | undefined, cursor: string | undefined): Promise<Page<JournalEntry>>;
}

/** A table lists in ascending order, so each digit of the time and the random part is turned round. */
function newestFirst(id: string): string {
  return id.replace(/^\w+-/, "").replace(/[0-9a-z]/g, (digit) => (35 - Number.parseInt(digit, 36)).toString(36));
}

const partitionOf = (cluster: Ref | undefined): string => (cluster ? `${FLEET}/${formatRef(cluster)}` : FLEET);

export function journalIn(table: Table, documents: Store["documents"], operations: Records<string, OperationRecord>) {
  const entries = recordsIn<{ id: string; cluster?: Ref | undefined }, JournalEntry>(table, documents, {
    keyOf: ({ id, cluster }) => ({ pk: partitionOf(cluster), sk: newestFirst(id) }),
    attributesOf: ({ access, at }) => ({ ttl: access && Math.floor((at + ACCESS_RETENTION) / SECOND) }),
  });

  const journal: Journal = {
    async addAccess(entry) {
      await Promise.all(
        [undefined, entry.resource].map((cluster) => entries.update({ id: entry.id, cluster }, () => entry)),
      );
    },
    async list(cluster, cursor) {
      const { items, next } = await table.list(partitionOf(cluster), "", cursor);
      const decoded = await Promise.all(items.map((item) => entries.decode(item).catch(unlessDamaged)));
      return { items: decoded.filter((entry) => entry !== undefined), next };
    },
  };

  /** An operation gets its entry before it is stored. Any write gives one to an operation that lacks it. */
  const updateOperation: typeof operations.update = (id, transition) =>
    operations.update(id, async (current) => {
      const next = await transition(current);
      if (next === undefined && current?.isInJournal) await entries.update({ id }, () => undefined);
      if (next === undefined || next.preview || next.isInJournal) return next;
      const { kind, name } = next.resource;
      await entries.update({ id }, () => ({
        id,
        at: next.createdAt,
        resource: { kind, name },
        labels: next.desired.labels,
      }));
      return { ...next, isInJournal: true };
    });

  return { journal, updateOperation };
}
