import { actionsOf } from "../../../schemas/api/plan.ts";
import { describe as describeAll, failing, healthOf, wasEverTrue, withHealth } from "../health/conditions.ts";
import { inspect } from "../health/inspect.ts";
import type { ExecutionState } from "../loop/execution.ts";
import { observeAndPlan, type StepScope } from "../loop/observe.ts";
import { conclude, storePlan, withMemoAndOutputs } from "../loop/proceed.ts";
import { retryOrFail } from "../loop/retry.ts";
import { findBlockers } from "../loop/wait.ts";
import type { ResourceRecord } from "../records.ts";
import { failed, previewOutcome, probeFailure } from "../rules/decisions.ts";
import { fingerprintOf } from "../rules/review.ts";
import { propose } from "./proposal.ts";

/** Says what a change would do, and writes nothing to the resource. */
export async function planPreview(scope: StepScope, stored: ResourceRecord | undefined): Promise<ExecutionState> {
  const { ports } = scope;
  const { operation } = scope.lease;
  const dependencies = await findBlockers(ports, operation);
  const found = await observeAndPlan(scope, stored);
  if (found.presence === "unreadable") return retryOrFail(scope, found);

  const { plan, verdict, redacted, describe } = await propose(scope, stored, found, dependencies);
  const hasNothingNew = stored !== undefined && withMemoAndOutputs(stored, plan) === stored;

  // Someone waits for a plan, so it does not knock where there has never been an answer.
  const hasHealth = plan.conditions !== undefined || healthOf(stored?.status).some(wasEverTrue);
  const looks = operation.isProbe || (hasHealth && operation.type === "apply" && actionsOf(plan).length === 0);
  const observed = stored && looks ? await inspect(scope, stored, found) : [];
  const troubles = describeAll(failing(observed)) || undefined;
  const judged = { ...plan, degraded: plan.degraded ?? troubles };
  const problem = operation.isProbe
    ? probeFailure(judged, found.presence, stored)
    : verdict.failure && failed(verdict.failure);
  const decided = problem ?? previewOutcome(judged, operation.desired, hasNothingNew ? stored : undefined);
  const outcome = withHealth(decided, observed, stored?.status, ports.clock.now());
  const fingerprint = outcome.failure ? undefined : fingerprintOf(await ports.store.serviceId(), operation, redacted);
  const shown = await describe();
  if (troubles) shown.warnings.push(`It is not healthy: ${troubles}`);
  return conclude(scope, { ...outcome, fingerprint }, { plan: await storePlan(scope, shown), steps: [] });
}
