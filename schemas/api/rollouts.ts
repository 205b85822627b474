import * as z from "zod";
import { matching } from "../kinds/fields.ts";
import { closed } from "../values/check.ts";
import { spanSchema } from "../values/duration.ts";
import { actionSchema } from "./plan.ts";
import { failureSchema } from "./problem.ts";

export const ROLLOUT_LIMITS = {
  members: 500,
  waves: 20,
  /** The members with their destructive actions, which have to fit in one reply. */
  planBytes: 4 * 1024 * 1024,
} as const;

export const rolloutIdSchema = matching(/^ro-\w{1,40}$/, "is not a rollout's ID", "Find it with: slipway rollout list");

/** How a rollout is paced. */
export const paceShape = {
  waves: z
    .array(
      matching(
        /^((100|[1-9]\d?)%|\w[\w./-]{0,62}=[\w./-]{0,63})$/,
        "is neither a label nor a percentage",
        "Write the waves like env=staging,25%,100%.",
      ),
    )
    .min(1)
    .max(ROLLOUT_LIMITS.waves),
  /** How long each wave has to stay Ready. */
  soak: spanSchema("0s", "7d").default("0s"),
};

export const rolloutRequestSchema = closed({
  ...paceShape,
  /** One successful preview for each resource. It has stored the spec, and shows what may be approved. */
  previews: z
    .array(z.string().regex(/^op-\w{1,40}$/))
    .min(1)
    .max(ROLLOUT_LIMITS.members),
});
export type RolloutRequest = z.infer<typeof rolloutRequestSchema>;

export type Pace = Omit<RolloutRequest, "previews">;

export const rolloutSchema = z.object({
  id: z.string(),
  state: z.enum(["AwaitingApproval", "Running", "Paused", "Halted", "Cancelled", "Succeeded"]),
  message: z.string(),
  waves: z.array(z.object({ selector: z.string(), size: z.number() })),
  /** How many waves have passed their soak. */
  wavesDone: z.number(),
  soak: z.string(),
  soakEndsAt: z.string().optional(),
  /** When it is called off, if it still awaits approval then. */
  expiresAt: z.string().optional(),
  requestedBy: z.string(),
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
  /** What an approval of the rollout covers. */
  destructive: z.array(actionSchema),
});
export type RolloutMember = z.infer<typeof rolloutMemberSchema>;
