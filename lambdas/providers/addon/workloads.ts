import * as z from "zod";
import { titleOf } from "../../../schemas/kinds/addon/objects.ts";
import type { ObservedCondition } from "../../engine/provider.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { type Address, isWorkload } from "../../vendors/kubernetes/objects.ts";
import { conditionsSchema, type Pod, podSchema, podTrouble } from "../../vendors/kubernetes/pods.ts";
import type { ClusterView } from "./cluster-view.ts";
import type { Live } from "./live.ts";
import type { Entry } from "./model.ts";

const amount = z.number().default(0);

const workloadSchema = z.object({
  metadata: z.object({ generation: amount }),
  spec: z.object({
    replicas: z.number().default(1),
    paused: z.boolean().optional(),
    suspend: z.boolean().optional(),
    selector: z
      .object({
        matchLabels: z.record(z.string(), z.string()).default({}),
        matchExpressions: z
          .array(z.object({ key: z.string(), operator: z.string(), values: z.array(z.string()).default([]) }))
          .default([]),
      })
      .optional(),
    updateStrategy: z
      .object({ type: z.string().optional(), rollingUpdate: z.object({ partition: amount }).nullish() })
      .optional(),
  }),
  status: z
    .object({
      observedGeneration: amount,
      replicas: amount,
      updatedReplicas: amount,
      readyReplicas: amount,
      availableReplicas: amount,
      desiredNumberScheduled: amount,
      updatedNumberScheduled: amount,
      numberAvailable: amount,
      conditions: conditionsSchema,
    })
    .prefault({}),
});
type Workload = z.infer<typeof workloadSchema>;

export interface Trouble {
  message: string;
  /** Waiting will not help. */
  isFinal?: boolean | undefined;
  since?: number | undefined;
}

const timeOf = (text: string | null | undefined): number | undefined => (text ? Date.parse(text) : undefined);

/** Why a workload is not ready, by its own status. A Job is ready once it has completed. */
export function progressOf(kind: string, live: unknown): Trouble | undefined {
  const { metadata, spec, status } = workloadSchema.parse(live);
  const holds = (type: string) => status.conditions.find((each) => each.type === type && each.status === "True");
  const failure = holds("Failed") ?? holds("ReplicaFailure");
  if (failure) {
    const since = timeOf(failure.lastTransitionTime);
    return { message: `has failed (${failure.message ?? failure.reason})`, isFinal: kind === "Job", since };
  }
  if (kind === "Job") return holds("Complete") || spec.suspend ? undefined : { message: "has not completed" };
  if (status.observedGeneration < metadata.generation) return { message: "has yet to be seen by its controller" };

  const { wanted, ready, outdated } = countsOf(kind, { metadata, spec, status });
  if (ready < wanted) return { message: `has ${ready} of ${wanted} pods ready` };
  const isRolling = !spec.paused && spec.updateStrategy?.type !== "OnDelete";
  return isRolling && outdated > 0 ? { message: `has yet to replace ${outdated} of its pods` } : undefined;
}

function countsOf(kind: string, { spec, status }: Workload): Record<"wanted" | "ready" | "outdated", number> {
  if (kind === "DaemonSet") {
    const wanted = status.desiredNumberScheduled;
    return { wanted, ready: status.numberAvailable, outdated: wanted - status.updatedNumberScheduled };
  }
  const held = spec.updateStrategy?.rollingUpdate?.partition ?? 0;
  const ready = kind === "Deployment" ? status.availableReplicas : status.readyReplicas;
  return { wanted: spec.replicas, ready, outdated: status.replicas - held - status.updatedReplicas };
}

function troubleOfPod(pod: Pod): Trouble | undefined {
  const message = podTrouble(pod);
  const since = pod.status.conditions.find(({ type }) => type === "Ready")?.lastTransitionTime;
  // Each crash moves the time of the last transition, so a crash loop counts from the pod's start.
  const isLooping = message?.includes("CrashLoopBackOff");
  return message ? { message, since: timeOf((!isLooping && since) || pod.metadata.creationTimestamp) } : undefined;
}

function selectorOf({ spec: { selector } }: Workload): string {
  const { matchLabels = {}, matchExpressions = [] } = selector ?? {};
  const expressions = matchExpressions.map(({ key, operator, values }) => {
    if (values.length > 0) return `${key} ${operator.toLowerCase()} (${values.join()})`;
    return operator === "Exists" ? key : `!${key}`;
  });
  return [...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`), ...expressions].join();
}

function ownTrouble({ kind }: Address, live: Live): Trouble | undefined {
  if (kind !== "Pod") return progressOf(kind, live);
  const pod = podSchema.parse(live);
  const trouble = troubleOfPod(pod);
  return trouble && { ...trouble, message: `is not ready: ${trouble.message}`, isFinal: pod.status.phase === "Failed" };
}

/** Why a workload is not ready, down to the reason of one of its pods. */
export async function troubleOf(api: Kubernetes, address: Address, live: Live): Promise<Trouble | undefined> {
  const own = ownTrouble(address, live);
  if (own === undefined) return undefined;
  const trouble = { ...own, message: `${titleOf(address.kind, address)} ${own.message}` };
  const labelSelector = address.kind !== "Pod" && selectorOf(workloadSchema.parse(live));
  if (!labelSelector) return trouble;
  for await (const pod of api.list(`/api/v1/namespaces/${address.namespace}/pods`, podSchema, {
    query: { labelSelector },
  })) {
    const cause = troubleOfPod(pod);
    if (cause) return { ...trouble, message: `${trouble.message}: ${cause.message}`, since: own.since ?? cause.since };
  }
  return trouble;
}

/** The gravest trouble among the objects that are workloads. Only that one's pods are looked at. */
export async function firstTrouble(view: ClusterView, entries: Entry[]): Promise<Trouble | undefined> {
  const unready: { entry: Entry; live: Live | undefined; own: Trouble }[] = [];
  for (const entry of entries.filter((each) => isWorkload(each) && !each.isHook)) {
    const live = await view.marked(entry);
    const missing = entry.ran ? undefined : { message: `${titleOf(entry.kind, entry)} is missing` };
    const own = live ? ownTrouble(entry, live) : missing;
    if (own) unready.push({ entry, live, own });
  }
  const gravest = unready.find(({ own }) => own.isFinal) ?? unready[0];
  const trouble = gravest?.live ? await troubleOf(view.api, gravest.entry, gravest.live) : gravest?.own;
  const more = unready.length > 1 ? ` (and ${unready.length - 1} more)` : "";
  return trouble && { ...trouble, message: trouble.message + more };
}

export function toCondition(trouble: Trouble | undefined): ObservedCondition {
  const type = "WorkloadsReady";
  if (trouble === undefined) return { type, status: "True", reason: "Ready", message: "Every workload is ready" };
  return { type, status: "False", reason: "WorkloadNotReady", message: trouble.message, since: trouble.since };
}
