import { type Action, actionsOf, type Plan } from "../../../schemas/api/plan.ts";
import type { Failure } from "../../../schemas/api/problem.ts";
import { SECOND } from "../clock.ts";
import { canonicalJson } from "../ids.ts";
import type { PlannedAction, ProviderPlan, Stage } from "../provider.ts";
import type { OperationRecord, ResourceRecord, StepRecord } from "../records.ts";
import { actionForDisplay, type Decision, failed, type Outcome } from "../rules/decisions.ts";
import { advance, type ExecutionState } from "./execution.ts";
import type { StepScope } from "./observe.ts";
import { finishedSteps } from "./step-log.ts";

// What follows a plan, for every kind of operation: its stages are run, or the operation ends.

/** A provider may show the old state for a while after it has accepted a change. */
const SETTLING_SECONDS = 60;
const SETTLING_POLL_SECONDS = 5;
/** Stops a provider whose plans never repeat and never end. */
const MOST_ROUNDS = 50;
/** Replacing a machine takes several. */
const ROUNDS_PER_HOST = 4;

/** `describe` is called only if the operation has no plan to show yet, or has to show what awaits approval. */
export async function proceed(
  scope: StepScope,
  decision: Decision,
  describe: () => Plan | Promise<Plan>,
): Promise<ExecutionState> {
  const { plan: shown, steps } = scope.lease.operation;
  const awaitsApproval = "outcome" in decision && decision.outcome.state === "AwaitingApproval";
  const plan = shown === undefined || awaitsApproval ? await storePlan(scope, await describe()) : shown;
  if ("run" in decision) return begin(scope, decision.run, plan);
  return conclude(scope, decision.outcome, { plan, steps: finishedSteps(steps) });
}

export async function conclude(
  { lease, session, execution }: StepScope,
  { fingerprint, conditions, ...outcome }: Outcome,
  change?: Partial<Pick<OperationRecord, "plan" | "steps">>,
): Promise<ExecutionState> {
  await lease.conclude({ ...session.redactor.redact(outcome), fingerprint, conditions }, change);
  return advance(execution, "finish");
}

export function storePlan({ ports, session }: StepScope, plan: Plan): Promise<string> {
  return ports.store.documents.put(session.redactor.redact(plan));
}

async function begin(scope: StepScope, planned: Stage[], shownPlan: string): Promise<ExecutionState> {
  const stages = planned.filter(({ isForecast }) => !isForecast);
  const { ports, lease, execution } = scope;
  const { steps, run, type } = lease.operation;
  const actions = actionsOf({ stages });
  const finishedAt = new Map(steps.map((step) => [step.key, step.isEarlier ? undefined : step.finishedAt]));
  const returned = actions.find(({ key }) => finishedAt.get(key) !== undefined);
  const rounds = (run?.rounds ?? 0) + 1;

  if (returned && ports.clock.now() - (finishedAt.get(returned.key) ?? 0) < SETTLING_SECONDS * SECOND) {
    return advance(execution, "plan", SETTLING_POLL_SECONDS);
  }
  const stuck =
    returned ??
    (rounds > MOST_ROUNDS + ROUNDS_PER_HOST * new Set(steps.map(({ host }) => host)).size
      ? actionsOf({ stages: planned })[0]
      : undefined);
  if (stuck) return conclude(scope, failed(notConverging(stuck)));

  const pending = ({ key, summary, host, upkeep }: PlannedAction): StepRecord => ({
    key,
    summary,
    host,
    state: "pending",
    isRepair: (type === "check" && !upkeep) || undefined,
  });
  const keys = new Set(actions.map(({ key }) => key));
  await lease.updateOperation({
    plan: shownPlan,
    run: { id: execution.runId, rounds, stages: await ports.store.documents.put(stages) },
    steps: [...finishedSteps(steps).filter(({ key }) => !keys.has(key)), ...actions.map(pending)],
  });
  return advance(execution, "act");
}

/** Returns the very same record if nothing is new, so that it is not written. */
export function withMemoAndOutputs(
  resource: ResourceRecord,
  { memo, outputs }: ProviderPlan,
  progress: Pick<ResourceRecord, "adopted" | "midChange" | "reviewed"> = {},
): ResourceRecord {
  const next = { ...resource, memo, outputs, ...progress };
  return canonicalJson(next) === canonicalJson(resource) ? resource : next;
}

/** A plan as people see it. */
export function planForDisplay({
  stages,
  warnings = [],
  monthlyCost,
}: Pick<ProviderPlan, "warnings" | "monthlyCost"> & { stages: { actions: Action[] }[] }): Plan {
  const shown = stages.map(({ actions }) => ({ actions: actions.map(actionForDisplay) }));
  return { stages: shown.filter(({ actions }) => actions.length > 0), warnings, monthlyCost };
}

function notConverging({ summary, changes, host }: PlannedAction): Failure {
  const fields = changes.map(({ field }) => field).join(", ");
  return {
    code: "NotConverging",
    message: `"${summary}" was done, but is needed again${fields && `: ${fields} does not keep its value`}.`,
    remedy: "Find out whether another tool keeps changing it back, or set the spec to the value that it takes.",
    step: summary,
    host,
  };
}
