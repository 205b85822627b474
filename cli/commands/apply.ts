import { type ApplyOptions, apply } from "../../client/apply.ts";
import type { KeyOptions } from "../../client/files/logins.ts";
import { prepareResources } from "../../client/files/prepare.ts";
import { actionsIn } from "../../client/previews.ts";
import { planPruning, type SetOptions } from "../../client/prune.ts";
import { parsePace, startRollout } from "../../client/rollouts.ts";
import { requireSameService } from "../../client/saved-plan.ts";
import { hasSucceeded, type OperationResult } from "../../client/track.ts";
import { ROLLOUT_LIMITS } from "../../schemas/api/rollouts.ts";
import type { SourcedResource } from "../../schemas/formats/index.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { type ExitCode, invalidArguments } from "../errors.ts";
import { readPlanFile } from "../files/plan-file.ts";
import { loadSpecs } from "../files/specs.ts";
import {
  ALLOW_DESTRUCTIVE,
  CLAIM_OPTIONS,
  type ClaimFlags,
  FILES,
  KEY_OPTIONS,
  NO_WAIT,
  OUTPUT,
  SET_OPTIONS,
  toClaim,
  YES,
} from "../options.ts";
import { report, reportRollout } from "../report.ts";
import { type Connected, connect } from "../service/connect.ts";

interface ApplyFlags extends ApplyOptions, SetOptions, KeyOptions, ClaimFlags {
  file?: string[];
  plan?: string;
  waves?: string;
  soak?: string;
}

export const applyCommand: CommandSpec = {
  usage: "apply",
  description: "show the plan, ask, and follow the change to its end",
  options: [
    FILES,
    {
      flags: "--plan <file>",
      description: "apply exactly what plan --out saved, or refuse",
      conflicts: ["set", "prune", "adopt", "takeOver", "serviceKey"],
    },
    ...SET_OPTIONS,
    // A saved plan and a pruning have no place in the waves, and an adoption changes nothing that could be soaked.
    {
      flags: "--waves <list>",
      description: "roll out in waves, such as env=staging,25%,100%",
      conflicts: ["plan", "prune", "adopt", "takeOver"],
    },
    { flags: "--soak <time>", description: "how long each wave must stay Ready, such as 10m" },
    YES,
    ALLOW_DESTRUCTIVE,
    ...KEY_OPTIONS,
    ...CLAIM_OPTIONS,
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
    if (flags.waves !== undefined || flags.soak !== undefined) return await applyInWaves(context, flags);
    if (flags.plan !== undefined) return await applySavedPlan(context, flags.plan, flags);
    if (!flags.file) throw invalidArguments("Say what to apply.", "Name files with -f, or a saved plan with --plan.");
    const specs = await loadSpecs(context, flags.file);
    return await applySpecs(await connect(context, { announce: true }), specs, { ...flags, claim: toClaim(flags) });
  },
};

export async function applySpecs(connected: Connected, specs: SourcedResource[], flags: ApplyFlags): Promise<ExitCode> {
  const { terminal } = connected;
  const { prunes } = await planPruning(connected, specs, flags);
  const resources = await prepareResources(connected, specs, flags);
  const results = await apply(connected, resources, { ...flags, prunes });
  const exitCode = report(terminal, results);
  if (results.every(didNothing)) terminal.say("Nothing changed: every resource already matched its spec.");
  return exitCode;
}

function didNothing(result: OperationResult): boolean {
  if (!hasSucceeded(result) || result.type !== "apply") return false;
  return result.steps.length + actionsIn([result]).length === 0 && !result.plan?.warnings.length;
}

/** The review was the answer to "Apply this plan?", but it approves nothing destructive. */
async function applySavedPlan(context: CommandContext, path: string, flags: ApplyFlags): Promise<ExitCode> {
  const savedPlan = await readPlanFile(path);
  const { files, ...inputs } = savedPlan.inputs;
  if (!flags.file && files.includes("-")) {
    throw invalidArguments("The plan was made from standard input.", "Give the same again, with -f -.");
  }
  const specs = await loadSpecs(context, flags.file ?? files);
  const connected = await connect(context, { announce: true });
  requireSameService(connected.service, savedPlan);
  return await applySpecs(connected, specs, { ...flags, ...inputs, yes: true, savedPlan });
}

async function applyInWaves(context: CommandContext, flags: ApplyFlags): Promise<ExitCode> {
  const waves = flags.waves?.split(",").map((wave) => wave.trim());
  if (!waves) throw invalidArguments("--soak needs --waves.", "For one wave: --waves 100%");
  if (!flags.file) throw invalidArguments("Say what to roll out.", "Name files with -f.");
  const pace = parsePace(waves, flags.soak);
  const specs = await loadSpecs(context, flags.file);
  if (specs.length > ROLLOUT_LIMITS.members) {
    const message = `A rollout takes up to ${ROLLOUT_LIMITS.members} resources, and these are ${specs.length}.`;
    throw invalidArguments(message, "Split them into several rollouts.");
  }

  const connected = await connect(context, { announce: true });
  // Only for its notice of the set's members that have no file: a rollout prunes none.
  await planPruning(connected, specs, flags);
  const started = await startRollout(connected, await prepareResources(connected, specs, flags), pace, flags);
  return Array.isArray(started)
    ? report(connected.terminal, started)
    : await reportRollout(connected, started, flags.wait);
}
