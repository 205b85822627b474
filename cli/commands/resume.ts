import { resume } from "../../client/pause.ts";
import { refString } from "../../client/refs.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { count } from "../../schemas/values/words.ts";
import type { CommandSpec } from "../command.ts";
import { OUTPUT, SELECTOR } from "../options.ts";
import { hint } from "../render/hints.ts";
import { lines, MARKS, outcome } from "../render/text.ts";
import { connectToScope, type ScopeFlags } from "./pause.ts";

export const resumeCommand: CommandSpec = {
  usage: "resume [resource]",
  description: "lift a pause, and carry on with what it held",
  options: [{ flags: "--all", description: "the whole service's pause" }, SELECTOR, OUTPUT],
  examples: [
    ["One cluster", "slipway resume staging"],
    ["Those with a label", "slipway resume -l env=prod"],
  ],
  async run(context, name: string | undefined, flags: ScopeFlags) {
    const { connected, refs } = await connectToScope(context, name, flags);
    const held = (await resume(connected, refs)).filter(({ status }) => status.paused).map(refString);
    connected.terminal.result({ stillPaused: held }, () => {
      if (refs && held.length > 0) {
        return `${MARKS.attention} The whole service is still paused. To lift that: ${hint("resume --all")}`;
      }
      return lines(
        ...(refs?.map(formatRef) ?? ["The service"]).map((subject) => outcome(MARKS.done, subject, "Resumed")),
        held.length > 0 && `  ${count(held.length, "resource")} still paused by name: ${held.join(", ")}`,
      );
    });
  },
};
