import { useEffect, useState } from "preact/hooks";
import type { Failure } from "../../schemas/api/problem.ts";
import { failureOf } from "./request.ts";

export interface AsyncAction {
  isRunning: boolean;
  failure: Failure | undefined;
  /** Does nothing while an earlier call runs, so a double click asks once. */
  run(work: () => Promise<unknown>): Promise<void>;
}

/** A failure is dropped when `circumstances` change, since it no longer applies. */
export function useAction(circumstances = ""): AsyncAction {
  const [state, setState] = useState<Omit<AsyncAction, "run">>({ isRunning: false, failure: undefined });
  useEffect(() => setState((before) => ({ ...before, failure: undefined })), [circumstances]);
  return {
    ...state,
    async run(work) {
      if (state.isRunning) return;
      setState({ isRunning: true, failure: undefined });
      setState({ isRunning: false, failure: await work().then(() => undefined, failureOf) });
    },
  };
}
