import { stillStopping, stillWorking } from "../../client/interruption.ts";
import { resolveRef } from "../../client/refs.ts";
import { track } from "../../client/track.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { hint, withHints } from "../render/hints.ts";
import { bold, indent, lines, MARKS, printable } from "../render/text.ts";
import { report } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";
import type { Outcome } from "../work/outcome.ts";

interface CancelOptions {
  now?: boolean;
  wait: boolean;
}

export function cancel(context: Context, name: string, options: CancelOptions): Promise<ExitCode> {
  return withService(context, (connected) => cancelNamed(connected, name, options), { announce: true });
}

async function cancelNamed(connected: Connected, name: string, { now, wait }: CancelOptions): Promise<ExitCode> {
  const { api, terminal } = connected;
  const ref = await resolveRef(api, name);
  if (wait && !now) terminal.say("Actions that have begun are finished first. To give those up too, add --now.");
  const outcomes = await track(connected, [{ ref, start: () => api.control.cancel(ref, { now }) }], {
    label: "cancelling",
    bound: "whole",
    wait,
    interruptMessage: (standing) => (standing.running.length > 0 ? stillStopping : stillWorking)(standing),
  });
  const [outcome] = outcomes;
  if (outcome?.state === "Succeeded") terminal.warn(`${MARKS.attention} It had finished before it could be cancelled.`);
  if (outcome?.state !== "Cancelled") return report(terminal, outcomes);

  const { status } = await api.resources.get(ref);
  terminal.result(outcomes, () =>
    lines(
      `${MARKS.done} ${bold(formatRef(ref))}: Cancelled`,
      indent(
        status.failure?.code === "Cancelled" && outcome.type !== "check"
          ? withHints(printable(status.failure.remedy))
          : whatIsNext(outcome),
      ),
    ),
  );
  return EXIT.ok;
}

function whatIsNext({ type, resource }: Extract<Outcome, { type: unknown }>): string {
  if (type === "backup") return "";
  if (type === "check")
    return `A later check will try again. To keep that off: ${hint(`pause ${formatRef(resource)}`)}`;
  return "Nothing had been changed, so it keeps the spec that it was last applied with.";
}
