import * as z from "zod";
import { count, listSome } from "../../../schemas/values/words.ts";
import { MINUTE } from "../../engine/clock.ts";
import type { ObservedCondition } from "../../engine/provider.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { conditionsSchema } from "../../vendors/kubernetes/pods.ts";
import { failure, MOST_NAMED, quote, type Trouble } from "./troubles.ts";

/** How long a new node, and the pods that start on it, may take. */
export const JOINING_TIME = 10 * MINUTE;

const LEAVING_TAINTS = ["ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted"];
const UNINITIALIZED_TAINT = "node.cloudprovider.kubernetes.io/uninitialized";
const NO_NETWORK = /NetworkPluginNotReady|cni plugin/i;

const nodeSchema = z.object({
  metadata: z.object({ name: z.string(), creationTimestamp: z.string(), deletionTimestamp: z.string().optional() }),
  spec: z.object({ unschedulable: z.boolean().optional(), taints: z.array(z.object({ key: z.string() })).default([]) }),
  status: z.object({ conditions: conditionsSchema }),
});

export interface NodeHealth {
  name: string;
  state: "ready" | "joining" | "leaving" | "failing";
  isNew: boolean;
  /** No cloud controller manager has seen it yet, so ordinary pods stay off it. */
  isUninitialized: boolean;
  /** Why it is not Ready, whatever its state. */
  trouble: Trouble | undefined;
}

export async function readNodes(api: Kubernetes, now: number): Promise<NodeHealth[]> {
  const nodes: NodeHealth[] = [];
  for await (const node of api.list("/api/v1/nodes", nodeSchema)) nodes.push(judgeNode(node, now));
  return nodes;
}

function judgeNode({ metadata, spec, status }: z.infer<typeof nodeSchema>, now: number): NodeHealth {
  const { name, creationTimestamp, deletionTimestamp } = metadata;
  const ready = status.conditions.find(({ type }) => type === "Ready");
  const createdAt = Date.parse(creationTimestamp);
  const since = Date.parse(ready?.lastTransitionTime ?? creationTimestamp);
  const message = `node ${name}: ${quote(ready?.reason ?? "NotReady", ready?.message)}`;
  const trouble = ready?.status === "True" ? undefined : { message, since };

  const isNew = now - createdAt < JOINING_TIME;
  const isLeaving =
    deletionTimestamp || spec.unschedulable || spec.taints.some(({ key }) => LEAVING_TAINTS.includes(key));
  // A kubelet registers as not Ready. Unknown means that it has fallen silent.
  const isJoining = isNew && ready?.status !== "Unknown" && since - createdAt < MINUTE;
  const unready = isJoining ? "joining" : "failing";
  const isUninitialized = spec.taints.some(({ key }) => key === UNINITIALIZED_TAINT);
  return { name, state: isLeaving ? "leaving" : trouble ? unready : "ready", isNew, isUninitialized, trouble };
}

/** As when an add-on is to bring the network plugin. That add-on waits for the cluster, so the cluster must not wait. */
export function awaitsNetwork(nodes: NodeHealth[]): boolean {
  return (
    nodes.length > 0 &&
    nodes.every(({ state, trouble }) => state === "joining" && NO_NETWORK.test(trouble?.message ?? ""))
  );
}

/** Likewise, when an add-on is to bring the cloud controller manager. */
export function awaitsCloudController(nodes: NodeHealth[]): boolean {
  return nodes.length > 0 && nodes.every(({ isNew, isUninitialized }) => isNew && isUninitialized);
}

/** `needsNodes` is false if the spec lets the cluster do without, or its first nodes have yet to come. */
export function nodesReady(nodes: NodeHealth[], needsNodes: boolean): ObservedCondition {
  const type = "NodesReady";
  const being = (state: NodeHealth["state"]): NodeHealth[] => nodes.filter((node) => node.state === state);
  // A node that leaves is excused only while another works or is on its way.
  const hasNoneLeft = nodes.every(({ state, trouble }) => state !== "joining" && trouble);
  const troubles = (hasNoneLeft ? nodes : being("failing")).flatMap(({ trouble }) => trouble ?? []);
  if (troubles.length > 0) return failure(type, "NodeNotReady", troubles);
  if (nodes.length === 0) {
    return { type, status: needsNodes ? "False" : "Unknown", reason: "NoNodes", message: "It has no nodes" };
  }
  if (awaitsNetwork(nodes)) {
    const message = "Its nodes wait for a network plugin. Install one, for example with an add-on.";
    return { type, status: "Unknown", reason: "NoNetwork", message, isUndecided: true };
  }
  if (awaitsCloudController(nodes)) {
    const message = "Its nodes wait for a cloud controller manager. Install one, for example with an add-on.";
    return { type, status: "Unknown", reason: "NoCloudController", message, isUndecided: true };
  }

  const named = (state: NodeHealth["state"], words: string): string[] => {
    const names = being(state).map(({ name }) => name);
    return names.length > 0 ? [`${words}: ${listSome(names, MOST_NAMED)}`] : [];
  };
  const ready = being("ready").length;
  const message = [`${count(ready, "node")} Ready`, ...named("joining", "joining"), ...named("leaving", "cordoned")];
  const verdict =
    ready > 0 ? ({ status: "True", reason: "Ready" } as const) : ({ status: "Unknown", reason: "NoneReady" } as const);
  const isSettling = being("joining").length > 0;
  return { type, ...verdict, message: message.join("; "), isSettling, isUndecided: isSettling && ready === 0 };
}
