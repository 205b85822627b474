import { setMaxListeners } from "node:events";
import { CliError, EXIT } from "../cli/errors.ts";
import { lines } from "../cli/render/text.ts";
import { catchStopRequest } from "../cli/terminal/signals.ts";

/** What a command says when Ctrl-C ends it. */
export interface InterruptMessage {
  message: string;
  remedy: string;
}

/** The resources whose work has not been seen to end. */
export interface Standing {
  running: string[];
  /** Its request may be on its way. */
  unanswered: string[];
  unsent: string[];
}

const NAMED_AT_MOST = 10;

/** Ends at once on Ctrl-C, without waiting for requests that are on their way. */
export async function interruptible<T>(
  work: (signal: AbortSignal) => Promise<T>,
  interruptMessage: () => InterruptMessage,
): Promise<T> {
  const stop = catchStopRequest();
  const abort = new AbortController();
  setMaxListeners(0, abort.signal);
  const interrupted = stop.requested.then(() => {
    const { message, remedy } = interruptMessage();
    throw new CliError("Interrupted", message, remedy, { exitCode: EXIT.interrupted });
  });
  try {
    return await Promise.race([work(abort.signal), interrupted]);
  } finally {
    abort.abort();
    stop.release();
  }
}

export function nothingChanged(): InterruptMessage {
  return { message: "Interrupted. Nothing was changed.", remedy: "" };
}

/** For changes and checks. */
export function stillWorking({ running, unanswered, unsent }: Standing): InterruptMessage {
  const message = lines(
    stoppedWatching(running),
    unanswered.length > 0 && `It may have accepted ${listOf(unanswered)}, but had not said so yet.`,
    unsent.length > 0 && `Not submitted: ${listOf(unsent)}.`,
  );
  const follow = running.length <= NAMED_AT_MOST ? `slipway reconcile ${running.join(" ")}` : watchCommand(running);
  const remedy = lines(
    running.length > 0 && `To follow it again: ${follow}`,
    unanswered.length + unsent.length > 0 && "To see to what is left, run this command again.",
  );
  return { message, remedy };
}

/** For a pause or a cancellation. It does not point to `reconcile`, which would retry what was meant to stop. */
export function stillStopping({ running, unanswered, unsent }: Standing): InterruptMessage {
  const refs = [...running, ...unanswered, ...unsent];
  return {
    message: `Stopped watching. Actions that had begun may still be running on ${listOf(refs)}.`,
    remedy: `To see when they have stopped: ${watchCommand(refs)}`,
  };
}

/** For a command that only looks, and whose user may have no right to reconcile. */
export function stillBusy(refs: string[]): InterruptMessage {
  const remedy = refs.length > 0 ? `To follow it again: ${watchCommand(refs)}` : "";
  return { message: stoppedWatching(refs), remedy };
}

function stoppedWatching(running: string[]): string {
  return `Stopped watching.${running.length > 0 ? ` The service is still working on ${listOf(running)}.` : ""}`;
}

function listOf(refs: string[]): string {
  const more = refs.length - NAMED_AT_MOST;
  return `${refs.slice(0, NAMED_AT_MOST).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}

function watchCommand(refs: string[]): string {
  return refs.length === 1 ? `slipway get ${refs[0]} --watch` : "slipway get --watch";
}
