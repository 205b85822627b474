import * as z from "zod";
import { KIND_NAMES } from "../kinds/registry.ts";
import { accessSchema, roleSchema } from "./access.ts";
import { operationSummarySchema } from "./bodies.ts";

/** Someone has got a credential, or has revoked another's. The fields that an operation has too mean the same. */
export const accessEventSchema = z.object({
  id: z.string(),
  type: z.enum(["credential", "break-glass", "revocation"]),
  resource: z.object({ kind: z.enum(KIND_NAMES), name: z.string() }),
  requestedBy: z.string(),
  createdAt: z.string(),
  message: z.string(),
  /** Whose access it is. */
  person: z.string(),
  role: roleSchema,
  namespace: z.string().optional(),
  via: accessSchema.shape.via,
  /** The user in the cluster's audit log. */
  username: z.string().optional(),
  /** The backup that a break-glass has downloaded. */
  backup: z.string().optional(),
});
export type AccessEvent = z.infer<typeof accessEventSchema>;

export const historyItemSchema = z.union([operationSummarySchema, accessEventSchema]);
export type HistoryItem = z.infer<typeof historyItemSchema>;
