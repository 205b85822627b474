import * as z from "zod";
import { matching } from "../kinds/fields.ts";
import { closed } from "../values/check.ts";
import { actionSchema } from "./plan.ts";
import { failureSchema } from "./problem.ts";
import { reasonSchema } from "./reason.ts";
import { MOST_WAVES, soakSchema, type WaveRule, waveRuleSchema } from "./rollout-policy.ts";

export const ROLLOUT_LIMITS = {
  members: 500,
  /** The members with their destructive actions, which have to fit in one reply. */
  planBytes: 4 * 1024 * 1024,
} as const;

export const rolloutIdSchema = matching(/^ro-\w{1,40}$/, "is not a rollout's ID", "Find it with: slipway rollout list");

const selectorSchema = matching(
  /^((100|[1-9]\d?)%|\w[\w./-]{0,62}=[\w./-]{0,63})$/,
  "is neither a label nor a percentage",
  "Write the waves like env=staging,25%,100%.",
);

/** How a rollout is paced. */
export const paceShape = {
  /** Labels and percentages, or the waves of a RolloutPolicy. */
  waves: z.union([z.array(selectorSchema).min(1).max(MOST_WAVES), z.array(waveRuleSchema).min(1).max(MOST_WAVES)]),
  /** How long each wave has to stay Ready, unless it has a soak of its own. */
  soak: soakSchema.default("0s"),
};

export const rolloutRequestSchema = closed({
  ...paceShape,
  /** One successful preview for each resource. It has stored the spec, and shows what may be approved. */
  previews: z
    .array(z.string().regex(/^op-\w{1,40}$/))
    .min(1)
    .max(ROLLOUT_LIMITS.members),
  /** Holds each member to the actions of its preview, as a saved plan does. */
  exactly: z.boolean().optional(),
  /** The rollouts that end with this one's acceptance. */
  replaces: z.array(rolloutIdSchema).max(ROLLOUT_LIMITS.members).optional(),
});
export type RolloutRequest = z.infer<typeof rolloutRequestSchema>;

export type Pace = Pick<RolloutRequest, "waves" | "soak">;

export function isPolicy(waves: Pace["waves"]): waves is WaveRule[] {
  return typeof waves[0] !== "string";
}

/** The wave is named, so that a request which is sent again does not open the next gate too. */
export const promotionSchema = closed({ wave: z.int().min(1) });

export const waveSchema = z.object({
  selector: z.string(),
  /** The count or percentage of its selector's changes that it reaches, if that has steps. */
  step: z.string().optional(),
  soak: z.string(),
  gate: z.literal("manual").optional(),
  size: z.number(),
  promotedBy: z.string().optional(),
});
export type WaveView = z.infer<typeof waveSchema>;

export const rolloutSchema = z.object({
  id: z.string(),
  state: z.enum(["AwaitingApproval", "AwaitingPromotion", "Running", "Paused", "Halted", "Cancelled", "Succeeded"]),
  message: z.string(),
  waves: z.array(waveSchema),
  /** How many waves have passed their soak. */
  wavesDone: z.number(),
  /** How many have been begun. */
  wavesSubmitted: z.number(),
  soak: z.string(),
  soakEndsAt: z.string().optional(),
  /** When it is called off, if it still awaits approval then. */
  expiresAt: z.string().optional(),
  requestedBy: z.string(),
  reason: reasonSchema.optional(),
  approvedBy: z.string().optional(),
  createdAt: z.string(),
  finishedAt: z.string().optional(),
  failure: failureSchema.optional(),
});
export type Rollout = z.infer<typeof rolloutSchema>;

export const rolloutMemberSchema = z.object({
  resource: z.string(),
  /** Counts from 1. */
  wave: z.number(),
  /** A member that is up to date is only checked. */
  intent: z.enum(["apply", "delete", "check"]),
  set: z.string().optional(),
  /** This rollout, or one that it replaced, has applied it, and no soak has passed since. */
  isUnproven: z.boolean().optional(),
  /** What an approval of the rollout covers. */
  destructive: z.array(actionSchema),
});
export type RolloutMember = z.infer<typeof rolloutMemberSchema>;
