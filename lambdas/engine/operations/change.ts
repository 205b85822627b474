import { actionsOf } from "../../../schemas/api/plan.ts";
import { withNewHealth } from "../health/conditions.ts";
import { awaitHealth } from "../health/wait.ts";
import type { ExecutionState } from "../loop/execution.ts";
import { observeAndPlan, type StepScope } from "../loop/observe.ts";
import { proceed, withMemoAndOutputs } from "../loop/proceed.ts";
import { retryOrFail } from "../loop/retry.ts";
import { findBlockers, waitFor } from "../loop/wait.ts";
import type { ResourceRecord } from "../records.ts";
import { decideAdoption, decideSubmission, mayProceed } from "../rules/decisions.ts";
import { enforceReview } from "../rules/review.ts";
import { propose } from "./proposal.ts";

/** An apply, a deletion or an orphaning: it runs whole, once it is approved and other resources are out of its way. */
export async function planChange(scope: StepScope, resource: ResourceRecord): Promise<ExecutionState> {
  const { ports, lease } = scope;
  const { type, desired } = lease.operation;
  const dependencies = await findBlockers(ports, lease.operation);
  // Wait before planning, because the dependencies that are being applied will change the plan.
  if (type === "apply" && dependencies.some(({ isClearing }) => isClearing))
    return waitFor(scope, resource, dependencies);

  const found = await observeAndPlan(scope, resource);
  if (found.presence === "unreadable") return retryOrFail(scope, found, resource);
  const { whole, plan, adopts, blockers, verdict, redacted, describe } = await propose(
    scope,
    resource,
    found,
    dependencies,
  );
  const decided = adopts ? decideAdoption(whole, verdict) : decideSubmission(whole, desired, verdict);
  if (mayProceed(decided) && blockers.length > 0) return waitFor(scope, resource, blockers);

  const { decision, reviewed } = enforceReview(decided, redacted, desired.fingerprint, resource.reviewed);
  if (mayProceed(decision)) {
    if (verdict.isGuarded && !lease.operation.hasPassedGuards) await lease.updateOperation({ hasPassedGuards: true });
    const progress = {
      adopted: adopts ? desired.revision : undefined,
      ...("run" in decision && { midChange: true, reviewed }),
    };
    // What is made anew starts with no history of health.
    const isNew =
      "run" in decision && (found.presence === "absent" || actionsOf(plan).some(({ replaces }) => replaces));
    const forgetting = (stored: ResourceRecord): ResourceRecord =>
      isNew && stored.status.conditions ? { ...stored, status: withNewHealth(stored.status, []) } : stored;
    await lease.updateResource((stored) => withMemoAndOutputs(forgetting(stored), plan, progress));
  }
  if (type !== "apply" || "run" in decision || !mayProceed(decision)) return proceed(scope, decision, describe);
  const health = await awaitHealth(scope, resource, found, decision.outcome);
  return "wait" in health ? health.wait : proceed(scope, health, describe);
}
