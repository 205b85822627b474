import { renderingsOf } from "../../client/addons/prepare.ts";
import { plan } from "../../client/apply.ts";
import { hasErrorCode, toFailure } from "../../client/errors.ts";
import type { KeyOptions } from "../../client/files/logins.ts";
import { prepareResources } from "../../client/files/prepare.ts";
import { actionsIn } from "../../client/previews.ts";
import { planPruning, type SetOptions } from "../../client/prune.ts";
import { toPlanEntry } from "../../client/saved-plan.ts";
import { hasSucceeded } from "../../client/track.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { EXIT } from "../errors.ts";
import { writePlanFile } from "../files/plan-file.ts";
import { loadSpecs } from "../files/specs.ts";
import { CLAIM_OPTIONS, type ClaimFlags, FILES, KEY_OPTIONS, OUTPUT, SET_OPTIONS, toClaim } from "../options.ts";
import { hint } from "../render/hints.ts";
import { type PlanComment, renderFailureComment, renderPlanComment } from "../render/markdown.ts";
import { shellWord } from "../render/text.ts";
import { report } from "../report.ts";
import { connect } from "../service/connect.ts";
import { FORMATS } from "../terminal/terminal.ts";

interface PlanFlags extends KeyOptions, SetOptions, ClaimFlags {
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
    ...SET_OPTIONS,
    ...KEY_OPTIONS,
    ...CLAIM_OPTIONS,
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

    const { results } = planned;
    const failed = results.filter((result) => !hasSucceeded(result));
    if (!results.every(hasSucceeded)) return report(terminal, failed);
    terminal.data(results);
    return flags.detailedExitcode && actionsIn(results).length > 0 ? EXIT.changes : EXIT.ok;
  },
};

async function planFiles(context: CommandContext, flags: PlanFlags): Promise<PlanComment> {
  const { file: files, set, out, prune = false, serviceKey = false } = flags;
  const claim = toClaim(flags);
  const specs = await loadSpecs(context, files);
  const connected = await connect(context, { announce: true });
  const { service, terminal } = connected;
  const { prunes, kept } = await planPruning(connected, specs, flags);
  const prepared = await prepareResources(connected, specs, flags);
  const results = await plan(connected, prepared, { ...flags, claim, prunes });

  if (out !== undefined && results.every(hasSucceeded)) {
    const inputs = { files, set, prune, claim, serviceKey };
    await writePlanFile(out, {
      service: service.id,
      inputs,
      resources: results.map(toPlanEntry),
      renderings: renderingsOf(prepared),
    });
    terminal.say(`To apply exactly this: ${hint(`apply --plan ${shellWord(out)}`)}`);
  }
  return { service, set, results, kept };
}
