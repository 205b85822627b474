import type { ApprovalRequest } from "../../../schemas/api/bodies.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { ConflictError } from "../errors.ts";
import type { Ports } from "../ports.ts";
import type { OperationRecord } from "../records.ts";
import { stateOf } from "../state.ts";
import { accept, existing } from "./accept.ts";

/**
 * Queues the stored generation again, with authority for the named actions. It may come before the plan has been made:
 * it then covers those actions if they appear, and nothing else.
 */
export function approve(ports: Ports, ref: Ref, request: ApprovalRequest, approver: string): Promise<OperationRecord> {
  return accept(ports, ref, (current) => {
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
    const { desired } = stored;
    const approval = { actions: request.actions, by: approver };
    return { resource: { ...stored, desired: { ...desired, approval } }, type: desired.intent, requestedBy: approver };
  });
}
