/** Nodes and ControlNodes are records that sh reads and writes too. These copy them to and from the simulated API. */
import type { ClusterRequest } from "../../../local/simulators/kubernetes/api/call.ts";
import type { SimulatedCluster } from "../../../local/simulators/kubernetes/cluster.ts";
import { type KubeObject, timestamp } from "../../../local/simulators/kubernetes/objects.ts";
import { valueAt } from "../../../schemas/values/path.ts";
import type { Network, NodeRecord } from "./network.ts";

interface Taint {
  key: string;
  value?: string;
  effect: string;
}

const K0S_KINDS = [
  { kind: "ClusterConfig", group: "k0s.k0sproject.io", version: "v1beta1", scope: "Namespaced" },
  { kind: "ControlNode", group: "autopilot.k0sproject.io", version: "v1beta2", scope: "Cluster" },
];

export function defineK0sKinds(cluster: SimulatedCluster): void {
  cluster.settle();
  for (const { kind, group, version, scope } of K0S_KINDS) {
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { "x-kubernetes-preserve-unknown-fields": true } };
    const spec = { group, scope, names: { kind, plural }, versions: [{ name: version, served: true, schema }] };
    cluster.store.put("CustomResourceDefinition", { metadata: { name: `${plural}.${group}` }, spec });
  }
}

export function readRecords(network: Network, id: string, { store }: SimulatedCluster, { path }: ClusterRequest): void {
  const isAskedFor = (name: string) => ["/api/v1/nodes", `/api/v1/nodes/${name}`].includes(path);
  const nodes = network.nodes(id, isAskedFor);
  for (const node of nodes) store.put("Node", nodeObject(node, store.get("Node", node), store.now()));
  for (const { metadata } of store.list("Node"))
    if (!nodes.some(({ name }) => name === metadata.name)) store.forget("Node", metadata);

  const type = store.types().find(({ kind }) => kind === "ControlNode")!;
  for (const name of network.list(id, "control-nodes"))
    if (!store.get(type, { name })) store.put(type, { metadata: { name } });
}

function nodeObject(node: NodeRecord, stored: KubeObject | undefined, now: number) {
  const { name, readiness, heartbeat, address } = node;
  const pairs = (lines: string[]) => Object.fromEntries(lines.map((line) => line.split(/=(.*)/).slice(0, 2)));
  const taints = node.taints.map((taint) => {
    const [, key, value, effect] = /^([^=:]*)(?:=([^:]*))?:(.*)/.exec(taint)!;
    return { key, value: value || undefined, effect };
  });
  const before = valueAt(stored, ["status", "conditions", 0]);
  const isSame = valueAt(before, ["status"]) === readiness.status;
  const lastTransitionTime = isSame ? valueAt(before, ["lastTransitionTime"]) : timestamp(now);
  return {
    metadata: { ...stored?.metadata, name, labels: pairs(node.labels), annotations: pairs(node.annotations) },
    spec: { unschedulable: node.unschedulable || undefined, taints: taints[0] && taints },
    status: {
      addresses: [{ type: "InternalIP", address }],
      conditions: [{ type: "Ready", ...readiness, lastHeartbeatTime: heartbeat, lastTransitionTime }],
      nodeInfo: { kubeletVersion: node.version },
    },
  };
}

/** After a request that has succeeded. */
export function writeRecords(network: Network, id: string, { store }: SimulatedCluster, request: ClusterRequest): void {
  const { method, path, query, body } = request;
  const [plural, name = ""] = path.split("/").slice(-2);
  const note = (event: string) => network.write(id, "events", `${event}\n`, "append");
  if (query.fieldManager === "slipway-manifests") network.write(id, "applied", `${JSON.stringify(body)}\0`, "append");
  if (name === "eviction")
    network.write(id, "evictions", `${plural} ${valueAt(body, ["deleteOptions", "gracePeriodSeconds"])}\n`, "append");
  if (plural === "controlnodes" && method === "DELETE") {
    network.write(id, `control-nodes/${name}`, undefined);
    note(`delete-controlnode ${name}`);
  }
  const before = plural === "nodes" && network.nodes(id).find((node) => node.name === name);
  if (!before) return;
  if (method === "DELETE") {
    for (const folder of ["nodes", "cordons", "taints", "labels", "annotations"])
      network.write(id, `${folder}/${name}`, undefined);
    note(`delete-node ${name}`);
    return;
  }

  const { metadata, spec } = store.get<{ unschedulable?: boolean; taints?: Taint[] }>("Node", { name })!;
  const lines = (map = {}) => Object.entries(map).map(([key, value]) => `${key}=${value}`);
  const labels = lines(metadata.labels).sort();
  const taints = (spec?.taints ?? []).map(({ key, value, effect }) => `${key}${value ? `=${value}` : ""}:${effect}`);
  network.write(id, `labels/${name}`, labels.map((line) => `${line}\n`).join(""));
  network.write(
    id,
    `annotations/${name}`,
    lines(metadata.annotations)
      .map((line) => `${line}\n`)
      .join(""),
  );
  network.write(id, `taints/${name}`, `${taints.join(" ")}\n`);
  network.write(id, `cordons/${name}`, spec?.unschedulable ? "" : undefined);

  if (labels.join() !== before.labels.join()) note(`label ${name}`);
  for (const taint of before.taints)
    if (!taints.includes(taint)) note(`untaint ${name} ${taint.replace(/=[^:]*/, "")}`);
  for (const taint of taints) if (!before.taints.includes(taint)) note(`taint ${name} ${taint}`);
  // Slipway cordons a Node only as it begins to drain it.
  const cordon = valueAt(body, ["spec", "unschedulable"]);
  if (cordon !== undefined) note(`${cordon ? "drain" : "uncordon"} ${name}`);
}
