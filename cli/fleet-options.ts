import type { PlanOptions } from "../client/fleet/plan.ts";
import { parsePace } from "../client/fleet/waves.ts";
import type { Pace } from "../schemas/api/rollouts.ts";
import type { OptionSpec } from "./command.ts";
import { invalidArguments } from "./errors.ts";
import { CLAIM_OPTIONS, type ClaimFlags, KEY_OPTIONS, SELECTOR, SET_OPTIONS, toClaim } from "./options.ts";

// The options that say what a plan or an apply is of.

export const FLEET_OPTIONS: OptionSpec[] = [
  SELECTOR,
  ...SET_OPTIONS,
  { flags: "--skip-unreachable", description: "leave out the clusters that cannot be reached, and say which" },
  { flags: "--waves <list>", description: "roll out in these waves, such as env=staging,25%,100%" },
  { flags: "--no-waves", description: "change everything at once, despite a RolloutPolicy" },
  { flags: "--soak <time>", description: "with --waves, how long each must stay Ready, such as 10m" },
  ...KEY_OPTIONS,
  ...CLAIM_OPTIONS,
];

export interface FleetFlags extends PlanOptions, ClaimFlags {
  waves?: string | false;
  soak?: string;
}

export function toPlanOptions<Flags extends FleetFlags>(flags: Flags): Flags {
  return { ...flags, claim: toClaim(flags), pace: toPace(flags) };
}

function toPace({ waves, soak }: FleetFlags): Pace | false | undefined {
  if (typeof waves === "string")
    return parsePace(
      waves.split(",").map((wave) => wave.trim()),
      soak,
    );
  if (soak === undefined) return waves;
  throw invalidArguments("--soak needs --waves.", "For one wave: --waves 100%. A RolloutPolicy has soaks of its own.");
}
