import * as z from "zod";
import { operationSummarySchema } from "./bodies.ts";
import { reasonSchema } from "./reason.ts";

/** What one generation asked for, and what came of it. */
export const revisionSchema = z.object({
  /** The generation that it was submitted as. */
  number: z.number(),
  /** Equal for revisions that ask for the same spec, labels and policy. */
  digest: z.string(),
  submittedBy: z.string(),
  submittedAt: z.string(),
  reason: reasonSchema.optional(),
  approvedBy: z.string().optional(),
  /** It converged at some time. */
  hasSucceeded: z.boolean(),
  /** It is the last that converged, and so the one that checks go by. */
  isApplied: z.boolean(),
  /** The newest operation for this generation. */
  operation: operationSummarySchema,
});
export type Revision = z.infer<typeof revisionSchema>;

/** A resource as it was submitted, with references in place of its secrets. It can be submitted again as it is. */
export const revisionDocumentSchema = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({ name: z.string() }),
  policy: z.looseObject({ protect: z.boolean() }),
  spec: z.unknown(),
});
export type RevisionDocument = z.infer<typeof revisionDocumentSchema>;
