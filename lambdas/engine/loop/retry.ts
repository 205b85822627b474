import { SECOND } from "../clock.ts";
import { type SlipwayError, TransientError, toFailure } from "../errors.ts";
import type { Unreadable } from "../provider.ts";
import type { ResourceRecord, RetryState } from "../records.ts";
import { failed, unreadable } from "../rules/decisions.ts";
import { advance, type ExecutionState } from "./execution.ts";
import type { StepScope } from "./observe.ts";
import { startedSteps } from "./step-log.ts";

const LONGEST_BACKOFF_SECONDS = 60;
/** Well inside the lease, whatever a provider asks for. */
export const LONGEST_WAIT_SECONDS = 120;

/** When to try again after `error`. Undefined if it is permanent, or has lasted too long. */
export function nextRetry(
  error: SlipwayError,
  previous: RetryState | undefined,
  now: number,
  mostPatienceSeconds = Number.POSITIVE_INFINITY,
): { state: RetryState; seconds: number } | undefined {
  if (!(error instanceof TransientError)) return undefined;
  const state = { since: previous?.since ?? now, attempts: (previous?.attempts ?? 0) + 1 };
  const backoff = Math.min(2 ** (state.attempts - 1), LONGEST_BACKOFF_SECONDS) * (0.5 + Math.random() / 2);
  const seconds = Math.min(Math.max(backoff, error.retryAfterSeconds), LONGEST_WAIT_SECONDS);
  const lastedSeconds = (now - state.since) / SECOND + seconds;
  return lastedSeconds > Math.min(error.patienceSeconds, mostPatienceSeconds) ? undefined : { state, seconds };
}

/** Someone is waiting for a preview, so it gives up sooner than a change does. */
const PREVIEW_PATIENCE_SECONDS = 20;
/** A plan of many resources may have to sit out a per-minute rate limit more than once. */
const PREVIEW_PATIENCE_WITH_LIMIT_SECONDS = 180;

/** Retries a failed read while the error is transient, and shows it as a step. Then the operation fails. */
export async function retryOrFail(
  { ports, lease, session, execution }: StepScope,
  { error, expected }: Omit<Unreadable, "presence">,
  resource?: ResourceRecord,
): Promise<ExecutionState> {
  const { run, preview, type, steps } = lease.operation;
  const now = ports.clock.now();
  // A newer request, which may well correct the cause, must not be held up.
  const isOutdated = resource !== undefined && resource.generation !== lease.operation.resource.generation;
  const isLimited = error instanceof TransientError && error.retryAfterSeconds > 0;
  const patience = isLimited ? PREVIEW_PATIENCE_WITH_LIMIT_SECONDS : PREVIEW_PATIENCE_SECONDS;
  const retry =
    expected && !isOutdated
      ? nextExpectedRetry(expected, run?.observeRetry, now)
      : nextRetry(error, run?.observeRetry, now, preview ? patience : undefined);
  const done = startedSteps(steps);

  if (run && retry) {
    const summary = expected?.summary ?? "Read it again";
    const step = { key: "observe", summary, state: "running", note: session.redactor.redact(error.message) } as const;
    await lease.updateOperation({ run: { ...run, observeRetry: retry.state }, steps: [...done, step] });
    return advance(execution, "plan", retry.seconds);
  }
  const failure = session.redactor.redact({ ...toFailure(error), step: "observe" });
  const outcome = type === "check" ? unreadable(failure) : failed(failure, error instanceof TransientError);
  await lease.conclude(outcome, { steps: done });
  return advance(execution, "finish");
}

function nextExpectedRetry(
  { seconds, everySeconds }: NonNullable<Unreadable["expected"]>,
  previous: RetryState | undefined,
  now: number,
): ReturnType<typeof nextRetry> {
  const state = { since: previous?.since ?? now, attempts: (previous?.attempts ?? 0) + 1 };
  return now - state.since < seconds * SECOND ? { state, seconds: everySeconds } : undefined;
}
