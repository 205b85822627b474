import type { Operation } from "../../schemas/api/bodies.ts";
import type { Failure } from "../../schemas/api/problem.ts";
import type { Ref } from "../../schemas/kinds/registry.ts";

/** A request that never became an operation, or whose operation was lost sight of. */
interface Refusal {
  resource: Ref;
  state: "Failed";
  message: string;
  failure: Failure;
}

/** How the work on one resource ended. */
export type Outcome = Operation | Refusal;

export function hasSucceeded(outcome: Outcome): outcome is Operation & { state: "Succeeded" } {
  return outcome.state === "Succeeded";
}

/** Neither done and healthy, nor on its way, nor waiting for approval. */
export function hasFallenShort(outcome: Outcome): boolean {
  if (hasSucceeded(outcome)) return outcome.phase === "Degraded";
  return ["Failed", "Superseded", "Cancelled", "Paused"].includes(outcome.state);
}
