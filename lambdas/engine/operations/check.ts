import type { ExecutionState } from "../loop/execution.ts";
import { observeAndPlan, type StepScope } from "../loop/observe.ts";
import { planForDisplay, proceed, withMemoAndOutputs } from "../loop/proceed.ts";
import { retryOrFail } from "../loop/retry.ts";
import type { ResourceRecord } from "../records.ts";
import { decideCheck, mayProceed } from "../rules/decisions.ts";

/** Compares the resource with the spec that was last applied, and runs what may run unattended. */
export async function planCheck(scope: StepScope, resource: ResourceRecord): Promise<ExecutionState> {
  const { lease } = scope;
  const found = await observeAndPlan(scope, resource);
  if (found.presence === "unreadable") return retryOrFail(scope, found, resource);

  const { plan, presence } = found;
  const decision = decideCheck(plan, presence, resource, lease.operation.upkeepOnly ? "upkeep" : "all");
  // During an unfinished change this plan is from the older spec, whose memo must not replace the newer one.
  if (mayProceed(decision) && !resource.midChange)
    await lease.updateResource((stored) => withMemoAndOutputs(stored, plan));
  return proceed(scope, decision, () => planForDisplay("run" in decision ? { ...plan, stages: decision.run } : plan));
}
