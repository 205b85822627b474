import { planOf } from "../client/previews.ts";
import { refString } from "../client/refs.ts";
import { followRollout } from "../client/rollouts.ts";
import { isUnsuccessful, type OperationResult } from "../client/track.ts";
import type { ResourceSummary } from "../schemas/api/bodies.ts";
import { actionsToApprove, needsSecondPerson } from "../schemas/api/plan.ts";
import type { Rollout } from "../schemas/api/rollouts.ts";
import { formatRef } from "../schemas/kinds/registry.ts";
import { EXIT, type ExitCode } from "./errors.ts";
import { renderFailure } from "./render/failure.ts";
import { hint } from "./render/hints.ts";
import { renderActions } from "./render/plan.ts";
import { renderRolloutResult } from "./render/rollouts.ts";
import { MARKS, outcome, printable } from "./render/text.ts";
import type { Connected } from "./service/connect.ts";
import type { Terminal } from "./terminal/terminal.ts";

const ROLLOUT_EXIT_CODES: Record<Rollout["state"], ExitCode> = {
  Succeeded: EXIT.ok,
  Running: EXIT.ok,
  AwaitingApproval: EXIT.approvalNeeded,
  AwaitingPromotion: EXIT.approvalNeeded,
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
  if (results.some(({ state }) => state === "AwaitingApproval")) return EXIT.approvalNeeded;
  return results.some(({ state }) => state === "AwaitingWindow") ? EXIT.awaitsWindow : EXIT.ok;
}

/** Says how a rollout stands: with `wait`, once it has ended or needs someone. Programs also get `more`. */
export async function reportRollout(
  connected: Connected,
  started: Rollout,
  wait = true,
  more: object = {},
): Promise<ExitCode> {
  const { terminal } = connected;
  const rollout = wait ? await followRollout(connected, started) : started;
  if (rollout.state === "Halted") terminal.warn(renderRolloutResult(rollout));
  else terminal.say(renderRolloutResult(rollout));
  terminal.data({ ...rollout, ...more });
  // A gate is part of a rollout's course, which whoever does not wait has left to others.
  return !wait && rollout.state === "AwaitingPromotion" ? EXIT.ok : ROLLOUT_EXIT_CODES[rollout.state];
}

export function renderUnhealthy(resource: ResourceSummary): string {
  const ref = refString(resource);
  const { phase, message, failure } = resource.status;
  return failure ? renderFailure(failure, ref) : outcome(MARKS.attention, ref, `${phase}. ${printable(message)}`);
}

export function renderResult(result: OperationResult): string {
  const ref = formatRef(result.resource);
  const message = printable(result.message);
  const done = (text: string, next?: string): string => outcome(MARKS.done, ref, text, next);
  const notice = (text: string, ...next: (string | undefined)[]): string =>
    outcome(MARKS.attention, ref, text, ...next);

  switch (result.state) {
    case "Succeeded":
      return result.phase === "Degraded" || result.phase === "Drifted"
        ? notice(`${result.phase}. ${message}`)
        : done(message);
    case "Queued":
    case "Running":
      return done("Accepted.", `To follow it: ${hint(`reconcile ${ref}`)}`);
    case "AwaitingApproval": {
      const awaiting = actionsToApprove(planOf(result));
      return notice(
        `These actions need ${needsSecondPerson(awaiting) ? "a second person's " : ""}approval:`,
        renderActions(awaiting),
        `To approve them: ${hint(`approve ${ref}`)}`,
      );
    }
    case "AwaitingWindow":
      return notice(
        `${message}.`,
        "It then goes ahead by itself. To go ahead at once, repeat the command with --now -m REASON.",
      );
    case "Superseded":
      return notice("A newer submission replaced this one.", `To see what it asks for: ${hint(`describe ${ref}`)}`);
    case "Paused":
      return notice(`${message}. It is accepted, and waits.`, `To carry on: ${hint(`resume ${ref}`)}`);
    case "Cancelled":
    case "Failed":
      return renderFailure(result.failure ?? { code: "Failed", message, remedy: "" }, ref);
  }
}
