import { listAt, valueAt } from "../../../../schemas/values/path.ts";
import { type KubeObject, timestamp } from "../objects.ts";
import type { ObjectStore } from "../store.ts";

export interface PodSpec {
  containers: { name: string; image: string }[];
  nodeName?: string;
  restartPolicy?: string;
}

export function isReady(object: KubeObject<unknown>): boolean {
  const conditions = listAt(object.status, ["conditions"]);
  return conditions.some((each) => valueAt(each, ["type"]) === "Ready" && valueAt(each, ["status"]) === "True");
}

/**
 * What a kubelet would report. Nothing runs, so the image's name decides: one with `missing` in it cannot be pulled,
 * one with `crash` fails, and one with `slow` never starts. A pod that is not to be restarted completes at once.
 */
export function podStatus({ containers, restartPolicy = "Always" }: PodSpec, now: number): Record<string, unknown> {
  const time = timestamp(now);
  const stateOf = (name: string, image: string): object => {
    if (image.includes("missing"))
      return { waiting: { reason: "ImagePullBackOff", message: `Back-off pulling image "${image}"` } };
    if (image.includes("slow")) return { waiting: { reason: "ContainerCreating" } };
    const fails = image.includes("crash");
    if (restartPolicy !== "Always")
      return { terminated: { exitCode: fails ? 1 : 0, reason: fails ? "Error" : "Completed", finishedAt: time } };
    const message = `back-off 5m0s restarting failed container=${name}`;
    return fails ? { waiting: { reason: "CrashLoopBackOff", message } } : { running: { startedAt: time } };
  };
  const containerStatuses = containers.map(({ name, image }) => {
    const state = stateOf(name, image);
    const restartCount = valueAt(state, ["waiting", "reason"]) === "CrashLoopBackOff" ? 5 : 0;
    return { name, image, imageID: "", ready: "running" in state, restartCount, state };
  });
  const images = containers.map(({ image }) => image).join();
  const ending = images.includes("crash") ? "Failed" : "Succeeded";
  const phase = /missing|slow/.test(images) ? "Pending" : restartPolicy === "Always" ? "Running" : ending;
  const readiness = containerStatuses.every(({ ready }) => ready)
    ? { status: "True" }
    : { status: "False", reason: phase === "Succeeded" ? "PodCompleted" : "ContainersNotReady" };
  const conditions = [
    { type: "PodScheduled", status: "True", lastTransitionTime: time },
    { type: "Ready", ...readiness, lastTransitionTime: time },
  ];
  return { phase, conditions, containerStatuses, startTime: time };
}

/** The scheduler and the kubelets. A pod's status is written once, so one that a test patches stays. */
export function runPods(store: ObjectStore): void {
  const nodes = store.list("Node").filter((node) => isReady(node) && !node.spec?.unschedulable);
  for (const [index, pod] of store.list<PodSpec>("Pod").entries()) {
    if (!pod.spec) continue;
    const { nodeName = nodes[index % nodes.length]?.metadata.name } = pod.spec;
    if (nodeName === undefined) {
      const unmet = { reason: "Unschedulable", message: "no nodes available to schedule pods" };
      const condition = { type: "PodScheduled", status: "False", lastTransitionTime: pod.metadata.creationTimestamp };
      store.put("Pod", { ...pod, status: { phase: "Pending", conditions: [{ ...condition, ...unmet }] } });
    } else if (!store.get("Node", { name: nodeName })) store.forget("Pod", pod.metadata);
    else if (!pod.status?.startTime)
      store.put("Pod", { ...pod, spec: { ...pod.spec, nodeName }, status: podStatus(pod.spec, store.now()) });
  }
}
