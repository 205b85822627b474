import { createHash, randomBytes } from "node:crypto";
import { listAt, valueAt } from "../../../../schemas/values/path.ts";
import { type KubeObject, type Labels, timestamp } from "../objects.ts";
import type { ObjectStore } from "../store.ts";
import { isReady, type PodSpec } from "./pods.ts";

interface WorkloadSpec {
  replicas?: number;
  template: { metadata?: { labels?: Labels }; spec: PodSpec };
}
type Workload = KubeObject<WorkloadSpec>;

const REVISION = "controller-revision-hash";

/** Gives each workload its pods, and counts them. A new template replaces them all at once. */
export function runWorkloads(store: ObjectStore): void {
  const pods = store.list<PodSpec>("Pod");
  for (const kind of ["Deployment", "StatefulSet", "DaemonSet", "Job"]) {
    for (const workload of store.list<WorkloadSpec>(kind)) {
      if (!workload.spec || workload.status?.completionTime || workload.status?.failed) continue;
      const owned = pods.filter(({ metadata }) => metadata.ownerReferences?.[0]?.uid === workload.metadata.uid);
      const revision = createHash("sha256").update(JSON.stringify(workload.spec.template)).digest("hex").slice(0, 10);
      const current = matchPods(store, workload, workload.spec, owned, revision);
      store.put(kind, { ...workload, status: statusOf(workload, current, revision, timestamp(store.now())) });
    }
  }
}

function matchPods(
  store: ObjectStore,
  { apiVersion, kind, metadata: { name, namespace, uid } }: Workload,
  { replicas = 1, template }: WorkloadSpec,
  owned: KubeObject<PodSpec>[],
  revision: string,
): KubeObject<unknown>[] {
  const spare = new Set(owned);
  const places =
    kind === "DaemonSet"
      ? store.list("Node").map(({ metadata }) => metadata.name)
      : Array<undefined>(replicas).fill(undefined);
  const current = places.map((nodeName, index) => {
    const ordinal = kind === "StatefulSet" ? `${name}-${index}` : undefined;
    const found = [...spare].find(
      ({ metadata, spec }) =>
        metadata.labels?.[REVISION] === revision &&
        (nodeName ?? spec?.nodeName) === spec?.nodeName &&
        (ordinal ?? metadata.name) === metadata.name,
    );
    if (found && spare.delete(found)) return found;
    const metadata = {
      name: ordinal ?? `${name}-${randomBytes(3).toString("hex")}`,
      namespace,
      labels: { ...template.metadata?.labels, [REVISION]: revision, ...(kind === "Job" && jobLabels(name)) },
      // There is no ReplicaSet between a Deployment and its pods.
      ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
    };
    return store.put("Pod", { metadata, spec: { ...template.spec, nodeName }, status: { phase: "Pending" } });
  });
  for (const { metadata } of spare)
    if (store.get("Pod", metadata)?.metadata.uid === metadata.uid) store.forget("Pod", metadata);
  return current;
}

function jobLabels(name: string): Labels {
  return { "job-name": name, "batch.kubernetes.io/job-name": name };
}

function statusOf(
  workload: Workload,
  pods: KubeObject<unknown>[],
  revision: string,
  time: string,
): KubeObject["status"] {
  const condition = (type: string, holds: boolean, reason: string, message?: string): object => {
    const status = holds ? "True" : "False";
    const same = listAt(workload.status, ["conditions"]).find(
      (each) => valueAt(each, ["type"]) === type && valueAt(each, ["status"]) === status,
    );
    return { type, status, reason, message, lastTransitionTime: valueAt(same, ["lastTransitionTime"]) ?? time };
  };
  if (workload.kind === "Job") {
    const phase = pods[0]?.status?.phase;
    if (phase === "Succeeded")
      return { succeeded: 1, completionTime: time, conditions: [condition("Complete", true, "CompletionsReached")] };
    const message = "Job has reached the specified backoff limit";
    if (phase === "Failed")
      return { failed: 1, conditions: [condition("Failed", true, "BackoffLimitExceeded", message)] };
    return { active: 1 };
  }

  // Kubernetes leaves out most counts that are zero.
  const [all, ready] = [pods.length, pods.filter(isReady).length];
  const observedGeneration = workload.metadata.generation;
  if (workload.kind === "DaemonSet") {
    const scheduled = {
      desiredNumberScheduled: all,
      currentNumberScheduled: all,
      updatedNumberScheduled: all || undefined,
    };
    return {
      observedGeneration,
      ...scheduled,
      numberMisscheduled: 0,
      numberReady: ready,
      numberAvailable: ready || undefined,
    };
  }
  const counts = {
    observedGeneration,
    replicas: all,
    updatedReplicas: all || undefined,
    readyReplicas: ready || undefined,
    availableReplicas: ready || undefined,
  };
  if (workload.kind === "StatefulSet") return { ...counts, currentRevision: revision, updateRevision: revision };
  const isWhole = ready === all;
  const conditions = [
    condition("Available", isWhole, isWhole ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable"),
    condition("Progressing", true, isWhole ? "NewReplicaSetAvailable" : "ReplicaSetUpdated"),
  ];
  return { ...counts, unavailableReplicas: all - ready || undefined, conditions };
}
