import { MAIN_WORKER } from "../schemas/workers.ts";
import { type Definition, is, OTHER_WORKERS, stateName, task, taskPerWorker, type WorkerArns } from "./asl.ts";

/** One execution carries one operation. Each step says which comes next, and how long to wait before it. */
export function reconcileDefinition(workers: WorkerArns): Definition {
  const main = workers[MAIN_WORKER];
  const work = { next: "Must wait?", onError: "Abort" };
  return {
    Comment: "Brings one resource to what was asked: claim, plan, act, wait, plan again, finish.",
    StartAt: "Claim",
    States: {
      // If Claim, Abort or Finish cannot reach the store, the execution fails and the sweep starts another.
      Claim: task(main, "claim", { next: "What next?" }),
      "Must wait?": {
        Type: "Choice",
        Choices: [{ Variable: "$.waitSeconds", NumericGreaterThan: 0, Next: "Wait" }],
        Default: "What next?",
      },
      Wait: { Type: "Wait", SecondsPath: "$.waitSeconds", Next: "What next?" },
      "What next?": {
        Type: "Choice",
        Choices: [
          ...OTHER_WORKERS.flatMap((worker) => [
            { And: [is("$.next", "plan"), is("$.worker", worker)], Next: stateName("Plan", worker) },
            { And: [is("$.next", "act"), is("$.worker", worker)], Next: stateName("Act", worker) },
          ]),
          { ...is("$.next", "plan"), Next: "Plan" },
          { ...is("$.next", "act"), Next: "Act" },
          { ...is("$.next", "finish"), Next: "Finish" },
        ],
        Default: "Done",
      },
      ...taskPerWorker(workers, "Plan", "plan", work),
      ...taskPerWorker(workers, "Act", "act", work),
      Abort: task(main, "abort", { next: "What next?" }),
      Finish: task(main, "finish", { next: "Done" }),
      Done: { Type: "Succeed" },
    },
  };
}
