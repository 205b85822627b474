import { MAIN_WORKER } from "../schemas/workers.ts";
import {
  type AslState,
  type Definition,
  is,
  nextOrEnd,
  OTHER_WORKERS,
  stateName,
  task,
  taskPerWorker,
  type WorkerArns,
} from "./asl.ts";

/** Leaves most of a new account's Lambda concurrency of 10 to the API and to operations. */
const CHECKS_AT_ONCE = 4;

/** Each state that a quiet sweep passes costs $0.22 a month, so it has none that it can do without. */
export function sweepDefinition(workers: WorkerArns): Definition {
  return {
    Comment: "Restarts abandoned operations, and checks every idle resource for drift and upkeep.",
    StartAt: "Scan",
    States: {
      Scan: task(workers[MAIN_WORKER], "scan", { next: "Check batches" }),
      "Check batches": checkBatches(workers),
    },
  };
}

/** Checks each of the input's `batches`, and passes the input on. */
export function checkBatches(workers: WorkerArns, next?: string): AslState {
  return {
    Type: "Map",
    ItemsPath: "$.batches",
    MaxConcurrency: CHECKS_AT_ONCE,
    ItemProcessor: {
      StartAt: "Which worker?",
      States: {
        "Which worker?": {
          Type: "Choice",
          Choices: OTHER_WORKERS.map((worker) => ({ ...is("$.worker", worker), Next: stateName("Check", worker) })),
          Default: "Check",
        },
        // Caught inside the iteration, so that one broken batch does not hold up the others.
        ...taskPerWorker(workers, "Check", "check", { onError: "Count failure" }),
        // On the main worker, which has just made the batches: the check may have failed because its own cannot start.
        "Count failure": task(workers[MAIN_WORKER], "checkFailed", { onError: "Not counted" }),
        "Not counted": { Type: "Succeed" },
      },
    },
    ResultPath: null,
    ...nextOrEnd(next),
  };
}
