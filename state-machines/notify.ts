import { MAIN_WORKER } from "../schemas/workers.ts";
import { type Definition, task, type WorkerArns } from "./asl.ts";

/** The step sends what is due, or says how long is left until then. */
export function notifyDefinition(workers: WorkerArns): Definition {
  return {
    Comment: "Sends notifications, at the time that the input names.",
    StartAt: "Notify",
    States: {
      // What it fails to send stays on record, and the next sweep starts another run.
      Notify: task(workers[MAIN_WORKER], "notify", { next: "Too early?", onError: "Done" }),
      "Too early?": {
        Type: "Choice",
        Choices: [{ Variable: "$.waitSeconds", NumericGreaterThan: 0, Next: "Wait" }],
        Default: "Done",
      },
      Wait: { Type: "Wait", SecondsPath: "$.waitSeconds", Next: "Notify" },
      Done: { Type: "Succeed" },
    },
  };
}
