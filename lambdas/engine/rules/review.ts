import { type Action, actionsOf, RISKS } from "../../../schemas/api/plan.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { ConflictError } from "../errors.ts";
import { canonicalJson, sha256 } from "../ids.ts";
import type { PlannedAction, ProviderPlan } from "../provider.ts";
import type { Desired, OperationRecord, Reviewed } from "../records.ts";
import { actionForDisplay, type Decision, failed } from "./decisions.ts";

// Holds a submission to the preview that someone reviewed. A preview's fingerprint is `REQUEST.ACTIONS`, two digests:
// the first is checked when the submission arrives, and the second before its first action. Nothing has to be kept in
// between, so a review may take as long as it likes.

type Stages = Pick<ProviderPlan, "stages">;
type Subject = OperationRecord["resource"];

const PLAN_AGAIN = "Make a new plan, review it, and apply that.";

export function fingerprintOf(serviceId: string, { resource, desired }: OperationRecord, plan: Stages): string {
  return `${requestDigest(serviceId, resource, desired)}.${actionsDigest(plan)}`;
}

/** `subject` is the stored resource that `desired` is about to be written over. */
export function refuseIfPlanOutdated(serviceId: string, subject: Subject, desired: Desired, fingerprint: string): void {
  if (fingerprint.startsWith(`${requestDigest(serviceId, subject, desired)}.`)) return;
  const message = `The reviewed plan of ${formatRef(subject)} was made for another spec, generation or service.`;
  throw new ConflictError("PlanOutdated", message, { remedy: PLAN_AGAIN });
}

/**
 * Until a plan has begun it has to be the very one that was reviewed, and from then on a remainder of it. `reviewed` is
 * to be stored before the first action, so that whoever resumes the work knows its bounds.
 */
export function enforceReview(
  decision: Decision,
  plan: Stages,
  fingerprint: string | undefined,
  stored: Reviewed | undefined,
): { decision: Decision; reviewed?: Reviewed } {
  const stop = (message: string): { decision: Decision } => ({
    decision: { outcome: failed({ code: "PlanChanged", step: "plan", message, remedy: PLAN_AGAIN }) },
  });
  if (fingerprint === undefined || ("outcome" in decision && decision.outcome.failure)) return { decision };

  const actions = reviewable(plan);
  if (stored?.fingerprint === fingerprint) {
    const unreviewed = actions.find((action) => !isRemainderOf(action, stored.actions));
    return unreviewed
      ? stop(`It stopped before an action that was not reviewed: ${unreviewed.summary}`)
      : { decision, reviewed: stored };
  }
  if (actions.length > 0 && !fingerprint.endsWith(`.${actionsDigest(plan)}`)) {
    return stop("What exists has changed since the plan was reviewed, so nothing was done.");
  }
  return { decision, reviewed: { fingerprint, actions: actions.map(boundsOf) } };
}

function boundsOf({ key, risk, host, changes }: Action): Reviewed["actions"][number] {
  return { key, risk, host, fields: changes.map(({ field }) => field) };
}

/** Upkeep falls due with time, and runs whether or not anyone applies anything. */
function reviewable(plan: Stages): PlannedAction[] {
  return actionsOf(plan).filter(({ upkeep }) => !upkeep);
}

/** The revision names inline secrets by a keyed hash, so this digest gives no way to guess one. */
function requestDigest(serviceId: string, subject: Subject, { intent, revision, claim, set }: Desired): string {
  const { kind, name, uid, generation } = subject;
  return sha256(canonicalJson({ serviceId, kind, name, uid, generation, intent, revision, claim, set }));
}

/**
 * Digests what people were shown. Only destructive actions' keys are included, since others may depend on a uid that a
 * new resource does not have yet.
 */
function actionsDigest(plan: Stages): string {
  const shown = (action: Action) => ({ ...actionForDisplay(action), key: action.risk === "destructive" && action.key });
  return sha256(canonicalJson(reviewable(plan).map(shown)));
}

/** What is left of half-done work may be planned under another key: a wait, or the end of a restart. */
function isRemainderOf({ key, risk, host, changes }: Action, reviewed: Reviewed["actions"]): boolean {
  const asRisky = reviewed.filter((other) => RISKS.indexOf(other.risk) >= RISKS.indexOf(risk));
  if (asRisky.some((other) => other.key === key)) return true;
  if (risk === "destructive") return false;
  if (risk === "safe" && changes.length === 0) return true;

  const nearby = asRisky.filter((other) => other.host === host);
  if (host !== undefined) return nearby.length > 0;
  const fields = nearby.flatMap((other) => other.fields);
  return changes.length > 0 && changes.every(({ field }) => fields.some((outer) => isWithin(field, outer)));
}

function isWithin(field: string, outer: string): boolean {
  return field === outer || field.startsWith(`${outer}.`) || field.startsWith(`${outer}[`);
}
