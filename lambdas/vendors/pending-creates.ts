import { SECOND } from "../engine/clock.ts";
import { SlipwayError, TransientError } from "../engine/errors.ts";
import { UnansweredError } from "./http.ts";

// No vendor has an idempotency key, and a create can take effect, or show, well after its reply or its timeout. So a
// provider's memo holds when one was sent, until what it made has been seen. Meanwhile its absence proves nothing.

const PENDING_SECONDS = 300;

/** The difference is absolute, so that a clock that is set back cannot keep a create pending for long. */
export function isCreatePending(askedAt: number | undefined, now: number): boolean {
  return askedAt !== undefined && Math.abs(now - askedAt) < PENDING_SECONDS * SECOND;
}

/**
 * Records the time, then sends a create. The record is undone only by a refusal, which proves that nothing was made.
 */
export async function sendRecordedCreate<T>(
  note: (askedAt: number | undefined) => Promise<void>,
  { before, now }: { before: number | undefined; now: number },
  create: () => Promise<T>,
): Promise<T> {
  await note(now);
  try {
    return await create();
  } catch (error) {
    if (error instanceof SlipwayError && !(error instanceof UnansweredError)) await note(before);
    throw error;
  }
}

/**
 * Retried for longer than an outage is, so that an operation which gives up reports the vendor's error and not this
 * one.
 */
export function notShownYet(vendor: string, title: string): TransientError {
  return new TransientError("NotShownYet", `${vendor} was asked to create ${title}, and does not show it yet.`, {
    remedy: "Carry on with: slipway reconcile",
    patienceSeconds: 24 * PENDING_SECONDS,
  });
}

/** The list and the single read disagree. Either may be the stale one, so the step is retried. */
export function listedButNotFound(vendor: string, title: string): TransientError {
  return new TransientError("ReadsDisagree", `${vendor} lists ${title}, but answers 404 for it.`, {
    remedy: "Carry on with: slipway reconcile",
    patienceSeconds: PENDING_SECONDS,
  });
}
