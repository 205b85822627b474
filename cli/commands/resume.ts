import { forecast } from "../../client/forecast.ts";
import { resume } from "../../client/pause.ts";
import { refString } from "../../client/refs.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { count } from "../../schemas/values/words.ts";
import type { CommandSpec } from "../command.ts";
import { invalidArguments } from "../errors.ts";
import { OUTPUT, SELECTOR, YES } from "../options.ts";
import { renderForecast } from "../render/forecast.ts";
import { hint } from "../render/hints.ts";
import { lines, MARKS, outcome } from "../render/text.ts";
import { requireYes } from "../terminal/prompts.ts";
import { connectToScope, type ScopeFlags } from "./pause.ts";

export const resumeCommand: CommandSpec = {
  usage: "resume [resource]",
  description: "lift a pause, and carry on with what it held",
  options: [
    { flags: "--all", description: "the whole service's pause" },
    SELECTOR,
    { flags: "--dry-run", description: "with --all, only show what it would do" },
    YES,
    OUTPUT,
  ],
  examples: [
    ["One cluster", "slipway resume staging"],
    ["Those with a label", "slipway resume -l env=prod"],
    ["See what a restored service would do", "slipway resume --all --dry-run"],
  ],
  async run(context, name: string | undefined, flags: ScopeFlags & { dryRun?: boolean; yes?: boolean }) {
    if (flags.dryRun && !flags.all) {
      throw invalidArguments("--dry-run is about the whole service's pause.", "Run: slipway resume --all --dry-run");
    }
    const { connected, refs } = await connectToScope(context, name, flags);
    const { terminal, service } = connected;
    if (flags.dryRun) {
      const found = service.paused ? await forecast(connected) : { resources: [], rollouts: [] };
      terminal.result(found, () => (service.paused ? renderForecast(found, Date.now()) : "The service is not paused."));
      return;
    }
    // Only after a pause that nobody asked for. A script has said yes by running this.
    if (flags.all && service.paused?.reason && terminal.canAsk && !flags.yes) {
      terminal.warn(`\n${renderForecast(await forecast(connected), Date.now())}\n`);
      await requireYes(terminal, "Resume the whole service?");
    }

    const held = (await resume(connected, refs)).filter(({ status }) => status.paused).map(refString);
    terminal.result({ stillPaused: held }, () => {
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
