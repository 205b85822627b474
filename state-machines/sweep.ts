import { MAIN_WORKER } from "../schemas/workers.ts";
import {
  type AslState,
  type Definition,
  is,
  OTHER_WORKERS,
  stateName,
  task,
  taskPerWorker,
  type WorkerArns,
} from "./asl.ts";

/** Leaves most of a new account's Lambda concurrency of 10 to the API and to operations. */
const CHECKS_AT_ONCE = 4;

export function sweepDefinition(workers: WorkerArns): Definition {
  return {
    Comment:
      "Restarts abandoned operations, and checks every idle resource for drift and upkeep. Or sends notifications.",
    StartAt: "Only notify?",
    States: {
      "Only notify?": {
        Type: "Choice",
        Choices: [{ Variable: "$.notifyAt", IsPresent: true, Next: "Notify" }],
        Default: "Scan",
      },
      // What it fails to send stays on record, and the next sweep starts another run.
      Notify: task(workers[MAIN_WORKER], "notify", { next: "Too early?", onError: "Done" }),
      "Too early?": {
        Type: "Choice",
        Choices: [{ Variable: "$.waitSeconds", NumericGreaterThan: 0, Next: "Wait" }],
        Default: "Done",
      },
      Wait: { Type: "Wait", SecondsPath: "$.waitSeconds", Next: "Notify" },
      Scan: task(workers[MAIN_WORKER], "scan", { next: "Check batches" }),
      "Check batches": checkBatches(workers, "More?"),
      "More?": {
        Type: "Choice",
        Choices: [{ Variable: "$.more", BooleanEquals: true, Next: "Scan" }],
        Default: "Done",
      },
      Done: { Type: "Succeed" },
    },
  };
}

/** Checks each of the input's `batches`, and passes the input on. */
export function checkBatches(workers: WorkerArns, next: string): AslState {
  // Caught inside the iteration, so that one broken batch does not hold up the others.
  const check = { next: "Checked", onError: "Count failure" };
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
        ...taskPerWorker(workers, "Check", "check", check),
        // On the main worker, which has just made the batches: the check may have failed because its own cannot start.
        "Count failure": task(workers[MAIN_WORKER], "checkFailed", { next: "Checked", onError: "Checked" }),
        Checked: { Type: "Succeed" },
      },
    },
    ResultPath: null,
    Next: next,
  };
}
