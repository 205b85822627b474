import { type Action, actionsOf, actionsToApprove, needsSecondPerson } from "../../../schemas/api/plan.ts";
import type { Failure } from "../../../schemas/api/problem.ts";
import { iso } from "../clock.ts";
import type { Observed, PlannedAction, ProviderPlan, Stage } from "../provider.ts";
import {
  type Approval,
  type Desired,
  isBoundByProtection,
  isSameRequest,
  type ResourceRecord,
  type StoredOutcome,
} from "../records.ts";
import { stateOf } from "../state.ts";
import { isRepeatedAdoption } from "./record-changes.ts";

// The rules on what may run. They are pure. What the settings demand comes to them as a verdict.

export type Outcome = Omit<StoredOutcome, "finishedAt">;
export type Decision = { run: Stage[] } | { outcome: Outcome };

/** What protection and the service's settings make of a submission's plan. */
export interface Verdict {
  /** The plan's stages, and then the lifting of guards, with the approvals that are demanded. */
  stages: { actions: Action[] }[];
  /** The submission's, unless it lacks its second person. */
  approval: Approval | undefined;
  failure?: Failure | undefined;
  windowOpensAt?: number | undefined;
  warnings: string[];
  /** It has disruptive work that the settings could hold up. */
  isGuarded?: boolean;
}

type Presence = Observed["presence"];

const VANISHED: Failure = {
  code: "Vanished",
  step: "observe",
  message: "It no longer exists.",
  remedy: "Apply it again to make a new, empty one, or delete it.",
};

export function failed(failure: Failure, isTransient = false): Outcome {
  return { state: "Failed", phase: "Failed", message: failure.message, failure, isTransient };
}

export function mayProceed(decision: Decision): boolean {
  return "run" in decision || decision.outcome.state === "Succeeded";
}

export function cancelled(by: string): Outcome {
  const remedy = "Apply it again to carry on, or go back with: slipway rollback";
  return { ...failed({ code: "Cancelled", message: `Cancelled by ${by}`, remedy }), state: "Cancelled" };
}

/** A check that cannot read the resource reports Degraded, since drift is unknown. */
export function unreadable(failure: Failure): Outcome {
  return { ...failed(failure), phase: "Degraded" };
}

/** Why a submission's plan may not run, whoever approves it. */
export function refusal(plan: ProviderPlan, desired: Desired): Failure | undefined {
  const blocked = actionsOf(plan).find(({ replaces, countdown }) => replaces || countdown?.ttl);
  if (blocked && isBoundByProtection(desired)) {
    return {
      code: "Protected",
      step: "plan",
      message: `It is protected from ${blocked.replaces ? "replacement" : "deletion"}, and the plan is to: ${blocked.summary}`,
      remedy: "Undo that change, or first set policy.protect to false in an apply of its own.",
    };
  }
  const { refusals = [] } = plan;
  const [first] = refusals;
  if (first === undefined) return undefined;
  const more = refusals.length > 1 ? ` (and ${refusals.length - 1} more)` : "";
  return { code: "Refused", step: "plan", message: describe(first) + more, remedy: first.remedy, problems: refusals };
}

/** A probe is a preview that also fails if the resource is gone or unhealthy. */
export function probeFailure(
  plan: ProviderPlan,
  presence: Presence,
  stored: ResourceRecord | undefined,
): Outcome | undefined {
  if (presence === "absent" && stored?.applied && stored.desired.intent === "apply") return failed(VANISHED);
  const remedy = "Look into it at the provider or on its hosts, then check again with: slipway reconcile";
  return plan.degraded ? failed({ code: "Unhealthy", step: "observe", message: plan.degraded, remedy }) : undefined;
}

/** `stored` is given only if the plan's memo and outputs equal the stored ones. */
export function previewOutcome(plan: ProviderPlan, desired: Desired, stored: ResourceRecord | undefined): Outcome {
  const refused = refusal(plan, desired);
  if (refused) return failed(refused);
  const isAtRest = stored && stateOf(stored).isConverged && stateOf(stored).isIdle && !stored.adopted;
  const isRepeat = isAtRest && stored.status.phase === "Ready" && isSameRequest(stored.desired, desired);
  return isRepeat && !plan.degraded && actionsOf(plan).length === 0
    ? { state: "Succeeded", message: "Up to date", upToDate: true }
    : { state: "Succeeded", message: "Planned" };
}

/** Whether a submission adopts, or has adopted and is repeated. */
export function isAdoption(plan: ProviderPlan, desired: Desired, stored: ResourceRecord | undefined): boolean {
  if (desired.claim === undefined || plan.isForeign) return false;
  return isRepeatedAdoption(desired, stored) || actionsOf(plan).some(({ adopts }) => adopts);
}

/** What an adoption runs of a plan: the mark and upkeep. The rest becomes warnings, and is left for the next apply. */
export function adoptionPart(plan: ProviderPlan): ProviderPlan {
  const runs = ({ adopts, upkeep }: PlannedAction): boolean => Boolean(adopts || upkeep);
  const left = [
    ...actionsOf(plan).flatMap((action) => (runs(action) ? [] : action.summary)),
    ...(plan.refusals ?? []).map(describe),
  ];
  return {
    stages: plan.stages.map((stage) => ({ ...stage, actions: stage.actions.filter(runs) })),
    memo: plan.memo,
    outputs: plan.outputs,
    warnings: [...(plan.warnings ?? []), ...left.map((difference) => `Left until it is applied again: ${difference}`)],
  };
}

/** An adoption has succeeded once the mark is on, whatever else differs. */
export function decideAdoption(plan: ProviderPlan, verdict: Verdict): Decision {
  const { stages } = adoptionPart(plan);
  const stop = stoppedBy(verdict);
  if (stop) return { outcome: stop };
  return actionsOf({ stages }).length > 0 ? { run: stages } : { outcome: reportDrift(plan) };
}

/** A submission runs whole or not at all. */
export function decideSubmission(plan: ProviderPlan, desired: Desired, verdict: Verdict): Decision {
  const { intent } = desired;
  const refused = refusal(plan, desired);
  const stop = refused ? failed(refused) : stoppedBy(verdict);
  if (stop) return { outcome: stop };
  if (actionsOf(plan).length > 0) return { run: plan.stages };
  if (intent === "apply") return { outcome: converged(plan) };
  return {
    outcome: { state: "Succeeded", message: intent === "delete" ? "Deleted" : "Forgotten, and left running" },
  };
}

/** Approval comes before the window, so that nobody has to be awake when that opens. */
function stoppedBy({ failure, stages, approval, windowOpensAt }: Verdict): Outcome | undefined {
  if (failure) return failed(failure);
  const awaiting = actionsToApprove({ stages }).map(actionForDisplay);
  const { actions: approved = [] } = approval ?? {};
  if (approved !== "all" && !awaiting.every(({ key }) => approved.includes(key))) {
    const message = `Needs ${needsSecondPerson(awaiting) ? "a second person's " : ""}approval: ${summarize(awaiting)}`;
    return { state: "AwaitingApproval", phase: "AwaitingApproval", message, awaiting };
  }
  return windowOpensAt ? { ...awaitingWindow(describeOpening(windowOpensAt)), windowOpensAt } : undefined;
}

export function awaitingWindow(what: string): Outcome {
  return { state: "AwaitingWindow", phase: "AwaitingWindow", message: `Waits for ${what}` };
}

export function describeOpening(opensAt: number): string {
  return `its window, which opens at ${iso(opensAt).replace(":00.000Z", "Z")}`;
}

/** How much of its work a check may run. The rest is backing off after a failure. */
export type AllowedWork = "all" | "upkeep" | "nothing";

/** Unattended work: upkeep always, repair only where it is safe and wanted, and never bringing back what vanished. */
export function decideCheck(
  plan: ProviderPlan,
  presence: Presence,
  resource: ResourceRecord,
  allowed: AllowedWork,
): Decision {
  const due = presence === "present" ? unattendedPart(plan, resource) : [];
  const isAllowed = ({ upkeep }: PlannedAction): boolean =>
    allowed === "all" || (allowed === "upkeep" && upkeep === true);
  const run = due.map((stage) => ({ ...stage, actions: stage.actions.filter(isAllowed) }));
  if (actionsOf({ stages: run }).length > 0) return { run };
  // Without a phase, the status goes on saying why the last try failed.
  if (actionsOf({ stages: due }).length > 0 || !stateOf(resource).isConverged) {
    return { outcome: { state: "Succeeded", message: "Nothing more is due now" } };
  }
  return { outcome: describeState(plan, presence, resource) };
}

/** Only reports the state of a paused resource. Upkeep that is due does not count as drift. */
export function decideWhilePaused(plan: ProviderPlan, presence: Presence, resource: ResourceRecord): Decision {
  const stages = plan.stages.map(({ actions }) => ({ actions: actions.filter(({ upkeep }) => !upkeep) }));
  return { outcome: describeState({ ...plan, stages }, presence, resource) };
}

function unattendedPart(plan: ProviderPlan, resource: ResourceRecord): Stage[] {
  const isBlocked = Boolean(plan.refusals?.length || plan.missing?.length);
  const mayRepair = stateOf(resource).mayRepair && !isBlocked;

  // Later stages may depend on one that is held back, so repair stops there.
  const firstUnsafe = plan.stages.findIndex(({ actions }) => actions.some(({ risk }) => risk !== "safe"));
  return plan.stages.map((stage, index) => {
    const repairs = mayRepair && (firstUnsafe === -1 || index <= firstUnsafe);
    const mayRun = ({ risk, upkeep, approval }: PlannedAction): boolean =>
      !stage.isForecast && (risk === "safe" || approval === "standing") && (upkeep || repairs);
    return { ...stage, actions: stage.actions.filter(mayRun) };
  });
}

function describeState(plan: ProviderPlan, presence: Presence, { desired }: ResourceRecord): Outcome {
  if (presence === "absent") return { ...failed(VANISHED), phase: "Drifted" };
  return desired.policy.drift === "ignore" ? converged(plan) : reportDrift(plan);
}

function reportDrift(plan: ProviderPlan): Outcome {
  const [refused] = plan.refusals ?? [];
  if (refused) return drifted(`${describe(refused)} ${refused.remedy}`);
  return actionsOf(plan).length > 0 ? drifted(`Apply it again to: ${summarize(actionsOf(plan))}`) : converged(plan);
}

function drifted(message: string): Outcome {
  return { state: "Succeeded", phase: "Drifted", message };
}

/** An action without what only the provider needs. */
export function actionForDisplay({ key, summary, risk, changes, host, approval }: Action): Action {
  return { key, summary, risk, changes, ...(host && { host }), ...(approval && { approval }) };
}

function converged({ degraded }: ProviderPlan): Outcome {
  return { state: "Succeeded", phase: degraded ? "Degraded" : "Ready", message: degraded ?? "Up to date" };
}

function describe({ host, field, message }: NonNullable<ProviderPlan["refusals"]>[number]): string {
  return [host, field, message].filter(Boolean).join(": ");
}

export function summarize(actions: Pick<Action, "summary">[]): string {
  const shown = actions.slice(0, 3).map(({ summary }) => summary);
  return [...shown, ...(actions.length > shown.length ? [`${actions.length - shown.length} more`] : [])].join("; ");
}
