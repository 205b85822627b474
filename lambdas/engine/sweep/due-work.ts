import { parseRef } from "../../../schemas/kinds/registry.ts";
import { dispatch } from "../dispatch.ts";
import { resumeIfWindowOpen } from "../guards/windows.ts";
import { isOver, isPaused } from "../pause.ts";
import type { Ports } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import { accept } from "../requests/accept.ts";
import { deleteBlockers } from "../rules/dependencies.ts";
import { awaitsWindow, stateOf } from "../state.ts";
import { announceExpiry, deleteIfExpired } from "./expiry.ts";

/** Does what a resource's record alone shows to be due. For one at rest without relations, that is no call. */
export async function startDueWork(ports: Ports, resource: ResourceRecord): Promise<void> {
  await ports.store.resources.reindex(resource);
  await forgetEndedPause(ports, resource);
  await dispatch(ports, resource);
  await announceExpiry(ports, resource);
  await deleteIfExpired(ports, resource);
  await retryIfDue(ports, resource);
  await resumeIfWindowOpen(ports, resource);
  await resumeIfUnblocked(ports, resource);
}

async function forgetEndedPause({ store, clock }: Ports, seen: ResourceRecord): Promise<void> {
  const hasEnded = ({ pause }: ResourceRecord): boolean => pause !== undefined && isOver(pause, clock.now());
  if (!hasEnded(seen)) return;
  await store.resources.update(seen, (current) =>
    current && hasEnded(current) ? { ...current, pause: undefined } : current,
  );
}

/** The new operation has the authority of the submission, approval included. */
async function retryIfDue(ports: Ports, seen: ResourceRecord): Promise<void> {
  const isDue = (resource: ResourceRecord): boolean =>
    stateOf(resource).isIdle &&
    stateOf(resource).change === "waiting" &&
    (resource.setbacks?.change?.retryAt ?? Number.POSITIVE_INFINITY) <= ports.clock.now();
  if (!isDue(seen) || (await isPaused(ports, seen))) return;
  await accept(ports, seen, (resource) =>
    resource && isDue(resource) ? { resource, type: resource.desired.intent, requestedBy: "schedule" } : undefined,
  );
}

/** Tries a change again that gave up waiting for other resources, once they are out of its way. */
export async function resumeIfUnblocked(ports: Ports, seen: ResourceRecord): Promise<void> {
  const isBlocked = (resource: ResourceRecord): boolean =>
    resource.status.blockedBy !== undefined &&
    resource.status.generation === resource.generation &&
    stateOf(resource).isIdle;
  if (!isBlocked(seen) || !(await areBlockersGone(ports, seen))) return;
  await accept(ports, seen, (resource) =>
    resource && isBlocked(resource) ? { resource, type: resource.desired.intent, requestedBy: "schedule" } : undefined,
  );
}

async function areBlockersGone(ports: Ports, blocked: ResourceRecord): Promise<boolean> {
  const { desired, status } = blocked;
  // It waited with others for their window. Whatever has become of them, it has to look again.
  if (awaitsWindow(blocked)) return !(await ports.store.resources.getAll(status.blockedBy ?? [])).some(awaitsWindow);
  if (desired.intent !== "apply") return (await deleteBlockers(ports.store, blocked, desired)).length === 0;
  const refs = (status.blockedBy ?? []).map(parseRef);
  const others = await Promise.all(refs.map((ref) => ref && ports.store.resources.get(ref)));
  return (
    others.every((other) => other && stateOf(other).isInPlace) && (await hasDependencyChanged(ports, blocked, others))
  );
}

/**
 * A retry helps only if a blocker has finished an operation since this one was created. Finish times are compared,
 * because a pause can reorder operations.
 */
async function hasDependencyChanged(
  { store }: Ports,
  blocked: ResourceRecord,
  others: (ResourceRecord | undefined)[],
): Promise<boolean> {
  const ids = [blocked, ...others].map((resource) => resource?.status.operationId);
  const [own, ...theirs] = await Promise.all(ids.map((id) => (id ? store.operations.get(id) : undefined)));
  return theirs.some((operation) => (operation?.outcome?.finishedAt ?? 0) > (own?.createdAt ?? 0));
}
