import * as z from "zod";
import { relationsSchema } from "../kinds/dependencies.ts";
import { matching, secretTextSchema, sha256Schema } from "../kinds/fields.ts";
import { KIND_NAMES } from "../kinds/registry.ts";
import { API_VERSION } from "../kinds/resource.ts";
import { VENDOR_NAMES } from "../kinds/vendors.ts";
import { closed } from "../values/check.ts";
import { conditionSchema } from "./conditions.ts";
import { pauseSchema } from "./control.ts";
import { LIMITS } from "./limits.ts";
import { actionSchema, planSchema } from "./plan.ts";
import { failureSchema, problemSchema } from "./problem.ts";
import { reasonSchema } from "./reason.ts";
import { poolHoldSchema } from "./scaling.ts";

// Replies are read leniently, so that a client keeps working against a newer service. Requests are closed.

export const PHASES = [
  "Pending",
  "Applying",
  "Ready",
  "Degraded",
  "Drifted",
  "AwaitingApproval",
  "AwaitingWindow",
  "Failed",
  "Deleting",
] as const;
export type Phase = (typeof PHASES)[number];

export const serviceInfoSchema = z.object({
  /** Part of the mark on everything that this service creates. */
  id: z.string(),
  mode: z.enum(["aws", "embedded", "sandbox"]),
  paused: pauseSchema.optional(),
});
export type ServiceInfo = z.infer<typeof serviceInfoSchema>;

export const healthSchema = z.object({
  /** When a sweep last reached the end of the resources. */
  lastSweepAt: z.string().optional(),
  /** The time between the last two sweeps, from which the next can be expected. */
  sweepIntervalSeconds: z.number().optional(),
});
export type Health = z.infer<typeof healthSchema>;

/** The right to put the ownership mark on something that exists: `adopt` if it has none, `take-over` if any. */
export const CLAIMS = ["adopt", "take-over"] as const;
export type Claim = (typeof CLAIMS)[number];

/** Identifies a preview: a digest of the request, a dot, and a digest of the plan's actions. */
export const fingerprintSchema = matching(
  /^[0-9a-f]{64}\.[0-9a-f]{64}$/,
  "is not the fingerprint of a plan",
  "Give the fingerprint of a preview that succeeded.",
);

/** What an approval is bound to. */
export const approvalRequestSchema = closed({
  uid: z.string(),
  generation: z.int(),
  /** The keys of the actions. */
  actions: z.array(z.string()).min(1),
});
export type ApprovalRequest = z.infer<typeof approvalRequestSchema>;

export const resourceSummarySchema = z.object({
  apiVersion: z.literal(API_VERSION),
  kind: z.enum(KIND_NAMES),
  metadata: z.object({
    name: z.string(),
    labels: z.record(z.string(), z.string()),
    /** The set that it was last applied with. */
    set: z.string().optional(),
    uid: z.string(),
    generation: z.number(),
    createdAt: z.string(),
  }),
  policy: z.object({
    drift: z.string(),
    protect: z.boolean(),
    ttl: z.string().optional(),
    ignore: z.array(z.string()).optional(),
  }),
  relations: relationsSchema.optional(),
  status: z.object({
    phase: z.enum(PHASES),
    /** The generation that the phase describes. */
    generation: z.number(),
    message: z.string(),
    /** `Synced`, and then those of its health. An older service has none. */
    conditions: z.array(conditionSchema).optional(),
    /** The provider's, as last observed. These mean the same for every kind that has them. */
    outputs: z.looseObject({
      version: z.string().optional(),
      /** At list prices, for the nodes that exist. Without a currency, it is in US dollars. */
      monthlyCost: z.number().optional(),
      currency: z.string().optional(),
    }),
    checkedAt: z.string().optional(),
    /** The operation that is running or queued, else the one that set the phase. */
    operationId: z.string().optional(),
    /** Whether that operation has yet to end. The phase does not show a repair or a backup. */
    isBusy: z.boolean().optional(),
    failure: failureSchema.optional(),
    /** Someone has asked for the running work to stop. */
    isCancelling: z.boolean().optional(),
    /** The actions that wait for approval. */
    awaiting: z.array(actionSchema).optional(),
    /** When the window that its change waits for opens. */
    windowOpensAt: z.string().optional(),
    paused: pauseSchema.optional(),
    /** The pools that have been scaled apart from the spec. */
    holds: z.array(poolHoldSchema).optional(),
    /** When the sweep will try what failed again. */
    retryAt: z.string().optional(),
    /** When `policy.ttl` will have it deleted. */
    expiresAt: z.string().optional(),
  }),
});
export type ResourceSummary = z.infer<typeof resourceSummarySchema>;

export const resourceViewSchema = resourceSummarySchema.extend({ spec: z.unknown() });
export type ResourceView = z.infer<typeof resourceViewSchema>;

const stepSchema = z.object({
  key: z.string(),
  summary: z.string(),
  host: z.string().optional(),
  state: z.enum(["pending", "running", "done", "failed"]),
  /** What a running step is doing or waiting for, or why it failed. */
  note: z.string().optional(),
});
export type Step = z.infer<typeof stepSchema>;

export const OPERATION_TYPES = ["apply", "delete", "orphan", "check", "backup", "scale"] as const;
export const OUTCOMES = ["Succeeded", "Failed", "AwaitingApproval", "AwaitingWindow", "Cancelled"] as const;

export const operationSummarySchema = z.object({
  id: z.string(),
  type: z.enum(OPERATION_TYPES),
  /** A preview plans, and changes nothing. */
  preview: z.boolean(),
  /** The resource's identity and generation. A preview holds the stored ones: "" and 0 if there are none. */
  resource: z.object({ kind: z.enum(KIND_NAMES), name: z.string(), uid: z.string(), generation: z.number() }),
  state: z.enum(["Queued", "Running", "Paused", "Superseded", ...OUTCOMES]),
  message: z.string(),
  requestedBy: z.string(),
  reason: reasonSchema.optional(),
  approvedBy: z.string().optional(),
  /** It was submitted with `now`, and so waits for no window. */
  skipsWindow: z.boolean().optional(),
  /** A check that has undone drift, or has tried to. */
  isRepair: z.boolean().optional(),
  /** The phase that it left its resource in. */
  phase: z.enum(PHASES).optional(),
  createdAt: z.string(),
  finishedAt: z.string().optional(),
  failure: failureSchema.optional(),
});
export type OperationSummary = z.infer<typeof operationSummarySchema>;

export const operationSchema = operationSummarySchema.extend({
  /** The plan that the operation began with, or the one that awaits approval. */
  plan: planSchema.optional(),
  /** A preview found the same spec stored, converged and Ready, so submitting it would only look again. */
  upToDate: z.boolean().optional(),
  /** A preview found that this rollout has yet to apply the same, so there is nothing to submit. */
  leftTo: z.string().optional(),
  /** The health that it found, if it looked. */
  conditions: z.array(conditionSchema).optional(),
  /** A submission that carries this does what the preview showed, or nothing. */
  fingerprint: z.string().optional(),
  steps: z.array(stepSchema.extend({ startedAt: z.string().optional(), finishedAt: z.string().optional() })),
  /** Where its latest execution and its logs can be seen, on a deployed service. */
  links: z.object({ execution: z.string(), logs: z.string() }).optional(),
});
export type Operation = z.infer<typeof operationSchema>;

/** Whether there is nothing more to wait for. A paused operation goes on, but only when someone lifts the pause. */
export function isFinished({ state }: OperationSummary): boolean {
  return state !== "Queued" && state !== "Running";
}

export interface Page<T> {
  items: T[];
  /** Pass it as `cursor` for the next page. */
  next?: string | undefined;
}

export function pageOf<T>(item: z.ZodType<T>): z.ZodType<Page<T>> {
  return z.object({ items: z.array(item), next: z.string().optional() });
}

export const secretBodySchema = closed({ value: secretTextSchema });

export const secretInfoSchema = z.object({ name: z.string() });
export const credentialInfoSchema = z.object({ provider: z.enum(VENDOR_NAMES), name: z.string() });

export const serviceKeySchema = z.object({
  /** A line for authorized_keys. */
  publicKey: z.string(),
  /** During a rotation, the key that is to replace it. Both are tried. */
  nextPublicKey: z.string().optional(),
});
export type ServiceKey = z.infer<typeof serviceKeySchema>;

/** `trials` are previews, each of which succeeds only if all its hosts let the next key in. */
export const keyRotationSchema = serviceKeySchema.extend({ trials: z.array(operationSchema) });

export const keyRetirementSchema = closed({ trials: z.array(z.string().regex(/^op-\w{1,40}$/)).max(2000) });

export const uploadRequestSchema = closed({ sha256: sha256Schema, size: z.int().min(0).max(LIMITS.uploadBytes) });
export type UploadRequest = z.infer<typeof uploadRequestSchema>;

/** Where to PUT the bytes, with exactly these headers. There is no target if the service has them already. */
export const uploadGrantSchema = z.object({
  target: z.object({ url: z.string(), headers: z.record(z.string(), z.string()) }).optional(),
});
export type UploadGrant = z.infer<typeof uploadGrantSchema>;

/** The body of every error: `application/problem+json`, RFC 9457. */
export const problemDetailsSchema = z.object({
  title: z.string(),
  status: z.number(),
  code: z.string(),
  detail: z.string(),
  remedy: z.string(),
  problems: z.array(problemSchema).optional(),
});
export type ProblemDetails = z.infer<typeof problemDetailsSchema>;
