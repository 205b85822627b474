import type { CancelRequest } from "../../../schemas/api/control.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { dispatch } from "../dispatch.ts";
import { ConflictError } from "../errors.ts";
import type { Ports } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import { stateOf } from "../state.ts";
import { accept, existing } from "./accept.ts";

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
    const { active, queued } = resource;
    return {
      ...resource,
      active: active && { ...active, cancel: mark },
      queued: queued && { ...queued, cancel: mark },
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
