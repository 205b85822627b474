import { MAIN_WORKER, WORKER_NAMES, WORKERS, type Worker } from "../schemas/workers.ts";

// The part of the Amazon States Language that both AWS and the embedded interpreter run alike: JSONPath only, no
// variables, no context object, and a function's ARN as a task's resource.

export interface Retrier {
  ErrorEquals: string[];
  IntervalSeconds: number;
  BackoffRate: number;
  MaxAttempts: number;
  MaxDelaySeconds: number;
  JitterStrategy: "FULL";
}

type NextOrEnd = { Next: string } | { End: true };

export type TaskState = NextOrEnd & {
  Type: "Task";
  Resource: string;
  Parameters: { step: string; "input.$": "$" };
  TimeoutSeconds: number;
  Retry: Retrier[];
  Catch?: { ErrorEquals: string[]; ResultPath: string; Next: string }[];
};

export type Condition =
  | { Variable: string; StringEquals: string }
  | { Variable: string; NumericGreaterThan: number }
  | { Variable: string; BooleanEquals: boolean }
  | { And: Condition[] };

export interface Flow {
  StartAt: string;
  States: Record<string, AslState>;
}

export type AslState =
  | TaskState
  | { Type: "Choice"; Choices: (Condition & { Next: string })[]; Default: string }
  | { Type: "Wait"; SecondsPath: string; Next: string }
  | (NextOrEnd & { Type: "Map"; ItemsPath: string; MaxConcurrency: number; ItemProcessor: Flow; ResultPath: null })
  | { Type: "Succeed" };

export interface Definition extends Flow {
  Comment: string;
}

export type WorkerArns = Record<Worker, string>;

/** The main worker is the default of a choice, so only these need a condition. */
export const OTHER_WORKERS = WORKER_NAMES.filter((worker) => worker !== MAIN_WORKER);

/** Lambda's own limit. */
export const WORKER_TIMEOUT_SECONDS = 900;

/**
 * Throttling is expected where an account's concurrency is 10, and a function that has been idle in a VPC takes minutes
 * to come back. Waits up to about 11 minutes in all, inside a lease.
 */
const RETRY_UNAVAILABLE: Retrier = {
  ErrorEquals: [
    "WorkersBusy",
    "Lambda.TooManyRequestsException",
    "Lambda.ResourceNotReadyException",
    "Lambda.ENINotReadyException",
    "Lambda.ResourceConflictException",
    "Lambda.ServiceException",
    "Lambda.SdkClientException",
  ],
  IntervalSeconds: 2,
  BackoffRate: 2,
  MaxAttempts: 15,
  MaxDelaySeconds: 60,
  JitterStrategy: "FULL",
};

/** Every step is safe to repeat, so any crash is retried. Waits up to 1 + 2 + 4 + 8 = 15 seconds. */
const RETRY_CRASHES: Retrier = {
  ...RETRY_UNAVAILABLE,
  ErrorEquals: ["States.ALL"],
  IntervalSeconds: 1,
  MaxAttempts: 4,
};

interface Transitions {
  /** Without one, the flow ends there. */
  next?: string;
  onError?: string;
}

export function task(functionArn: string, step: string, { next, onError }: Transitions): TaskState {
  return {
    Type: "Task",
    Resource: functionArn,
    Parameters: { step, "input.$": "$" },
    // Longer than the function's own, so that a retry never runs beside the call that it replaces.
    TimeoutSeconds: WORKER_TIMEOUT_SECONDS + 30,
    Retry: [RETRY_UNAVAILABLE, RETRY_CRASHES],
    ...(onError && { Catch: [{ ErrorEquals: ["States.ALL"], ResultPath: "$.error", Next: onError }] }),
    ...nextOrEnd(next),
  };
}

export function nextOrEnd(next: string | undefined): NextOrEnd {
  return next === undefined ? { End: true } : { Next: next };
}

export function is(variable: string, value: string): Condition {
  return { Variable: variable, StringEquals: value };
}

export function stateName(name: string, worker: Worker): string {
  return name + WORKERS[worker].stateSuffix;
}

/** A state on each worker for a step that needs a kind's provider. */
export function taskPerWorker(
  arns: WorkerArns,
  name: string,
  step: string,
  flow: Transitions,
): Record<string, AslState> {
  return Object.fromEntries(WORKER_NAMES.map((worker) => [stateName(name, worker), task(arns[worker], step, flow)]));
}
