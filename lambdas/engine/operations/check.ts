import { withHealth } from "../health/conditions.ts";
import { inspect } from "../health/inspect.ts";
import type { ExecutionState } from "../loop/execution.ts";
import { observeAndPlan, type StepScope } from "../loop/observe.ts";
import { planForDisplay, proceed, withMemoAndOutputs } from "../loop/proceed.ts";
import { retryOrFail } from "../loop/retry.ts";
import type { ResourceRecord } from "../records.ts";
import { decideCheck, mayProceed } from "../rules/decisions.ts";

/** Compares the resource with the spec that was last applied, and runs what may run unattended. */
export async function planCheck(scope: StepScope, resource: ResourceRecord): Promise<ExecutionState> {
  const { ports, lease } = scope;
  const found = await observeAndPlan(scope, resource);
  if (found.presence === "unreadable") return retryOrFail(scope, found, resource);

  const { plan, presence } = found;
  const decision = decideCheck(plan, presence, resource, lease.operation.upkeepOnly ? "upkeep" : "all");
  // During an unfinished change this plan is from the older spec, whose memo must not replace the newer one.
  if (mayProceed(decision) && !resource.midChange)
    await lease.updateResource((stored) => withMemoAndOutputs(stored, plan));
  if ("run" in decision) return proceed(scope, decision, () => planForDisplay({ ...plan, stages: decision.run }));
  const observed = await inspect(scope, resource, found);
  const outcome = withHealth(decision.outcome, observed, resource.status, ports.clock.now());
  return proceed(scope, { outcome }, () => planForDisplay(plan));
}
