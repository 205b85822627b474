import type { Worker } from "../../../schemas/workers.ts";
import type { RunInput } from "../ports.ts";

/** What passes between the states of the reconcile machine: IDs and directions, never a spec or a secret. */
export interface ExecutionState extends RunInput {
  worker: Worker;
  next: "plan" | "act" | "finish" | "stop";
  /** How long the machine waits before `next`. */
  waitSeconds: number;
  /** Steps so far in this execution. */
  count: number;
}

/** A step costs about 11 of an execution's 25,000 history events, and up to 30 when its step is retried. */
const STEPS_PER_EXECUTION = 500;

/** An execution that has run long goes to `finish` without an outcome, which hands the operation to a new one. */
export function advance(execution: ExecutionState, next: ExecutionState["next"], waitSeconds = 0): ExecutionState {
  const { operationId, runId, worker } = execution;
  const count = execution.count + 1;
  const handOver = count >= STEPS_PER_EXECUTION && next !== "stop";
  return { operationId, runId, worker, next: handOver ? "finish" : next, waitSeconds: Math.ceil(waitSeconds), count };
}
