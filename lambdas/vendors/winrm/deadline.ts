import { SECOND } from "../../engine/clock.ts";

/** Runs `work` with a signal that aborts when `outer` does, or when `what` has had its time. */
export async function within<T>(
  seconds: number,
  what: string,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const inner = new AbortController();
  const follow = (): void => inner.abort(outer?.reason);
  const timer = setTimeout(
    () => inner.abort(new Error(`${what} gave no answer in ${seconds} seconds`)),
    seconds * SECOND,
  );
  outer?.addEventListener("abort", follow);
  try {
    return await work(inner.signal);
  } catch (error) {
    throw inner.signal.aborted ? inner.signal.reason : error;
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", follow);
    // Stops whatever `work` has left running.
    inner.abort();
  }
}
