import { DAY, HOUR, MINUTE } from "../clock.ts";
import {
  type Backoff,
  type Backoffs,
  isSubmission,
  type OperationRecord,
  type ResourceRecord,
  type StoredOutcome,
} from "../records.ts";
import { stateOf } from "../state.ts";
import type { AllowedWork } from "./decisions.ts";

// When the sweep tries failed work again. Faults within an operation have their own, shorter retries.

const FIRST_WAIT = 5 * MINUTE;
/** Upkeep retries sooner, since the shortest kubeconfig has only half an hour left when its renewal is due. */
const LONGEST_WAIT = { change: 6 * HOUR, repair: 6 * HOUR, upkeep: HOUR };
/** A change that came through weeks after it was submitted would be a surprise. */
const CHANGE_DEADLINE = 3 * DAY;

export function backoffsAfter(
  { setbacks, generation }: ResourceRecord,
  operation: OperationRecord,
  outcome: StoredOutcome,
): Backoffs | undefined {
  const { state, isTransient, finishedAt } = outcome;
  if (isSubmission(operation.type)) {
    if (state === "Succeeded") return undefined;
    const next = nextBackoff(setbacks, "change", finishedAt);
    const isRetried =
      isTransient && operation.resource.generation === generation && next.retryAt - next.since < CHANGE_DEADLINE;
    return { ...setbacks, change: isRetried ? next : undefined };
  }
  // The next sweep reads again anyway, and only then starts another operation.
  if (operation.type !== "check" || outcome.failure?.step === "observe") return setbacks;
  const work = operation.upkeepOnly ? "upkeep" : "repair";
  return { ...setbacks, [work]: state === "Succeeded" ? undefined : nextBackoff(setbacks, work, finishedAt) };
}

function nextBackoff(setbacks: Backoffs | undefined, work: keyof Backoffs, now: number): Backoff {
  const { since = now, failures = 0 } = setbacks?.[work] ?? {};
  // Jitter spreads out the resources that one outage made fail together.
  const wait = Math.min(FIRST_WAIT * 2 ** failures, LONGEST_WAIT[work]) * (0.75 + Math.random() / 4);
  return { since, failures: failures + 1, retryAt: Math.round(now + wait) };
}

export function allowedWork({ setbacks }: ResourceRecord, now: number): AllowedWork {
  const isWaiting = (backoff: Backoff | undefined): boolean => backoff !== undefined && backoff.retryAt > now;
  if (!isWaiting(setbacks?.repair)) return "all";
  return isWaiting(setbacks?.upkeep) ? "nothing" : "upkeep";
}

/** When the work that the status reports as failed is tried again. */
export function retryTimeOf(resource: ResourceRecord): number | undefined {
  if (resource.status.phase !== "Failed") return undefined;
  return resource.setbacks?.[stateOf(resource).isConverged ? "repair" : "change"]?.retryAt;
}
