import * as z from "zod";
import { refSchema } from "../kinds/resource.ts";
import { closed } from "../values/check.ts";
import { spanSchema } from "../values/duration.ts";

export const pauseRequestSchema = closed({
  /** Without it, the pause lasts until it is lifted. */
  for: spanSchema("1m", "365d").optional(),
});
export type PauseRequest = z.infer<typeof pauseRequestSchema>;

export const pauseSchema = z.object({
  scope: z.enum(["resource", "service"]),
  by: z.string(),
  since: z.string(),
  until: z.string().optional(),
  /** Why the service has paused itself, and what to do. */
  reason: z.string().optional(),
});
export type PauseView = z.infer<typeof pauseSchema>;

export const MOST_SWEPT = 10_000;
export const sweepRequestSchema = closed({ resources: z.array(refSchema).min(1).max(MOST_SWEPT) });

export const cancelRequestSchema = closed({
  /** Also gives up the actions that have begun, which may leave a node cordoned or a host half set up. */
  now: z.boolean().default(false),
  /** Cancels only if this is the resource's newest operation. */
  operationId: z.string().max(64).optional(),
});
export type CancelRequest = z.input<typeof cancelRequestSchema>;
