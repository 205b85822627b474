import { isSubmission, type ResourceRecord } from "./records.ts";

/** What a resource's record amounts to. Other code asks here, and does not read the queue or the generations itself. */
export interface State {
  /**
   * Its newest change is queued or running (`underWay`, `cancelling`), has stopped at a failure or for approval
   * (`waiting`), was `cancelled` part-way, or is `done`.
   */
  change: "underWay" | "cancelling" | "waiting" | "cancelled" | "done";
  /** A change is queued or running. */
  isChanging: boolean;
  /** Its newest generation has been applied. The same may be running again. */
  isConverged: boolean;
  /** No operation of any type is queued or running. */
  isIdle: boolean;
  /** The sweep has an applied spec to compare it with, and nothing else is working on it. */
  isCheckable: boolean;
  /** Other resources can be built on it. */
  isInPlace: boolean;
  /** The applied spec says what should exist, and its policy wants drift undone. */
  mayRepair: boolean;
}

export function stateOf(resource: ResourceRecord): State {
  const { active, queued, applied, desired, generation, midChange, adopted, status } = resource;
  const newest = [queued, active].find((entry) => entry && isSubmission(entry.type));
  const isConverged = applied?.generation === generation;
  const isIdle = active === undefined && queued === undefined;
  const stopped = status.failure?.code === "Cancelled" ? "cancelled" : "waiting";
  const running = newest?.cancel ? "cancelling" : "underWay";
  const change = newest ? running : isConverged ? "done" : stopped;
  return {
    change,
    isChanging: newest !== undefined,
    isConverged,
    isIdle,
    isCheckable: isIdle && applied !== undefined,
    isInPlace: change === "done" && desired.intent === "apply",
    mayRepair: desired.policy.drift === "repair" && !midChange && !adopted,
  };
}

/** Its change waits for its own window, or for that of a resource which has to go first. */
export function awaitsWindow(resource: ResourceRecord): boolean {
  return resource.status.phase === "AwaitingWindow" && stateOf(resource).change === "waiting";
}
