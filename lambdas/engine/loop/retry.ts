import { SECOND } from "../clock.ts";
import { type SlipwayError, TransientError } from "../errors.ts";
import type { RetryState } from "../records.ts";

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
