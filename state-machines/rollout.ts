import { MAIN_WORKER } from "../schemas/workers.ts";
import { type Definition, task, type WorkerArns } from "./asl.ts";
import { checkBatches } from "./sweep.ts";

/** One step decides everything: whether to wait, which members to check as a sweep would, and when to stop. */
export function rolloutDefinition(workers: WorkerArns): Definition {
  return {
    Comment: "Applies resources wave by wave, and checks each wave through its soak.",
    StartAt: "Advance",
    States: {
      // If it keeps crashing, the execution fails and the sweep starts another.
      Advance: task(workers[MAIN_WORKER], "advanceRollout", { next: "What next?" }),
      "What next?": {
        Type: "Choice",
        Choices: [
          { Variable: "$.more", BooleanEquals: false, Next: "Done" },
          { Variable: "$.waitSeconds", NumericGreaterThan: 0, Next: "Wait" },
        ],
        Default: "Check batches",
      },
      Wait: { Type: "Wait", SecondsPath: "$.waitSeconds", Next: "Advance" },
      "Check batches": checkBatches(workers, "Advance"),
      Done: { Type: "Succeed" },
    },
  };
}
