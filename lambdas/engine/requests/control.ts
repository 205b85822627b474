import type { ApprovalRequest } from "../../../schemas/api/bodies.ts";
import type { CancelRequest, PauseRequest } from "../../../schemas/api/control.ts";
import type { Reason } from "../../../schemas/api/reason.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { secondsIn } from "../../../schemas/values/duration.ts";
import { SECOND } from "../clock.ts";
import { dispatch } from "../dispatch.ts";
import { ConflictError } from "../errors.ts";
import { requireSecondPerson } from "../guards/approvals.ts";
import { readableResources } from "../listing.ts";
import type { Ports } from "../ports.ts";
import type { OperationRecord, Pause, ResourceRecord } from "../records.ts";
import { launchRollouts } from "../rollouts/launch.ts";
import { stateOf } from "../state.ts";
import { accept, existing } from "./accept.ts";
import { checkIfWithdrawn } from "./check.ts";

/**
 * Queues the stored generation again, with authority for the named actions. It may come before the plan has been made:
 * it then covers those actions if they appear, and nothing else.
 */
export function approve(
  ports: Ports,
  ref: Ref,
  request: ApprovalRequest,
  approver: string,
  reason?: Reason,
): Promise<OperationRecord> {
  return accept(ports, ref, async (current) => {
    const stored = existing(current, ref);
    if (stored.uid !== request.uid || stored.generation !== request.generation) {
      throw new ConflictError("ApprovalOutdated", `${formatRef(ref)} has changed since that plan was made.`, {
        remedy: `Look at the present plan with: slipway approve ${formatRef(ref)}`,
      });
    }
    // Otherwise an approver could start destructive work, against drift, that nobody has submitted.
    const { change } = stateOf(stored);
    if (change !== "underWay" && change !== "waiting") {
      throw new ConflictError("NothingToApprove", `${formatRef(ref)} has no change that waits for approval.`, {
        remedy: "Submit the change first, with slipway apply or slipway delete.",
      });
    }
    const { desired, status } = stored;
    // An approval that comes before the plan is judged when that is made.
    const awaiting = status.generation === stored.generation ? status.awaiting : undefined;
    await requireSecondPerson(ports, awaiting ?? [], approver, desired.submittedBy);
    const approval = { actions: request.actions, by: approver };
    return {
      resource: { ...stored, desired: { ...desired, approval } },
      type: desired.intent,
      requestedBy: approver,
      reason,
    };
  });
}

/**
 * Marks what is running and queued, and returns the ID of the last operation that will end as cancelled. A change that
 * waits for approval or another try gets an operation for that, so that its history shows who called it off.
 */
export async function cancel(ports: Ports, ref: Ref, request: CancelRequest, by: string): Promise<string> {
  const mark = { by, now: request.now ?? false };
  const cancellable = (current: ResourceRecord | undefined): ResourceRecord => {
    const resource = existing(current, ref);
    const newest = (resource.queued ?? resource.active)?.id ?? resource.status.operationId;
    const { change, isIdle } = stateOf(resource);
    const isOver = isIdle && change !== "waiting";
    if (!isOver && (request.operationId ?? newest) === newest) return resource;
    const message = isOver
      ? `${formatRef(ref)} has nothing to cancel.`
      : `${formatRef(ref)} has gone on to other work.`;
    throw new ConflictError("NothingToCancel", message, {
      remedy: `See where it stands with: slipway describe ${formatRef(ref)}`,
    });
  };

  const withMarks = (resource: ResourceRecord): ResourceRecord => {
    const { active, queued, deferred } = resource;
    return {
      ...resource,
      active: active && { ...active, cancel: mark },
      queued: queued && { ...queued, cancel: mark },
      deferred: deferred && { ...deferred, cancel: mark },
    };
  };

  for (;;) {
    const marked = await ports.store.resources.update(ref, (current) => {
      const resource = cancellable(current);
      if (stateOf(resource).change === "waiting") return resource;
      return withMarks(stateOf(resource).isChanging ? withoutApproval(resource) : resource);
    });
    const last = marked?.queued ?? marked?.active;
    if (marked && last && stateOf(marked).change !== "waiting") {
      await dispatch(ports, marked);
      return last.id;
    }
    const operation = await accept(ports, ref, (current) => {
      const resource = cancellable(current);
      if (stateOf(resource).change !== "waiting") return undefined;
      const { intent } = resource.desired;
      return { resource: withMarks(withoutApproval(resource)), type: intent, requestedBy: by, cancel: mark };
    });
    // Without one, work has arrived between the two reads.
    if (operation) return operation.id;
  }
}

/** The approval goes at once. Otherwise the same request, sent again before the operation ends, would inherit it. */
function withoutApproval(resource: ResourceRecord): ResourceRecord {
  return { ...resource, desired: { ...resource.desired, approval: undefined } };
}

/** Without `ref`, pauses the whole service. A second pause replaces one that a person has asked for. */
export async function pause(ports: Ports, ref: Ref | undefined, request: PauseRequest, by: string): Promise<void> {
  const since = ports.clock.now();
  await setPause(ports, ref, { by, since, until: request.for ? since + secondsIn(request.for) * SECOND : undefined });
  ports.log.info("Paused", { resource: ref ? formatRef(ref) : "all", caller: by, for: request.for });
}

export async function resume(ports: Ports, ref: Ref | undefined, by: string): Promise<void> {
  await setPause(ports, ref, undefined);
  ports.log.info("Resumed", { resource: ref ? formatRef(ref) : "all", caller: by });
  // Read after the write, so that a run which stops just now is either seen here or sees the pause gone.
  const resources = ref ? [await ports.store.resources.get(ref)] : readableResources(ports);
  for await (const resource of resources) {
    if (resource === undefined) continue;
    await dispatch(ports, resource);
    await checkIfWithdrawn(ports, resource);
  }
  await launchRollouts(ports);
}

function setPause({ store }: Ports, ref: Ref | undefined, value: Pause | undefined): Promise<unknown> {
  // A pause on restored or copied data keeps its warning, and gets no end, until someone resumes.
  if (ref === undefined) return store.pause.update("service", (old) => (value && old?.reason ? old : value));
  return store.resources.update(ref, (current) => ({ ...existing(current, ref), pause: value }));
}
