import { formatRef } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { desiredOf } from "../desired.ts";
import { dispatch } from "../dispatch.ts";
import { announce, hasStatusChanged } from "../events.ts";
import { wakeNotifier } from "../notifications/wake.ts";
import type { Ports } from "../ports.ts";
import { type Desired, isSubmission, type Status } from "../records.ts";
import { checkIfWithdrawn } from "../requests/check.ts";
import { cancelled } from "../rules/decisions.ts";
import { withHoldsSettled } from "../scaling/holds.ts";
import { vaultName } from "../secrets.ts";
import { stateOf } from "../state.ts";
import { announceExpiry } from "../sweep/expiry.ts";
import { checkDependents, removeContents } from "./dependents.ts";
import { type OperationLease, withLeaseVoided } from "./lease.ts";
import { afterCancellation, afterOutcome, afterRemoval } from "./transitions.ts";
import { wakeWaiters } from "./waiters.ts";

/** Puts the outcome on the resource, gives up the lease, and starts whatever is queued. */
export async function finish(ports: Ports, lease: OperationLease): Promise<void> {
  const { operation } = lease;
  const { outcome } = operation;
  if (operation.preview) return;

  const isRemoval = outcome?.state === "Succeeded" && (operation.type === "delete" || operation.type === "orphan");
  if (isRemoval) {
    await ports.vault.delete(vaultName.kubeconfig((await lease.renew()).uid));
    await removeContents(ports, operation);
  }

  const fallback = outcome && outcome.state !== "Succeeded" ? await lastApplied(ports, lease) : undefined;

  let before: Status | undefined;
  const resource = await lease.release(async (held) => {
    const stored = await withHoldsSettled(ports.store, held, operation);
    before = stored.status;
    if (outcome === undefined) return withLeaseVoided(stored);
    if (isRemoval) return afterRemoval(stored, outcome.finishedAt);
    // An operation that failed while it was being cancelled counts as cancelled, so that it is not retried.
    const cancel = outcome.state === "Succeeded" ? undefined : stored.active?.cancel;
    const ending = cancel && { ...cancelled(cancel.by), finishedAt: outcome.finishedAt };
    if (ending) return afterCancellation(stored, operation, ending, fallback);
    return afterOutcome(stored, operation, outcome);
  });
  if (outcome) {
    const fields = { resource: formatRef(operation.resource), operationId: operation.id, type: operation.type };
    ports.log.info("Operation finished", { ...fields, state: outcome.state, code: outcome.failure?.code });
    if (outcome.state === "Succeeded" || outcome.state === "Failed")
      ports.telemetry?.count(`Operations${outcome.state}`);
  }
  if (isSubmission(operation.type)) await wakeWaiters(ports, operation.resource);
  if (operation.type !== "check" || !resource || hasStatusChanged(resource.status, before))
    await wakeNotifier(ports, { routesChanged: operation.resource.kind === "Settings" });
  if (resource === undefined) return;
  await dispatch(ports, resource);
  await checkIfWithdrawn(ports, resource);
  if (outcome?.state === "Succeeded" && operation.steps.length > 0) await checkDependents(ports, resource);

  // No event for a check that changed nothing, or for a wait whose approval is already queued.
  const shouldAnnounce =
    operation.type === "check" || outcome?.state === "Cancelled"
      ? hasStatusChanged(resource.status, before)
      : !(outcome?.awaiting && stateOf(resource).isChanging);
  if (shouldAnnounce && resource.status.operationId === operation.id) await announce(ports, resource);
  // An embedded service may have no sweep to do this.
  if (operation.type === "check") await announceExpiry(ports, resource);
}

async function lastApplied({ store }: Ports, { operation }: OperationLease): Promise<Desired | undefined> {
  const { active, applied } = (await store.resources.get(operation.resource)) ?? {};
  if (!active?.cancel || applied === undefined) return undefined;
  return { ...desiredOf(await store.documents.get<Resource>(applied.revision), applied.revision), set: applied.set };
}
