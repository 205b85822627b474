import type { OperationSummary, Phase, ResourceSummary } from "../schemas/api/bodies.ts";
import type { Risk } from "../schemas/api/plan.ts";
import type { Rollout } from "../schemas/api/rollouts.ts";

// How the page names and colours what the API reports.

export type Tone = "good" | "busy" | "warning" | "bad" | "quiet";

/** The most pressing first. */
export const PHASE_TONES: Record<Phase, Tone> = {
  Failed: "bad",
  AwaitingApproval: "warning",
  Degraded: "warning",
  Drifted: "warning",
  AwaitingWindow: "busy",
  Deleting: "busy",
  Applying: "busy",
  Pending: "busy",
  Ready: "good",
};

export const STATE_TONES: Record<OperationSummary["state"], Tone> = {
  Queued: "busy",
  AwaitingWindow: "busy",
  Running: "busy",
  Succeeded: "good",
  Paused: "warning",
  AwaitingApproval: "warning",
  Failed: "bad",
  Cancelled: "quiet",
  Superseded: "quiet",
};

export const ROLLOUT_TONES: Record<Rollout["state"], Tone> = {
  AwaitingApproval: "warning",
  AwaitingPromotion: "warning",
  Running: "busy",
  Paused: "warning",
  Halted: "bad",
  Cancelled: "quiet",
  Succeeded: "good",
};

export const RISK_TONES: Record<Risk, Tone> = { safe: "good", disruptive: "warning", destructive: "bad" };

/** Only a check of a resource at rest can say that there is none. */
export function driftOf({ policy, status }: ResourceSummary): string | undefined {
  if (status.phase === "Drifted") return "Differs";
  if (policy.drift === "ignore") return "Ignored";
  return status.phase === "Ready" ? "None" : undefined;
}
