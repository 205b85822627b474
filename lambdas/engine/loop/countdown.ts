import { secondsIn } from "../../../schemas/values/duration.ts";
import { SECOND } from "../clock.ts";
import { type ActResult, DONE, type PlannedAction, type ProviderPlan } from "../provider.ts";
import type { OperationRecord, ResourceRecord } from "../records.ts";
import type { OperationLease } from "./lease.ts";

/**
 * A new `policy.ttl` is a deletion with a delay, so it is a destructive action of the apply that brings it. It comes
 * first: what a failed apply leaves behind should expire too.
 */
export function withCountdown(
  plan: ProviderPlan,
  { type, desired }: OperationRecord,
  stored: ResourceRecord | undefined,
): ProviderPlan {
  const [from, ttl] = [stored?.expiry?.ttl, desired.policy.ttl];
  if (type !== "apply" || from === ttl) return plan;
  const action: PlannedAction = {
    key: `expire:${ttl ?? "never"}`,
    summary: ttl
      ? `Delete it, with all that it holds, ${ttl} from now`
      : "Keep it, and stop the countdown to its deletion",
    risk: ttl ? "destructive" : "safe",
    changes: [{ field: "policy.ttl", from, to: ttl }],
    countdown: { ttl },
    input: undefined,
    timeoutSeconds: 0,
  };
  return { ...plan, stages: [{ actions: [action] }, ...plan.stages] };
}

export async function setCountdown(
  lease: OperationLease,
  { ttl }: { ttl: string | undefined },
  now: number,
): Promise<ActResult> {
  const { desired, requestedBy } = lease.operation;
  const approvedBy = desired.approval?.by ?? requestedBy;
  const expiry = ttl === undefined ? undefined : { ttl, at: now + secondsIn(ttl) * SECOND, approvedBy };
  await lease.updateResource((stored) => (stored.expiry?.ttl === ttl ? stored : { ...stored, expiry }));
  return DONE;
}
