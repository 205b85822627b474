import { type Action, actionsOf, type Plan } from "../../../schemas/plan.ts";
import type { Failure } from "../../../schemas/problem.ts";
import { amendmentsOf, liftsOfProtection } from "../amendments.ts";
import { SECOND } from "../clock.ts";
import { notThere } from "../dependencies.ts";
import { canonicalJson } from "../ids.ts";
import { isPaused } from "../pause.ts";
import type { PlannedAction, ProviderPlan, Stage } from "../provider.ts";
import type { ResourceRecord, StepRecord } from "../records.ts";
import { fingerprintOf, holdToReview } from "../review.ts";
import {
  adoptionPart,
  cancelled,
  failed,
  goesAhead,
  isAdoption,
  judgeAdoption,
  judgeCheck,
  judgePreview,
  judgeProbe,
  judgeSubmission,
  publicAction,
  refusal,
} from "../verdict.ts";
import { withCountdown } from "./countdown.ts";
import { pastAmong } from "./journal.ts";
import { type StepScope, surveyOne, targetOf } from "./survey.ts";
import { advance, type Turn } from "./turn.ts";
import { retryOrFail } from "./unreadable.ts";
import { obstaclesOf, waitFor } from "./wait.ts";
import { warningsAbout } from "./warnings.ts";

/** A provider may show the old state for a while after it has accepted a change. */
const SETTLING_SECONDS = 60;
const SETTLING_POLL_SECONDS = 5;
/** Stops a provider whose plans never repeat and never end. */
const MOST_ROUNDS = 50;

/** Observes and plans. An operation succeeds only here, when a fresh observation leaves nothing to do. */
export async function planStep(scope: StepScope): Promise<Turn> {
  const { ports, hold, bench, turn } = scope;
  const { operation } = hold;
  const resource = operation.preview ? undefined : await hold.renew();
  if (resource?.active?.cancel) {
    await hold.conclude(cancelled(resource.active.cancel.by));
    return advance(turn, "finish");
  }
  if (resource && (await isPaused(ports, resource))) return advance(turn, "finish");
  const subject = resource ?? (await ports.store.resources.get(operation.resource));
  const others = await obstaclesOf(ports.store, operation);
  // What they are about to make would change the plan.
  if (resource && operation.type === "apply" && others.some(({ isClearing }) => isClearing)) {
    return waitFor(scope, resource, others);
  }

  const found = await surveyOne(bench, await targetOf(bench, operation, subject));
  if (found.presence === "unreadable") return retryOrFail(scope, found, resource);
  if (operation.keyTrial) return concludeTrial(scope);
  if (operation.type === "backup") return backUp(scope, found.plan);

  const { desired } = operation;
  const isCheck = operation.type === "check";
  const whole = withCountdown(found.plan, operation, subject);
  const adopts = !isCheck && found.presence === "present" && isAdoption(whole, desired, subject);
  const plan = adopts ? adoptionPart(whole) : whole;
  const hasWork = operation.type === "delete" || actionsOf(plan).some(({ upkeep }) => !upkeep);
  const obstacles = hasWork && !isCheck ? [...others, ...(plan.missing ?? []).map(notThere)] : [];
  const show = async (stages: Stage<unknown>[]): Promise<string> => {
    const circumstances = { operation, stored: subject, plan, presence: found.presence, adopts, obstacles };
    const warnings = [...(plan.warnings ?? []), ...(isCheck ? [] : await warningsAbout(ports, circumstances))];
    const first = { actions: await amendmentsOf(ports.store, operation, subject, actionsOf(plan)) };
    const last = { actions: isCheck ? [] : liftsOfProtection(desired) };
    const shown = publicPlan({ ...plan, stages: [first, ...stages, last], warnings });
    return ports.store.documents.put(bench.redactor.redact(shown));
  };
  const asShown = (): Pick<typeof plan, "stages"> => bench.redactor.redact({ stages: plan.stages });

  if (resource === undefined) {
    const unchanged = subject && remembering(subject, plan, {}) === subject ? subject : undefined;
    const illness = operation.isProbe ? judgeProbe(plan, found.presence, subject) : undefined;
    const conclusion = illness ?? judgePreview(plan, desired, unchanged);
    const fingerprint = conclusion.failure
      ? undefined
      : fingerprintOf(await ports.store.serviceId(), operation, asShown());
    await hold.conclude(
      { ...bench.redactor.redact(conclusion), fingerprint },
      { plan: await show(plan.stages), steps: [] },
    );
    return advance(turn, "finish");
  }

  const judge = adopts ? judgeAdoption : judgeSubmission;
  const unreviewed = isCheck
    ? judgeCheck(plan, found.presence, resource, operation.upkeepOnly ? "upkeep" : "all")
    : judge(whole, desired);
  if (goesAhead(unreviewed) && obstacles.length > 0) return waitFor(scope, resource, obstacles);
  const { verdict, reviewed } =
    isCheck || desired.fingerprint === undefined
      ? { verdict: unreviewed }
      : holdToReview(unreviewed, asShown(), desired.fingerprint, resource.reviewed);
  // Upkeep during an unfinished change plans from the older spec, whose memo must not replace the newer one.
  if (goesAhead(verdict) && !(isCheck && resource.midChange)) {
    const progress = {
      adopted: adopts ? desired.revision : undefined,
      ...("run" in verdict && { midChange: true, reviewed }),
    };
    await hold.updateResource((stored) => remembering(stored, plan, isCheck ? {} : progress));
  }

  if ("conclusion" in verdict) {
    const keepsPlan = operation.plan !== undefined && verdict.conclusion.state !== "AwaitingApproval";
    await hold.conclude(bench.redactor.redact(verdict.conclusion), {
      plan: keepsPlan ? operation.plan : await show(plan.stages),
      steps: pastAmong(operation.steps),
    });
    return advance(turn, "finish");
  }
  return begin(scope, verdict.run, operation.plan ?? (await show(verdict.run)));
}

/** A plan may make do without a host that cannot be reached, but that host has then not shown that it takes the key. */
async function concludeTrial(scope: StepScope): Promise<Turn> {
  const [failure] = scope.bench.trialFailures;
  if (failure) return retryOrFail(scope, { error: failure });
  await scope.hold.conclude({ state: "Succeeded", message: "Every host accepts the new key" }, { steps: [] });
  return advance(scope.turn, "finish");
}

/** A backup has succeeded once the provider sees it stored, and so plans nothing more. */
async function backUp(scope: StepScope, plan: ProviderPlan<unknown, unknown>): Promise<Turn> {
  const { ports, hold, turn } = scope;
  const refused = refusal(plan, hold.operation.desired);
  if (!refused && actionsOf(plan).length > 0) {
    return begin(scope, plan.stages, await ports.store.documents.put(publicPlan(plan)));
  }
  await hold.conclude(refused ? failed(refused) : { state: "Succeeded", message: "Backed up" }, {
    steps: pastAmong(hold.operation.steps),
  });
  return advance(turn, "finish");
}

async function begin({ ports, hold, turn }: StepScope, stages: Stage<unknown>[], shownPlan: string): Promise<Turn> {
  const { steps, run, type } = hold.operation;
  const actions = actionsOf({ stages });
  const finishedAt = new Map(steps.map((step) => [step.key, step.isEarlier ? undefined : step.finishedAt]));
  const returned = actions.find(({ key }) => finishedAt.get(key) !== undefined);
  const rounds = (run?.rounds ?? 0) + 1;

  if (returned && ports.clock.now() - (finishedAt.get(returned.key) ?? 0) < SETTLING_SECONDS * SECOND) {
    return advance(turn, "plan", SETTLING_POLL_SECONDS);
  }
  const stuck = returned ?? (rounds > MOST_ROUNDS ? actions[0] : undefined);
  if (stuck) {
    await hold.conclude(failed(notConverging(stuck)));
    return advance(turn, "finish");
  }

  const pending = ({ key, summary, host, upkeep }: PlannedAction<unknown>): StepRecord => ({
    key,
    summary,
    host,
    state: "pending",
    isRepair: (type === "check" && !upkeep) || undefined,
  });
  const keys = new Set(actions.map(({ key }) => key));
  await hold.updateOperation({
    plan: shownPlan,
    run: { id: turn.runId, rounds, stages: await ports.store.documents.put(stages) },
    steps: [...pastAmong(steps).filter(({ key }) => !keys.has(key)), ...actions.map(pending)],
  });
  return advance(turn, "act");
}

function remembering(
  resource: ResourceRecord,
  { memo, outputs }: ProviderPlan<unknown, unknown>,
  progress: Pick<ResourceRecord, "adopted" | "midChange" | "reviewed">,
): ResourceRecord {
  const next = { ...resource, memo, outputs, ...progress };
  return canonicalJson(next) === canonicalJson(resource) ? resource : next;
}

function publicPlan({
  stages,
  warnings = [],
  monthlyCost,
}: Pick<ProviderPlan<unknown, unknown>, "warnings" | "monthlyCost"> & { stages: { actions: Action[] }[] }): Plan {
  const shown = stages.map(({ actions }) => ({ actions: actions.map(publicAction) }));
  return { stages: shown.filter(({ actions }) => actions.length > 0), warnings, monthlyCost };
}

function notConverging({ summary, changes, host }: PlannedAction<unknown>): Failure {
  const fields = changes.map(({ field }) => field).join(", ");
  return {
    code: "NotConverging",
    message: `"${summary}" was done, but is needed again${fields && `: ${fields} does not keep its value`}.`,
    remedy: "Find out whether another tool keeps changing it back, or set the spec to the value that it takes.",
    step: summary,
    host,
  };
}
