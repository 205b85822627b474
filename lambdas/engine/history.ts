import type { Ref } from "../../schemas/kinds/registry.ts";
import { readAll } from "./listing.ts";
import type { Store } from "./ports.ts";
import { isSubmission, type OperationRecord, type ResourceRecord } from "./records.ts";

/** Newest first, including those of earlier resources of that name. */
export function everyOperation(store: Store, ref: Ref): Promise<OperationRecord[]> {
  return readAll((cursor) => store.operations.listFor(ref, cursor));
}

/** Gives an entry in the fleet's history to those that an earlier release has stored. */
export async function addToJournal(store: Store, operations: OperationRecord[]): Promise<void> {
  for (const { id, isInJournal } of operations) if (!isInJournal) await store.operations.update(id, (stored) => stored);
}

/**
 * The operations that tried to apply each of a resource's generations, oldest first. The newest generation comes first.
 */
export function submissionsByGeneration(
  resource: ResourceRecord,
  newestFirst: OperationRecord[],
): Map<number, OperationRecord[]> {
  const groups = new Map<number, OperationRecord[]>();
  for (const operation of newestFirst) {
    const { generation } = operation.resource;
    if (!isSubmission(operation.type) || !belongsTo(resource, operation) || generation > resource.generation) continue;
    groups.set(generation, [operation, ...(groups.get(generation) ?? [])]);
  }
  const ordered = [...groups].sort(([a], [b]) => b - a);
  return new Map(ordered.map(([generation, tries]) => [generation, withoutUnaccepted(tries)]));
}

/** An apply that was accepted during a deletion names the old resource, but makes the new one. */
function belongsTo({ uid, createdAt, active, queued }: ResourceRecord, operation: OperationRecord): boolean {
  const { id, type, resource, outcome } = operation;
  const ranSince = id === active?.id || id === queued?.id || (outcome?.finishedAt ?? 0) > createdAt;
  return resource.uid === uid || (type === "apply" && ranSince);
}

export function hasSucceeded({ outcome }: OperationRecord): boolean {
  return outcome?.state === "Succeeded";
}

/**
 * The generation under which the applied spec was submitted. `applied.generation` is higher after a cancelled change.
 */
export function appliedAmong(
  generations: Map<number, OperationRecord[]>,
  { applied }: ResourceRecord,
): number | undefined {
  const isApplied = (each: OperationRecord): boolean =>
    hasSucceeded(each) && each.desired.revision === applied?.revision;
  return [...generations].find(([, tries]) => tries.some(isApplied))?.[0];
}

/** A request that crashed before acceptance leaves an operation with a generation that another spec then gets. */
function withoutUnaccepted(tries: OperationRecord[]): OperationRecord[] {
  const accepted = tries.find(({ run, outcome }) => run ?? outcome) ?? tries.at(-1);
  return tries.filter(({ desired }) => desired.revision === accepted?.desired.revision);
}
