import { type KubeObject, type Labels, mergePatch, timestamp } from "../objects.ts";
import type { ObjectStore } from "../store.ts";

/** A machine whose kubelet has registered. */
export interface Machine {
  name: string;
  joinedAt?: number;
  /** True, if omitted. */
  isReady?: boolean;
  /** Left as the API's clients have set it, if omitted. So are the taints. */
  isCordoned?: boolean | undefined;
  taints?: object[];
  labels?: Labels;
  /** The control plane's, if omitted. */
  version?: string;
}

const REPORTED = "simulator.slipway.invalid/machine";

/** A Node is rewritten only when its machine changes, so what a client or a test has written to it stays. */
export function registerNodes(store: ObjectStore, machines: Machine[], version: string): void {
  const names = new Set(machines.map(({ name }) => name));
  for (const { metadata } of store.list("Node"))
    if (metadata.annotations?.[REPORTED] && !names.has(metadata.name)) store.forget("Node", metadata);

  for (const machine of machines) {
    const { name, joinedAt = store.now(), isReady = true, isCordoned, taints, labels } = machine;
    const node = store.get("Node", { name });
    const report = JSON.stringify({ version, ...machine });
    const last = node?.metadata.annotations?.[REPORTED];
    if (last === report) continue;
    const isSame = last !== undefined && ((JSON.parse(last) as Machine).isReady ?? true) === isReady;
    const fresh = { metadata: { name, creationTimestamp: timestamp(joinedAt) } } as KubeObject;
    const patch = {
      metadata: { labels: { "kubernetes.io/hostname": name, ...labels }, annotations: { [REPORTED]: report } },
      spec: { unschedulable: isCordoned === false ? null : isCordoned, taints },
      status: {
        conditions: isSame ? undefined : [readyCondition(isReady, node ? store.now() : joinedAt)],
        nodeInfo: { kubeletVersion: machine.version ?? version },
      },
    };
    store.put("Node", mergePatch(node ?? fresh, patch));
  }
}

export function readyCondition(isReady: boolean, since: number): object {
  const state = isReady
    ? { status: "True", reason: "KubeletReady", message: "kubelet is posting ready status" }
    : { status: "Unknown", reason: "NodeStatusUnknown", message: "Kubelet stopped posting node status." };
  return { type: "Ready", ...state, lastTransitionTime: timestamp(since) };
}
