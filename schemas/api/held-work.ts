import * as z from "zod";
import { KIND_NAMES } from "../kinds/registry.ts";
import { OPERATION_TYPES } from "./bodies.ts";

const heldOperationSchema = z.object({
  id: z.string(),
  type: z.enum([...OPERATION_TYPES, "restore"]),
  requestedBy: z.string(),
  approvedBy: z.string().optional(),
  /** It has stopped, and the sweep would try it again. */
  isRetry: z.boolean(),
});
export type HeldOperation = z.infer<typeof heldOperationSchema>;

/** What a resource's record shows that the service's pause holds back. */
export const heldWorkSchema = z.object({
  kind: z.enum(KIND_NAMES),
  name: z.string(),
  /** In the order in which they would run. */
  operations: z.array(heldOperationSchema),
  /** When `policy.ttl` has it deleted, which may be past. */
  expiresAt: z.string().optional(),
  /** The spec that drift would be repaired to: the newest, or an older one that is still the applied one. */
  repairsTo: z.enum(["newest", "older"]).optional(),
});
export type HeldWork = z.infer<typeof heldWorkSchema>;
