import { actionsOf } from "../../../schemas/api/plan.ts";
import { refusalOfScaling } from "../guards/scaling.ts";
import type { ExecutionState } from "../loop/execution.ts";
import { observeAndPlan, type StepScope } from "../loop/observe.ts";
import { conclude, planForDisplay, proceed } from "../loop/proceed.ts";
import { retryOrFail } from "../loop/retry.ts";
import { finishedSteps } from "../loop/step-log.ts";
import type { ResourceRecord } from "../records.ts";
import { failed, refusal } from "../rules/decisions.ts";

/** A provider's task that changes no spec and no status. It has succeeded once its plan is empty. */
export async function planTask(scope: StepScope, stored: ResourceRecord | undefined): Promise<ExecutionState> {
  const { desired, preview, steps } = scope.lease.operation;
  const found = await observeAndPlan(scope, stored);
  if (found.presence === "unreadable") return retryOrFail(scope, found, preview ? undefined : stored);

  const { plan } = found;
  const refused = refusal(plan, desired) ?? (await refusalOfScaling(scope.ports, scope.lease.operation, stored, plan));
  if (!refused && actionsOf(plan).length > 0) return proceed(scope, { run: plan.stages }, () => planForDisplay(plan));
  if (!refused && scope.session.task?.refreshesOutputs)
    await scope.lease.updateResource((resource) => ({ ...resource, outputs: plan.outputs }));
  const done = { state: "Succeeded", message: scope.session.task?.done ?? "Done" } as const;
  return conclude(scope, refused ? failed(refused) : done, { steps: finishedSteps(steps) });
}
