import { EXIT, type ExitCode } from "./errors.ts";
import { renderOutcome } from "./render/results.ts";
import type { Terminal } from "./terminal/terminal.ts";
import { hasFallenShort, type Outcome } from "./work/outcome.ts";

/** Tells people and programs how each resource fared. */
export function report(terminal: Terminal, outcomes: readonly Outcome[]): ExitCode {
  tell(terminal, outcomes);
  terminal.data(outcomes);
  return exitCodeOf(outcomes);
}

export function tell(terminal: Terminal, outcomes: readonly Outcome[]): void {
  for (const outcome of outcomes) {
    if (outcome.state === "Failed") terminal.warn(renderOutcome(outcome));
    else terminal.say(renderOutcome(outcome));
  }
}

export function exitCodeOf(outcomes: readonly Outcome[]): ExitCode {
  if (outcomes.some(hasFallenShort)) return EXIT.failed;
  return outcomes.some(({ state }) => state === "AwaitingApproval") ? EXIT.approvalNeeded : EXIT.ok;
}
