import * as z from "zod";
import { shortened } from "../../../schemas/values/path.ts";
import { MINUTE, SECOND } from "../../engine/clock.ts";

const LONGEST_MESSAGE = 300;
/** A kubelet forgets a container's crashes once it has run for 10 minutes. */
const LOOP = { restarts: 3, longestRun: 10 * MINUTE, margin: 30 * SECOND };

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
  startedAt: z.string().nullish(),
  finishedAt: z.string().nullish(),
});

const containersSchema = z
  .array(
    z.object({
      name: z.string(),
      state: z
        .object({
          waiting: causeSchema.optional(),
          running: causeSchema.optional(),
          terminated: causeSchema.optional(),
        })
        .optional(),
      lastState: z.object({ terminated: causeSchema.optional() }).optional(),
      restartCount: z.number().default(0),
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

/** Says so if a pod keeps crashing. Between crashes it may be Ready, so it has to outlast its last run by far. */
export function crashLoop({ metadata, status }: Pod, now: number): string | undefined {
  const looping = [...status.initContainerStatuses, ...status.containerStatuses].find(
    ({ state, lastState, restartCount }) => {
      if (state?.waiting?.reason === "CrashLoopBackOff") return true;
      const { exitCode, reason, startedAt, finishedAt } = lastState?.terminated ?? {};
      // A reboot ends containers for an unknown reason, and an init container that has succeeded is done.
      if (restartCount < LOOP.restarts || !exitCode || reason === "Unknown" || state?.terminated?.exitCode === 0)
        return false;
      const lastRun = Date.parse(finishedAt ?? "") - Date.parse(startedAt ?? "");
      const thisRun = now - Date.parse(state?.running?.startedAt ?? finishedAt ?? "");
      return lastRun < LOOP.longestRun && thisRun < Math.min(2 * lastRun + LOOP.margin, LOOP.longestRun);
    },
  );
  const words = looping && `container ${looping.name} has restarted ${looping.restartCount} times`;
  return words && `pod ${metadata.namespace}/${metadata.name}: KeepsCrashing (${words})`;
}
