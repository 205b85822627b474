import * as z from "zod";
import { preparedSchema } from "../kinds/addon/spec.ts";
import { nameSchema } from "../kinds/fields.ts";
import { parseSelector } from "../values/selector.ts";
import { CLAIMS, fingerprintSchema } from "./bodies.ts";
import { planSchema } from "./plan.ts";
import { paceShape, waveSchema } from "./rollouts.ts";

export const PLAN_FILE = { kind: "SlipwayPlan", format: 2 } as const;

/** What every format of the file begins with. */
export const planFileHeaderSchema = z.object({ kind: z.literal(PLAN_FILE.kind), format: z.int() });

const entrySchema = z.object({
  /** As in `doks/staging`. */
  resource: z.string(),
  intent: z.enum(["apply", "delete"]),
  /** The stored resource that the plan was made against: "" and 0 if there was none. */
  uid: z.string(),
  generation: z.int(),
  upToDate: z.boolean(),
  fingerprint: fingerprintSchema,
  plan: planSchema,
});
export type PlanFileEntry = z.infer<typeof entrySchema>;

/** It travels as a CI artifact, so it holds no spec: an apply reads the files again, and the service compares. */
export const planFileSchema = planFileHeaderSchema.extend({
  service: z.string(),
  /** What the plan was asked for with. Consent, to send a key or to destroy, is never taken from a file. */
  inputs: z.object({
    files: z.array(z.string()).min(1),
    set: nameSchema.optional(),
    prune: z.boolean(),
    claim: z.enum(CLAIMS).optional(),
    serviceKey: z.boolean(),
    selector: z.string().refine(parseSelector).optional(),
    skipUnreachable: z.boolean().optional(),
    /** In place of the files' RolloutPolicy. */
    pace: z.union([z.object(paceShape), z.literal(false)]).optional(),
  }),
  /** The waves, each with the members that it changes, and the rollouts that they replace. */
  rollout: z
    .object({
      waves: z.array(
        waveSchema
          .pick({ selector: true, step: true, soak: true, gate: true })
          .extend({ resources: z.array(z.string()) }),
      ),
      replaces: z.array(z.string()),
    })
    .optional(),
  /** What could not be reached. Nobody has reviewed a plan of it, so it stays out. */
  skipped: z.array(z.string()).optional(),
  resources: z.array(entrySchema),
  /** By add-on, the rendering of its chart that was planned. The service holds the objects. */
  renderings: z.record(z.string(), preparedSchema).optional(),
});
export type PlanFile = z.infer<typeof planFileSchema>;
