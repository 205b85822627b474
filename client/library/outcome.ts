import type { Operation } from "../../schemas/api/bodies.ts";
import type { Rollout } from "../../schemas/api/rollouts.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { ClientError } from "../errors.ts";
import { isUnsuccessful } from "../track.ts";
import type { Outcome, Result, Skipped } from "./types.ts";

/** Work that did not go through. The code, the remedy and the problems are those of the first failure. */
export class OperationError extends ClientError<string> {
  constructor(
    subject: string,
    { state, message, failure }: Pick<Result | Rollout, "message" | "failure"> & { state: string },
    remedy: string,
    /** Of every resource, since one that fails does not stop the others. */
    readonly results: Result[],
    readonly rollout?: Rollout,
  ) {
    super(
      failure?.code ?? state,
      `${subject}: ${failure?.message ?? message}`,
      failure?.remedy ?? remedy,
      failure?.problems,
    );
  }
}

export function requireSuccess(results: Result[]): Operation[] {
  const failed = results.find(isUnsuccessful);
  if (!failed) return results as Operation[];
  const ref = formatRef(failed.resource);
  const state = failed.state === "Succeeded" ? "Degraded" : failed.state;
  throw new OperationError(ref, { ...failed, state }, `See more with: slipway describe ${ref}`, results);
}

export function requireOnCourse(rollout: Rollout, results: Result[] = []): Rollout & { state: Outcome["state"] } {
  const { id, state } = rollout;
  if (state !== "Halted" && state !== "Cancelled" && state !== "Paused") return { ...rollout, state };
  throw new OperationError(id, rollout, `See more with: slipway rollout watch ${id}`, results, rollout);
}

export function outcomeOf(all: Result[], skipped: Skipped[] = [], rollout?: Rollout): Outcome {
  const results = requireSuccess(all);
  const awaiting = results.filter(({ state }) => state === "AwaitingApproval");
  if (rollout) return { state: requireOnCourse(rollout, results).state, results, awaiting, rollout, skipped };
  const has = (wanted: Operation["state"]): boolean => results.some(({ state }) => state === wanted);
  const isDone = results.every(({ state }) => state === "Succeeded");
  const state = (["AwaitingApproval", "AwaitingWindow"] as const).find(has) ?? (isDone ? "Succeeded" : "Running");
  return { state, results, awaiting, skipped };
}
