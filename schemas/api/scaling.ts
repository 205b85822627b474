import * as z from "zod";
import { countSchema, poolNameSchema } from "../kinds/digitalocean/pool.ts";
import { closed, saying } from "../values/check.ts";
import { spanSchema } from "../values/duration.ts";

export const scaleRequestSchema = closed({
  pools: z
    .record(poolNameSchema, countSchema.unwrap())
    .refine((pools) => Object.keys(pools).length > 0, saying("is empty", "Give a pool's name and its count."))
    .describe("The number of nodes, by the name of the pool."),
  hold: spanSchema("1m", "30d").describe("How long applies and repairs then leave the pools' counts alone."),
  mayShrink: z.boolean().default(false).describe("Without it, a pool that has more nodes is refused."),
});
export type ScaleRequest = z.input<typeof scaleRequestSchema>;

/** A pool that has been scaled apart from its spec. */
export const poolHoldSchema = z.object({
  pool: z.string(),
  count: z.number(),
  by: z.string(),
  reason: z.string().optional(),
  until: z.string(),
});
export type PoolHoldView = z.infer<typeof poolHoldSchema>;
