import { count, listSome } from "../../../schemas/values/words.ts";
import type { ObservedCondition } from "../../engine/provider.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { crashLoop, type Pod, podSchema, podTrouble } from "../../vendors/kubernetes/pods.ts";
import { awaitsCloudController, awaitsNetwork, JOINING_TIME, type NodeHealth } from "./nodes.ts";
import { failure, MOST_NAMED, type Trouble } from "./troubles.ts";

const PODS = "/api/v1/namespaces/kube-system/pods";
/** One that has ended, as by an eviction, stays listed long after another has taken its place. */
const NOT_ENDED = "status.phase!=Succeeded,status.phase!=Failed";
const STARTING = ["ContainerCreating", "PodInitializing"];

export async function systemPodsReady(api: Kubernetes, nodes: NodeHealth[], now: number): Promise<ObservedCondition> {
  const type = "SystemPodsReady";
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const lacksController = awaitsCloudController(nodes);
  const isInFlux = lacksController || nodes.some(({ state }) => state === "joining" || state === "leaving");
  const hasWorkingNode = nodes.some(({ state }) => state === "ready");
  // Pods often fail until their node's network is up. But where no node works, that failure may be the cause.
  const isExcusedBy = (node: NodeHealth, pod: Pod): boolean =>
    (node.state === "joining" && hasWorkingNode) || (node.isNew && hasNotFailed(pod));
  const [troubles, starting]: [Trouble[], string[]] = [[], []];
  let ready = 0;

  for await (const pod of api.list(PODS, podSchema, { query: { fieldSelector: NOT_ENDED } })) {
    const { nodeName } = pod.spec;
    const node = byName.get(nodeName ?? "");
    if (pod.metadata.deletionTimestamp || (nodeName && (!node || node.state === "leaving"))) continue;
    const trouble = troubleOf(pod, now);
    const isYoung = now - Date.parse(pod.metadata.creationTimestamp) < JOINING_TIME;
    const isStarting = node ? isExcusedBy(node, pod) : isInFlux && isYoung;
    if (trouble === undefined) ready++;
    else if (isStarting) starting.push(pod.metadata.name);
    else troubles.push(trouble);
  }

  // With no nodes, as before machines are joined by hand, no pod can run and none is at fault.
  if (nodes.length === 0) return { type, status: "Unknown", reason: "NoNodes", message: "It has no nodes" };
  if (troubles.length > 0) return failure(type, "PodNotReady", troubles);
  const message = `${count(ready, "pod")} Ready${starting.length > 0 ? `; starting: ${listSome(starting, MOST_NAMED)}` : ""}`;
  const verdict =
    ready > 0 ? ({ status: "True", reason: "Ready" } as const) : ({ status: "Unknown", reason: "NoneReady" } as const);
  return { type, ...verdict, message, isSettling: starting.length > 0 && !awaitsNetwork(nodes) && !lacksController };
}

function troubleOf(pod: Pod, now: number): Trouble | undefined {
  const { creationTimestamp } = pod.metadata;
  const loop = crashLoop(pod, now);
  const message = podTrouble(pod) ?? loop;
  // Each crash moves the time of the last transition, so a loop counts from the pod's start.
  const transition = loop ? undefined : pod.status.conditions.find(({ type }) => type === "Ready")?.lastTransitionTime;
  return message ? { message, since: Date.parse(transition ?? creationTimestamp) } : undefined;
}

function hasNotFailed({ status }: Pod): boolean {
  return [...status.initContainerStatuses, ...status.containerStatuses].every(
    ({ state, restartCount }) =>
      restartCount === 0 &&
      !state?.terminated?.exitCode &&
      STARTING.includes(state?.waiting?.reason ?? "PodInitializing"),
  );
}
