import type { ExecutionState } from "../loop/execution.ts";
import { observeAndPlan, type StepScope } from "../loop/observe.ts";
import { conclude, storePlan, withMemoAndOutputs } from "../loop/proceed.ts";
import { retryOrFail } from "../loop/retry.ts";
import { findBlockers } from "../loop/wait.ts";
import type { ResourceRecord } from "../records.ts";
import { previewOutcome, probeFailure } from "../rules/decisions.ts";
import { fingerprintOf } from "../rules/review.ts";
import { propose } from "./proposal.ts";

/** Says what a change would do, and writes nothing to the resource. */
export async function planPreview(scope: StepScope, stored: ResourceRecord | undefined): Promise<ExecutionState> {
  const { ports } = scope;
  const { operation } = scope.lease;
  const dependencies = await findBlockers(ports, operation);
  const found = await observeAndPlan(scope, stored);
  if (found.presence === "unreadable") return retryOrFail(scope, found);

  const { plan, redacted, describe } = propose(scope, stored, found, dependencies);
  const hasNothingNew = stored !== undefined && withMemoAndOutputs(stored, plan) === stored;
  const problem = operation.isProbe ? probeFailure(plan, found.presence, stored) : undefined;
  const outcome = problem ?? previewOutcome(plan, operation.desired, hasNothingNew ? stored : undefined);
  const fingerprint = outcome.failure ? undefined : fingerprintOf(await ports.store.serviceId(), operation, redacted);
  return conclude(scope, { ...outcome, fingerprint }, { plan: await storePlan(scope, await describe()), steps: [] });
}
