import * as z from "zod";
import { matching, nameSchema } from "../kinds/fields.ts";
import { API_VERSION } from "../kinds/resource.ts";
import { selectorSchema } from "../kinds/settings/fields.ts";
import { closed } from "../values/check.ts";
import { spanSchema } from "../values/duration.ts";

export const MOST_WAVES = 20;

export const soakSchema = spanSchema("0s", "7d");

const stepSchema = z.union([
  z.int().min(1),
  matching(
    /^([1-9]\d*|(100|[1-9]\d?)%)$/,
    "is neither a count nor a percentage",
    "Write the steps like [1, 25%, 100%].",
  ),
]);

export const waveRuleSchema = closed({
  where: selectorSchema
    .optional()
    .describe("A label selector. The wave takes what matches and is in no earlier wave. Without it, all the rest."),
  steps: z
    .array(stepSchema)
    .min(1)
    .max(MOST_WAVES)
    .optional()
    .describe("Cumulative counts or percentages of the wave's changes, such as [1, 25%, 100%]. The rest comes last."),
  soak: soakSchema.optional().describe("How long the wave, and each of its steps, has to stay Ready: up to 7d."),
  gate: z.literal("manual").optional().describe("The wave waits for: slipway rollout promote ID"),
});
export type WaveRule = z.infer<typeof waveRuleSchema>;

export const ROLLOUT_POLICY = "RolloutPolicy";

/** It is among the files of a plan or an apply, and is not stored. */
export const rolloutPolicySchema = closed({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal(ROLLOUT_POLICY),
  metadata: closed({ name: nameSchema }),
  spec: closed({ waves: z.array(waveRuleSchema).min(1).max(MOST_WAVES).describe("In the order of the rollout.") }),
});
export type RolloutPolicy = z.infer<typeof rolloutPolicySchema>;
