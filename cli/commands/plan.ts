import { hasErrorCode, toFailure } from "../../client/errors.ts";
import { planFleet } from "../../client/fleet/plan.ts";
import { toPlanFile } from "../../client/fleet/saved-plan.ts";
import { actionsIn } from "../../client/previews.ts";
import { hasSucceeded } from "../../client/track.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { EXIT } from "../errors.ts";
import { writePlanFile } from "../files/plan-file.ts";
import { loadFleet } from "../files/specs.ts";
import { FLEET_OPTIONS, type FleetFlags, toPlanOptions } from "../fleet-options.ts";
import { FILES, OUTPUT } from "../options.ts";
import { hint } from "../render/hints.ts";
import { type PlanComment, renderFailureComment, renderPlanComment } from "../render/markdown.ts";
import { shellWord } from "../render/text.ts";
import { report } from "../report.ts";
import { connect } from "../service/connect.ts";
import { FORMATS } from "../terminal/terminal.ts";

interface PlanFlags extends FleetFlags {
  file: string[];
  out?: string;
  detailedExitcode?: boolean;
}

export const planCommand: CommandSpec = {
  usage: "plan",
  description: "show what applying files would change",
  options: [
    { ...FILES, isRequired: true },
    { flags: "--detailed-exitcode", description: "exit 2 if there are changes" },
    { flags: "--out <file>", description: "save the plan, for apply --plan" },
    ...FLEET_OPTIONS,
    { ...OUTPUT, choices: [...FORMATS, "markdown"] },
  ],
  examples: [
    ["See what would change", "slipway plan -f staging.yaml"],
    ["Write a pull request's comment, and save the plan", "slipway plan -f clusters/ -o markdown --out plan.json"],
  ],
  async run(context, flags: PlanFlags) {
    const { terminal } = context;
    const planned = await planFiles(context, flags).catch((error: unknown) => {
      // Otherwise the comment on an earlier push would stay, and pass for this one's.
      if (!hasErrorCode(error, "Interrupted"))
        terminal.markdown(() => renderFailureComment(toFailure(error), flags.set));
      throw error;
    });
    terminal.markdown(() => renderPlanComment(planned));

    const { results, rollout, skipped } = planned;
    const failed = results.filter((result) => !hasSucceeded(result));
    if (!results.every(hasSucceeded)) return report(terminal, failed);
    const waveOf = new Map(rollout?.waves.flatMap(({ members }, index) => members.map(({ ref }) => [ref, index + 1])));
    terminal.data([
      ...results.map((result) => ({ ...result, wave: waveOf.get(formatRef(result.resource)) })),
      ...skipped,
    ]);
    return flags.detailedExitcode && (rollout || actionsIn(results).length > 0) ? EXIT.changes : EXIT.ok;
  },
};

async function planFiles(context: CommandContext, flags: PlanFlags): Promise<PlanComment> {
  const options = toPlanOptions(flags);
  const { file: files, set, out, claim, pace, selector, skipUnreachable, prune = false, serviceKey = false } = options;
  const fleet = await loadFleet(context, files);
  const connected = await connect(context, { announce: true });
  const { service, terminal } = connected;
  const plan = await planFleet(connected, fleet, options);

  if (out !== undefined && plan.results.every(hasSucceeded)) {
    const inputs = { files, set, prune, claim, serviceKey, selector: selector?.text, skipUnreachable, pace };
    await writePlanFile(out, toPlanFile(service, inputs, plan, plan.results));
    terminal.say(`To apply exactly this: ${hint(`apply --plan ${shellWord(out)}`)}`);
  }
  return { ...plan, service, set, selector: selector?.text };
}
