import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { MINUTE } from "../clock.ts";
import { readableResources } from "../listing.ts";
import { isPaused } from "../pause.ts";
import type { Ports } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import { stateOf } from "../state.ts";
import { Batcher } from "../sweep/batches.ts";
import { deleteIfExpired } from "../sweep/expiry.ts";
import { accept, noSuchResource } from "./accept.ts";

/**
 * Does now whatever is due, and returns the ID of the operation to follow: the one in progress, restarted if it was
 * abandoned; else the deletion of what has expired; else another try at a generation that has not converged; else a
 * check for drift.
 */
export async function requestCheck(ports: Ports, ref: Ref, requestedBy: string): Promise<string> {
  const stored = await ports.store.resources.get(ref);
  const deletion = stored && (await deleteIfExpired(ports, stored));
  if (deletion) return deletion.id;

  let inProgress: string | undefined;
  const operation = await accept(ports, ref, (resource) => {
    if (resource === undefined) return undefined;
    const latest = resource.queued ?? resource.active;
    inProgress = latest?.id;
    if (latest) return undefined;
    if (stateOf(resource).change === "waiting") return { resource, type: resource.desired.intent, requestedBy };
    if (resource.applied) return { resource, type: "check", requestedBy };
    inProgress = resource.status.operationId;
    return undefined;
  });
  return operation?.id ?? inProgress ?? (await recentRemoval(ports, ref));
}

/** After a withdrawn change the phase is unknown, so a check is started. During a pause the sweep sets it instead. */
export async function checkIfWithdrawn(ports: Ports, resource: ResourceRecord): Promise<void> {
  if (!stateOf(resource).isConverged || resource.status.phase !== "Pending" || (await isPaused(ports, resource)))
    return;
  await requestCheck(ports, resource, "schedule");
}

/** The deletion that the caller wants finished may have ended a moment ago. That is no error. */
async function recentRemoval({ store, clock }: Ports, ref: Ref): Promise<string> {
  const { items } = await store.operations.listFor(ref);
  const last = items.find(({ outcome }) => outcome !== undefined);
  if (last?.outcome && clock.now() - last.outcome.finishedAt < MINUTE) return last.id;
  throw noSuchResource(ref);
}

/** With the longest names and callers, this fills half of Step Functions' 256 KB payload. */
const BATCHES_PER_EXECUTION = 100;

/** Has the sweep check those of `refs` that are idle, now. It does not count as a tick of the schedule. */
export async function requestSweep(ports: Ports, refs: string[], requestedBy: string): Promise<void> {
  const wanted = new Set(refs);
  const batcher = new Batcher();
  for await (const resource of readableResources(ports)) {
    if (wanted.has(formatRef(resource)) && stateOf(resource).isCheckable) batcher.add(resource);
  }
  const batches = (await batcher.finish(ports)).map((batch) => ({ ...batch, requestedBy }));
  while (batches.length > 0) await ports.workflows.startSweep({ rest: batches.splice(0, BATCHES_PER_EXECUTION) });
}
