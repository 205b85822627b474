import { once, setMaxListeners } from "node:events";
import { listSome } from "../schemas/values/words.ts";
import { ClientError } from "./errors.ts";
import type { ClientContext } from "./io.ts";

/** What the `Interrupted` error says. */
export interface InterruptMessage {
  message: string;
  remedy: string;
}

/** The resources whose work has not been seen to end. */
export interface Unfinished {
  running: string[];
  /** Its request may be on its way. */
  unanswered: string[];
  unsent: string[];
}

const NAMED_AT_MOST = 10;

/** Waits for `work`, but ends at once on the client's signal, without waiting for requests that are on their way. */
export async function interruptible<T>(
  { io, signal }: ClientContext,
  work: (ended: AbortSignal) => Promise<T>,
  interruptMessage: () => InterruptMessage,
  activity?: string,
): Promise<T> {
  const ended = new AbortController();
  setMaxListeners(0, ended.signal);
  const interruption = (): ClientError => {
    const { message, remedy } = interruptMessage();
    return new ClientError("Interrupted", message, remedy);
  };
  if (signal?.aborted) throw interruption();
  const aborted = signal ? [once(signal, "abort", ended).then(() => Promise.reject(interruption()))] : [];
  io.notify({ type: "waitStarted", activity });
  try {
    return await Promise.race([work(ended.signal), ...aborted]);
  } finally {
    ended.abort();
    io.notify({ type: "waitEnded" });
  }
}

export function nothingChanged(): InterruptMessage {
  return { message: "Interrupted. Nothing was changed.", remedy: "" };
}

/** For changes and checks. */
export function stillWorking({ running, unanswered, unsent }: Unfinished): InterruptMessage {
  const follow = running.length <= NAMED_AT_MOST ? `slipway reconcile ${running.join(" ")}` : watchCommand(running);
  const message = [
    stoppedWatching(running),
    unanswered.length > 0 && `It may have accepted ${listSome(unanswered, NAMED_AT_MOST)}, but had not said so yet.`,
    unsent.length > 0 && `Not submitted: ${listSome(unsent, NAMED_AT_MOST)}.`,
  ];
  const remedy = [
    running.length > 0 && `To follow it again: ${follow}`,
    unanswered.length + unsent.length > 0 && "To see to what is left, run this command again.",
  ];
  return { message: message.filter(Boolean).join("\n"), remedy: remedy.filter(Boolean).join("\n") };
}

/** For a pause or a cancellation. It does not point to `reconcile`, which would retry what was meant to stop. */
export function stillStopping({ running, unanswered, unsent }: Unfinished): InterruptMessage {
  const refs = [...running, ...unanswered, ...unsent];
  return {
    message: `Stopped watching. Actions that had begun may still be running on ${listSome(refs, NAMED_AT_MOST)}.`,
    remedy: `To see when they have stopped: ${watchCommand(refs)}`,
  };
}

/** For a command that only reads, and whose user may have no right to reconcile. */
export function stillBusy(refs: string[]): InterruptMessage {
  const remedy = refs.length > 0 ? `To follow it again: ${watchCommand(refs)}` : "";
  return { message: stoppedWatching(refs), remedy };
}

function stoppedWatching(running: string[]): string {
  if (running.length === 0) return "Stopped watching.";
  return `Stopped watching. The service is still working on ${listSome(running, NAMED_AT_MOST)}.`;
}

function watchCommand(refs: string[]): string {
  return refs.length === 1 ? `slipway get ${refs[0]} --watch` : "slipway get --watch";
}
