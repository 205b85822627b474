import { followRollout } from "../client/rollouts.ts";
import type { OperationResult } from "../client/track.ts";
import { isUnsuccessful } from "../client/track.ts";
import type { Rollout } from "../schemas/api/rollouts.ts";
import type { ExitCode } from "./errors.ts";
import { EXIT } from "./errors.ts";
import { renderResult } from "./render/results.ts";
import { renderRolloutResult } from "./render/rollouts.ts";
import type { Connected } from "./service/connect.ts";
import type { Terminal } from "./terminal/terminal.ts";

const ROLLOUT_EXIT_CODES: Record<Rollout["state"], ExitCode> = {
  Succeeded: EXIT.ok,
  Running: EXIT.ok,
  AwaitingApproval: EXIT.approvalNeeded,
  Paused: EXIT.failed,
  Halted: EXIT.failed,
  Cancelled: EXIT.failed,
};

/** Tells people and programs how the work on each resource ended. `data` is what programs get. */
export function report(terminal: Terminal, results: readonly OperationResult[], data: unknown = results): ExitCode {
  for (const result of results) {
    if (result.state === "Failed") terminal.warn(renderResult(result));
    else terminal.say(renderResult(result));
  }
  terminal.data(data);
  if (results.some(isUnsuccessful)) return EXIT.failed;
  return results.some(({ state }) => state === "AwaitingApproval") ? EXIT.approvalNeeded : EXIT.ok;
}

/** Says how a rollout stands: with `wait`, once it has ended or needs someone. */
export async function reportRollout(connected: Connected, started: Rollout, wait = true): Promise<ExitCode> {
  const { terminal } = connected;
  const rollout = wait ? await followRollout(connected, started) : started;
  if (rollout.state === "Halted") terminal.warn(renderRolloutResult(rollout));
  else terminal.say(renderRolloutResult(rollout));
  terminal.data(rollout);
  return ROLLOUT_EXIT_CODES[rollout.state];
}
