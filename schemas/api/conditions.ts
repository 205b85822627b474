import * as z from "zod";

/** One aspect of a resource's state. The phase sums them up. */
export const conditionSchema = z.object({
  type: z.string(),
  status: z.enum(["True", "False", "Unknown"]),
  /** One word, for programs. */
  reason: z.string(),
  message: z.string(),
  /** When it took this status. */
  since: z.string(),
  /** The generation that it describes. */
  generation: z.number(),
});
export type Condition = z.infer<typeof conditionSchema>;
