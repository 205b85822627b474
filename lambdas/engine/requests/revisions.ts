import type { Revision } from "../../../schemas/api/revisions.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { iso } from "../clock.ts";
import { NotFoundError } from "../errors.ts";
import { appliedAmong, everyOperation, hasSucceeded, submissionsByGeneration } from "../history.ts";
import { readPauses } from "../pause.ts";
import type { Ports } from "../ports.ts";
import type { OperationRecord, ResourceRecord } from "../records.ts";
import { existing } from "./accept.ts";
import { shownResource } from "./masking.ts";
import { summarizeOperation } from "./views.ts";

/** Newest first. A revision lasts as long as any of its operations. */
export async function listRevisions(ports: Ports, ref: Ref): Promise<Revision[]> {
  const { resource, generations } = await readGenerations(ports, ref);
  const pauses = await readPauses(ports);
  const applied = appliedAmong(generations, resource);
  return [...generations].flatMap(([number, tries]) => {
    const [first, last] = [tries[0], tries.at(-1)];
    if (first === undefined || last === undefined) return [];
    return {
      number,
      digest: last.desired.revision,
      submittedBy: first.requestedBy,
      submittedAt: iso(first.createdAt),
      reason: first.reason,
      approvedBy: tries.findLast(({ desired }) => desired.approval)?.desired.approval?.by,
      hasSucceeded: tries.some(hasSucceeded),
      isApplied: number === applied,
      operation: summarizeOperation(last, resource, pauses, ports.clock.now()),
    };
  });
}

export async function readRevision(ports: Ports, ref: Ref, number: number): Promise<Resource> {
  const [operation] = (await readGenerations(ports, ref)).generations.get(number) ?? [];
  if (operation) return shownResource(ports, operation.desired.revision);
  throw new NotFoundError(
    `${formatRef(ref)} has no revision ${number}.`,
    `See those that are kept with: slipway history ${formatRef(ref)} --revisions`,
  );
}

async function readGenerations(
  { store }: Ports,
  ref: Ref,
): Promise<{ resource: ResourceRecord; generations: Map<number, OperationRecord[]> }> {
  const resource = existing(await store.resources.get(ref), ref);
  // The index may lag, and a rollback that missed the newest change would go back one too far.
  const ids = [resource.queued?.id, resource.active?.id, resource.status.operationId];
  const newest = await Promise.all(ids.map((id) => id && store.operations.get(id)));
  const byId = new Map((await everyOperation(store, ref)).map((operation) => [operation.id, operation]));
  for (const operation of newest) if (operation) byId.set(operation.id, operation);
  const newestFirst = [...byId.values()].sort((a, b) => (a.id < b.id ? 1 : -1));
  return { resource, generations: submissionsByGeneration(resource, newestFirst) };
}
