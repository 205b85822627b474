import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, duplicatesIn, problemAt, rule } from "../../values/check.ts";
import { isRecord, listAt } from "../../values/path.ts";
import { flag, matching, taintEffectSchema } from "../fields.ts";
import { slug, tagsSchema } from "./fields.ts";

export const LONGEST_POOL_NAME = 55;

export const poolNameSchema = matching(
  /^[a-z0-9]([\w.-]{0,53}[a-z0-9])?$/i,
  "is not a valid pool name",
  `Use up to ${LONGEST_POOL_NAME} letters, digits and hyphens, with no hyphen at either end.`,
);

const keySchema = matching(
  /^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?\/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/,
  "is not a valid Kubernetes key",
  "Use up to 63 letters, digits, dots, hyphens and underscores, after a prefix such as example.com/ if you like.",
);
const valueSchema = matching(
  /^([a-z0-9]([\w.-]{0,61}[a-z0-9])?)?$/i,
  "is not a valid Kubernetes value",
  "Use up to 63 letters, digits, dots, hyphens and underscores, with a letter or digit at each end.",
);

const taintSchema = closed({
  key: keySchema.describe("What a pod's toleration must name."),
  value: valueSchema.optional().describe("The value that goes with the key."),
  effect: taintEffectSchema.describe("What happens to pods that do not tolerate it. NoExecute evicts those that run."),
});

export const countSchema = z.int().min(0).max(1000).optional();

export const poolSchema = closed({
  name: poolNameSchema.describe("The pool's name. Changing it adds a pool, then removes the old one."),
  size: slug("s-2vcpu-4gb").describe(
    "A Droplet size, such as s-2vcpu-4gb. Changing it moves the workloads to a new pool.",
  ),
  nodeCount: countSchema.describe("How many nodes it has. With autoScale, only how many it starts with."),
  autoScale: flag.describe("Lets the autoscaler choose the count, between minNodes and maxNodes."),
  minNodes: countSchema.describe("The fewest nodes that the autoscaler leaves. It may be 0."),
  maxNodes: countSchema.describe("The most nodes that the autoscaler makes."),
  labels: z.record(keySchema, valueSchema).optional().describe("Kubernetes labels for its nodes."),
  taints: z.array(taintSchema).check(rule(checkTaints)).optional().describe("Kubernetes taints for its nodes."),
  tags: tagsSchema.optional().describe("DigitalOcean tags."),
  gpuPartitionMode: z
    .enum(["AMD_PARTITION_MODE_SPX_NPS1", "AMD_PARTITION_MODE_DPX_NPS2"])
    .optional()
    .describe("How AMD GPUs are divided. Changing it moves the workloads to a new pool."),
}).check(rule(checkScale));
export type PoolSpec = z.infer<typeof poolSchema>;

function checkScale(pool: unknown): FieldProblem[] {
  if (!isRecord(pool)) return [];
  const { autoScale, nodeCount, minNodes = 0, maxNodes } = pool;
  const problem = (field: string, message: string, remedy: string) => problemAt([field], message, remedy);
  if (!autoScale) {
    const bounds = ["minNodes", "maxNodes"].filter((field) => pool[field]);
    if (bounds.length === 0 && nodeCount === undefined) {
      return [problem("nodeCount", "is required", "Add it, or set autoScale with minNodes and maxNodes.")];
    }
    return bounds.map((field) =>
      problem(field, "means nothing without autoScale", "Set autoScale to true, or remove it."),
    );
  }
  if (maxNodes === undefined) return [problem("maxNodes", "is required with autoScale", "Add it, as a whole number.")];
  if (typeof minNodes !== "number" || typeof maxNodes !== "number") return [];
  const least = Math.max(minNodes, 1);
  if (maxNodes < least) return [problem("maxNodes", "is too small", `Use ${least} or more.`)];
  if (typeof nodeCount !== "number" || (nodeCount >= minNodes && nodeCount <= maxNodes)) return [];
  return [problem("nodeCount", "is outside minNodes and maxNodes", "Remove it, and the pool starts at minNodes.")];
}

function checkTaints(taints: unknown): FieldProblem[] {
  return duplicatesIn(
    listAt(taints),
    (taint) => (isRecord(taint) ? `${taint.key}:${taint.effect}` : undefined),
    (_key, index, first) => problemAt([index], `has the key and effect of taints[${first}]`, "Keep one."),
  );
}

/** The fewest and the most nodes that a pool can come to have. */
export function nodeBounds({ autoScale, nodeCount = 0, minNodes = 0, maxNodes = 0 }: PoolSpec): {
  least: number;
  most: number;
} {
  return autoScale ? { least: minNodes, most: maxNodes } : { least: nodeCount, most: nodeCount };
}
