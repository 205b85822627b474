import { stillStopping, stillWorking } from "../../client/interruption.ts";
import { track } from "../../client/track.ts";
import type { Operation } from "../../schemas/api/bodies.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { CommandSpec } from "../command.ts";
import { EXIT } from "../errors.ts";
import { NO_WAIT, OUTPUT } from "../options.ts";
import { hint, withHints } from "../render/hints.ts";
import { MARKS, outcome, printable } from "../render/text.ts";
import { report } from "../report.ts";
import { connectTo } from "../service/connect.ts";

export const cancelCommand: CommandSpec = {
  usage: "cancel <resource>",
  description: "stop a change between actions, or call off one that waits",
  options: [{ flags: "--now", description: "also give up the actions that have begun" }, NO_WAIT, OUTPUT],
  examples: [["Stop once the actions that have begun are done", "slipway cancel staging"]],
  async run(context, name: string, { now, wait }: { now?: boolean; wait: boolean }) {
    const connected = await connectTo(context, name, { announce: true });
    const { api, terminal, ref } = connected;
    if (wait && !now) terminal.say("Actions that have begun are finished first. To give those up too, add --now.");
    const results = await track(connected, [ref], () => api.call("cancelOperation", { ...ref, body: { now } }), {
      activity: "cancelling",
      wait,
      interruptMessage: (unfinished) => (unfinished.running.length > 0 ? stillStopping : stillWorking)(unfinished),
    });

    const [result] = results;
    if (result?.state === "Succeeded")
      terminal.warn(`${MARKS.attention} It had finished before it could be cancelled.`);
    if (result?.state !== "Cancelled") return report(terminal, results);
    const { failure } = (await api.call("getResource", ref)).status;
    const next =
      failure?.code === "Cancelled" && result.type !== "check"
        ? withHints(printable(failure.remedy))
        : whatIsNext(result);
    terminal.result(results, () => outcome(MARKS.done, formatRef(ref), "Cancelled", next));
    return EXIT.ok;
  },
};

function whatIsNext({ type, resource }: Operation): string {
  if (type === "backup" || type === "scale") return "";
  if (type === "check")
    return `A later check will try again. To keep that off: ${hint(`pause ${formatRef(resource)}`)}`;
  return "Nothing had been changed, so it keeps the spec that it was last applied with.";
}
