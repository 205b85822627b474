import pLimit from "p-limit";
import type { Page } from "../../../schemas/api/bodies.ts";
import type { AccessEvent, HistoryItem } from "../../../schemas/api/history.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import type { Selector } from "../../../schemas/values/selector.ts";
import { iso, SECOND } from "../clock.ts";
import { addToJournal, everyOperation } from "../history.ts";
import { readPauses } from "../pause.ts";
import type { Ports } from "../ports.ts";
import { ACCESS_RETENTION, type JournalEntry } from "../store/journal.ts";
import { unlessDamaged } from "../store/records.ts";
import { summarizeHistory } from "./views.ts";

const READS_AT_ONCE = 16;
/** Of API Gateway's 29 seconds. */
const MIGRATION_BUDGET = 10 * SECOND;

export interface HistoryFilter {
  since?: number | undefined;
  selector?: Selector | undefined;
  /** Leaves operations out. */
  onlyAccess?: boolean | undefined;
}

/** Newest first. It reads the entries of the time that is asked for, and only the operations that it gives. */
export async function listHistory(
  ports: Ports,
  { since = 0, selector, onlyAccess }: HistoryFilter,
  cursor: string | undefined,
  cluster?: Ref,
): Promise<Page<HistoryItem>> {
  const { store, clock } = ports;
  const page = await store.journal.list(cluster, cursor);
  const recent = page.items.filter(({ at }) => at >= since);
  const entries = recent.filter(({ labels }) => selector?.matches(labels) ?? true);
  // DynamoDB removes what has expired only in its own time.
  const access = entries.filter(({ at }) => at > clock.now() - ACCESS_RETENTION).flatMap(viewAccess);
  const operations = onlyAccess
    ? []
    : await viewOperations(
        ports,
        entries.filter((entry) => !entry.access),
      );
  return { items: [...access, ...operations], next: recent.length < page.items.length ? undefined : page.next };
}

async function viewOperations(ports: Ports, entries: JournalEntry[]): Promise<HistoryItem[]> {
  const { store, clock } = ports;
  const refs = [...new Set(entries.map(({ resource }) => formatRef(resource)))];
  // The resources come first: an operation that finished in between would otherwise pass for superseded.
  const resources = await store.resources.getAll(refs, () => undefined);
  const operations = await pLimit(READS_AT_ONCE).map(entries, ({ id }) =>
    store.operations.get(id).catch(unlessDamaged),
  );
  const pauses = await readPauses(ports);
  return refs.flatMap((ref) => {
    const own = operations.flatMap((operation) =>
      operation && formatRef(operation.resource) === ref ? operation : [],
    );
    return summarizeHistory(
      own,
      resources.find((resource) => formatRef(resource) === ref),
      pauses,
      clock.now(),
    );
  });
}

function viewAccess({ id, at, resource, access }: JournalEntry): AccessEvent[] {
  if (access === undefined) return [];
  const { type, person, role, namespace, via, backup } = access;
  const scope = namespace ? `${role} in ${namespace}` : role;
  const message = {
    credential: via === "vendor" ? "Got the provider's admin credential" : `Got a token for ${scope}`,
    "break-glass": backup ? `Downloaded the backup ${backup}` : "Read the stored admin credential",
    revocation: `Revoked the token of ${person} for ${scope}`,
  }[type];
  return [{ id, resource, createdAt: iso(at), message, ...access }];
}

/**
 * Adds the operations of a table from before the journal, and says whether that is complete. It can be cut off, and goes
 * on where it was. The API may not scan the table, so those of deleted resources are left to garbage collection.
 */
export async function completeJournal({ store, clock }: Ports): Promise<boolean> {
  const progress = store.recordsNamed<{ cursor?: string | undefined; isDone?: boolean }>("migrations");
  const deadline = clock.now() + MIGRATION_BUDGET;
  let { cursor, isDone = false } = (await progress.get("journal")) ?? {};
  while (!isDone) {
    const { items, next } = await store.resources.list({ cursor, onUnreadable: () => undefined });
    const reached = await pLimit(READS_AT_ONCE).map(items, async (resource) => {
      if (clock.now() > deadline) return false;
      await addToJournal(store, (await everyOperation(store, resource).catch(unlessDamaged)) ?? []);
      return true;
    });
    if (reached.includes(false)) return false;
    [cursor, isDone] = [next, next === undefined];
    await progress.update("journal", (stored) => (stored?.isDone ? stored : { cursor, isDone }));
  }
  return true;
}
