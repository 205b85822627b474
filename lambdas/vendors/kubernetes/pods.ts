import * as z from "zod";
import { shortened } from "../../../schemas/values/path.ts";

const LONGEST_MESSAGE = 300;

export const conditionsSchema = z
  .array(
    z.object({
      type: z.string(),
      status: z.string(),
      reason: z.string().optional(),
      message: z.string().optional(),
      lastTransitionTime: z.string().nullish(),
    }),
  )
  .nullish()
  .transform((conditions) => conditions ?? []);

const causeSchema = z.object({
  reason: z.string().optional(),
  message: z.string().optional(),
  exitCode: z.number().optional(),
});

const containersSchema = z
  .array(
    z.object({
      name: z.string(),
      state: z.object({ waiting: causeSchema.optional(), terminated: causeSchema.optional() }).optional(),
    }),
  )
  .default([]);

/** Keeps only what tells a pod's health, so that a long list stays small. */
export const podSchema = z.object({
  metadata: z.object({
    name: z.string(),
    namespace: z.string(),
    creationTimestamp: z.string(),
    deletionTimestamp: z.string().optional(),
  }),
  spec: z.object({ nodeName: z.string().optional() }),
  status: z.object({
    phase: z.string().optional(),
    reason: z.string().optional(),
    conditions: conditionsSchema,
    initContainerStatuses: containersSchema,
    containerStatuses: containersSchema,
  }),
});
export type Pod = z.infer<typeof podSchema>;

/** Why a pod does not work, in Kubernetes' own words. Undefined if it is Ready, has completed or is being deleted. */
export function podTrouble({ metadata, status }: Pod): string | undefined {
  const { phase, conditions } = status;
  const isReady = conditions.some(({ type, status }) => type === "Ready" && status === "True");
  if (isReady || phase === "Succeeded" || metadata.deletionTimestamp) return undefined;
  const causes = [...status.initContainerStatuses, ...status.containerStatuses].flatMap(({ state }) => {
    const cause = state?.waiting ?? state?.terminated;
    return cause?.reason && cause.exitCode !== 0 && cause.reason !== "PodInitializing" ? cause : [];
  });
  const unmet = conditions.find(({ status, reason }) => status === "False" && reason);
  const { reason = status.reason ?? phase ?? "Pending", message } = causes[0] ?? unmet ?? {};
  const words = message ? `${reason} (${shortened(message, LONGEST_MESSAGE)})` : reason;
  return `pod ${metadata.namespace}/${metadata.name}: ${words}`;
}
