import { type ApplyOptions, applyFleet } from "../../client/fleet/apply.ts";
import { actionsIn } from "../../client/previews.ts";
import { type ReasonOptions, withReason } from "../../client/reason.ts";
import { hasSucceeded, type OperationResult } from "../../client/track.ts";
import type { Fleet } from "../../schemas/formats/index.ts";
import { parseSelector } from "../../schemas/values/selector.ts";
import type { CommandSpec } from "../command.ts";
import { type ExitCode, invalidArguments } from "../errors.ts";
import { readPlanFile } from "../files/plan-file.ts";
import { loadFleet } from "../files/specs.ts";
import { FLEET_OPTIONS, type FleetFlags, toPlanOptions } from "../fleet-options.ts";
import { ALLOW_DESTRUCTIVE, FILES, NO_WAIT, OUTPUT, YES } from "../options.ts";
import { MESSAGE, NOW } from "../reason.ts";
import { renderSkipped } from "../render/plan.ts";
import { report, reportRollout } from "../report.ts";
import { type Connected, connect } from "../service/connect.ts";

interface ApplyFlags extends ApplyOptions, FleetFlags, ReasonOptions {
  plan?: string;
}

export const applyCommand: CommandSpec = {
  usage: "apply",
  description: "show the plan, ask, and follow the change to its end",
  options: [
    FILES,
    {
      flags: "--plan <file>",
      description: "apply exactly what plan --out saved, or refuse",
      conflicts: ["selector", "set", "prune", "skipUnreachable", "waves", "soak", "adopt", "takeOver", "serviceKey"],
    },
    ...FLEET_OPTIONS,
    MESSAGE,
    NOW,
    YES,
    ALLOW_DESTRUCTIVE,
    NO_WAIT,
    OUTPUT,
  ],
  examples: [
    ["Show the plan, ask, and apply", "slipway apply -f staging.yaml"],
    ["In CI, also delete what has no file any more", "slipway apply -f clusters/ --set fleet --prune --yes"],
    [
      "Staging first, then a quarter, then the rest",
      "slipway apply -f clusters/ --waves env=staging,25%,100% --soak 10m",
    ],
  ],
  async run(context, flags: ApplyFlags) {
    const options = flags.plan === undefined ? toPlanOptions(flags) : await fromSavedPlan(flags.plan, flags);
    if (!options.file) throw invalidArguments("Say what to apply.", "Name files with -f, or a saved plan with --plan.");
    const fleet = await loadFleet(context, options.file);
    return await applySpecs(await withReason(await connect(context, { announce: true }), options), fleet, options);
  },
};

export async function applySpecs(connected: Connected, fleet: Fleet, options: ApplyOptions): Promise<ExitCode> {
  const { terminal } = connected;
  const { results, rollout, skipped, cancelled } = await applyFleet(connected, fleet, options);
  const exitCode = rollout
    ? await reportRollout(connected, rollout, options.wait, skipped.length > 0 ? { skipped } : {})
    : report(terminal, results, [...results, ...skipped]);
  // The plan that said so may have scrolled away.
  if (skipped.length > 0) terminal.warn(renderSkipped(skipped));
  else if (cancelled) terminal.say(`Cancelled: ${cancelled.join(", ")}`);
  else if (!rollout && results.every(didNothing))
    terminal.say("Nothing changed: every resource already matched its spec.");
  return exitCode;
}

function didNothing(result: OperationResult): boolean {
  if (!hasSucceeded(result) || result.type !== "apply") return false;
  return result.steps.length + actionsIn([result]).length === 0 && !result.plan?.warnings.length;
}

/** The review was the answer to "Apply this plan?", but it approves nothing destructive. */
async function fromSavedPlan(path: string, flags: ApplyFlags): Promise<ApplyFlags> {
  const savedPlan = await readPlanFile(path);
  const { files, selector, ...inputs } = savedPlan.inputs;
  if (!flags.file && files.includes("-")) {
    throw invalidArguments("The plan was made from standard input.", "Give the same again, with -f -.");
  }
  const file = flags.file ?? files;
  return { ...flags, ...inputs, file, selector: parseSelector(selector ?? ""), yes: true, savedPlan };
}
