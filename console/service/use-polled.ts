import { useEffect, useState } from "preact/hooks";
import type { Failure } from "../../schemas/api/problem.ts";
import { failureOf } from "./request.ts";

const RETRY_SECONDS = 5;

export interface Polled<T> {
  /** The last that was read. It stays through a failure. */
  value?: T | undefined;
  readAt?: string | undefined;
  failure?: Failure | undefined;
  refresh(): void;
}

/** Keeps a value fresh while the tab is visible. A new `load` starts afresh, and without one nothing is polled. */
export function usePolled<T>(load: (() => Promise<T>) | undefined, secondsAfter: (value: T) => number): Polled<T> {
  const [state, setState] = useState<Omit<Polled<T>, "refresh">>({});
  const [refreshes, setRefreshes] = useState(0);

  useEffect(() => {
    if (load === undefined) return undefined;
    const ended = new AbortController();
    const { signal } = ended;
    const poll = async (): Promise<void> => {
      if (signal.aborted) return;
      const read = await load().then(
        (value) => ({ value, readAt: new Date().toISOString(), failure: undefined }),
        (error: unknown) => ({ failure: failureOf(error) }),
      );
      if (signal.aborted) return;
      setState((before) => ({ ...before, ...read }));
      setTimeout(pollOnceVisible, ("value" in read ? secondsAfter(read.value) : RETRY_SECONDS) * 1000);
    };
    const pollOnceVisible = (): void => {
      if (document.hidden) document.addEventListener("visibilitychange", poll, { once: true, signal });
      else void poll();
    };
    void poll();
    return () => ended.abort();
  }, [load, refreshes]);

  return { ...state, refresh: () => setRefreshes((before) => before + 1) };
}
