import type { Ref } from "../../../schemas/kinds/registry.ts";
import { DAY, HOUR } from "../clock.ts";
import { addToJournal, appliedAmong, everyOperation, hasSucceeded, submissionsByGeneration } from "../history.ts";
import type { Ports } from "../ports.ts";
import { isSubmission, type OperationRecord, type ResourceRecord } from "../records.ts";

/** Checks and backups are counted apart, so that a flapping repair does not push people's changes out. */
const KEPT = {
  submissions: { most: 100, age: 90 * DAY },
  others: { most: 20, age: 30 * DAY },
};
const KEPT_REVISIONS = 20;
/** An operation is stored before it is accepted, and someone may still be following one that has ended. */
const LEAST_AGE = HOUR;

/** Removes the operations that a name's history no longer keeps, and returns how many. */
export async function pruneHistory({ store, clock }: Ports, ref: Ref): Promise<number> {
  const operations = await everyOperation(store, ref);
  const surplus = surplusOf(operations, await store.resources.get(ref), clock.now());
  for (const { id } of surplus) await store.operations.update(id, () => undefined);
  await addToJournal(
    store,
    operations.filter((operation) => !surplus.includes(operation)),
  );
  return surplus.length;
}

function surplusOf(
  newestFirst: OperationRecord[],
  resource: ResourceRecord | undefined,
  now: number,
): OperationRecord[] {
  const needed = new Set(resource && neededBy(resource, newestFirst));
  const beyond = ({ most, age }: typeof KEPT.others, operations: OperationRecord[]): OperationRecord[] =>
    operations.filter(({ id, outcome, createdAt }, index) => {
      const keptFor = index < most ? age : LEAST_AGE;
      return !needed.has(id) && now - (outcome?.finishedAt ?? createdAt) > keptFor;
    });
  const submissions = newestFirst.filter(({ type }) => isSubmission(type));
  const others = newestFirst.filter(({ type }) => !isSubmission(type));
  return [...beyond(KEPT.submissions, submissions), ...beyond(KEPT.others, others)];
}

/**
 * The operations that never expire: the current ones, and those that show who submitted a kept revision and how it
 * ended.
 */
function neededBy(resource: ResourceRecord, operations: OperationRecord[]): (string | undefined)[] {
  const { active, queued, deferred, status } = resource;
  const generations = submissionsByGeneration(resource, operations);
  const applied = appliedAmong(generations, resource);
  const ofRevisions = [...generations]
    .filter(([generation], index) => index < KEPT_REVISIONS || generation === applied)
    .flatMap(([, tries]) => [tries[0], tries.at(-1), tries.find(hasSucceeded)]);
  return [active?.id, queued?.id, deferred?.id, status.operationId, ...ofRevisions.map((operation) => operation?.id)];
}
