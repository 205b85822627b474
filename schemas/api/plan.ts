import * as z from "zod";

export const RISKS = ["safe", "disruptive", "destructive"] as const;
export type Risk = (typeof RISKS)[number];

/** One field's change. `from` is absent when the field is new, and `to` when it goes. */
const changeSchema = z.object({ field: z.string(), from: z.unknown().optional(), to: z.unknown().optional() });
export type Change = z.infer<typeof changeSchema>;

export const actionSchema = z.object({
  /** Stable across plans, and includes the target value. Approvals name actions by it. */
  key: z.string(),
  summary: z.string(),
  risk: z.enum(RISKS),
  changes: z.array(changeSchema),
  host: z.string().optional(),
  /** Whose approval the service's settings demand for it, or that a `standing` one covers it. */
  approval: z.enum(["anyone", "secondPerson", "standing"]).optional(),
});
export type Action = z.infer<typeof actionSchema>;

const rangeSchema = z.object({ least: z.number(), most: z.number() });

/** A month, for nodes alone, and in US dollars unless it has a currency. Autoscaling makes it a range. */
const costSchema = z.object({ before: rangeSchema, after: rangeSchema, currency: z.string().optional() });
export type Cost = z.infer<typeof costSchema>;

/** Stages run in order, and the actions of one stage together. */
export const planSchema = z.object({
  stages: z.array(z.object({ actions: z.array(actionSchema) })),
  warnings: z.array(z.string()),
  monthlyCost: costSchema.optional(),
  /** It has to wait for a window, which opens then. */
  windowOpensAt: z.string().optional(),
});
export type Plan = z.infer<typeof planSchema>;

export function actionsOf<A>(plan: { stages: { actions: A[] }[] }): A[] {
  return plan.stages.flatMap((stage) => stage.actions);
}

export function needsSecondPerson(actions: Action[]): boolean {
  return actions.some(({ approval }) => approval === "secondPerson");
}

export function actionsToApprove<A extends Action>(plan: { stages: { actions: A[] }[] }): A[] {
  return actionsOf(plan).filter(({ risk, approval }) => (approval ? approval !== "standing" : risk === "destructive"));
}
