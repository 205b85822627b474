import { SECOND } from "../clock.ts";
import { TransientError, toFailure } from "../errors.ts";
import type { Unreadable } from "../provider.ts";
import type { ResourceRecord, RetryState } from "../records.ts";
import { failed, unreadable } from "../rules/decisions.ts";
import { advance, type ExecutionState } from "./execution.ts";
import type { StepScope } from "./observe.ts";
import { nextRetry } from "./retry.ts";
import { startedSteps } from "./step-log.ts";

/** Someone is waiting for a preview, so it gives up sooner than a change does. */
const PREVIEW_PATIENCE_SECONDS = 20;
/** A plan of many resources may have to sit out a per-minute rate limit more than once. */
const PREVIEW_PATIENCE_WITH_LIMIT_SECONDS = 180;

/** Looks again after a failed read for as long as that may help, and shows why. Then the operation fails. */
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
