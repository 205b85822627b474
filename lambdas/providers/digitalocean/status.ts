import type { Outputs } from "../../../schemas/kinds/outputs.ts";
import { isRecord } from "../../../schemas/values/path.ts";
import type { Cluster, NodePool } from "../../vendors/digitalocean/wire.ts";

/** Outputs are kept in the resource's item, which has a size limit and is read by every sweep. */
const MOST_NODES_LISTED = 100;

export function clusterUrn(clusterId: string): string {
  return `do:kubernetes:${clusterId}`;
}

export function toOutputs(cluster: Cluster): Record<string, unknown> {
  const listsNodes = cluster.node_pools.flatMap(({ nodes }) => nodes).length <= MOST_NODES_LISTED;
  return {
    id: cluster.id,
    clusterUrn: clusterUrn(cluster.id),
    name: cluster.name,
    region: cluster.region,
    version: cluster.version,
    status: cluster.status.state,
    endpoint: cluster.endpoint || undefined,
    ipv4Address: cluster.ipv4 || undefined,
    ha: cluster.ha,
    vpcUuid: cluster.vpc_uuid,
    clusterSubnet: cluster.cluster_subnet,
    serviceSubnet: cluster.service_subnet,
    maintenancePolicy: maintenanceWindow(cluster),
    createdAt: cluster.created_at,
    updatedAt: cluster.updated_at,
    nodePools: cluster.node_pools.map(({ id, name, size, count, nodes }) => ({
      id,
      name,
      size,
      actualNodeCount: count,
      nodes: listsNodes ? nodes.map(nodeOutputs) : undefined,
    })),
  } satisfies Record<Exclude<keyof Outputs<"DigitalOceanCluster">, "monthlyCost">, unknown>;
}

function maintenanceWindow({ maintenance_policy: window }: Cluster): object | undefined {
  return isRecord(window) ? { day: window.day, startTime: window.start_time, duration: window.duration } : undefined;
}

function nodeOutputs({ id, name, droplet_id, status, created_at, updated_at }: NodePool["nodes"][number]): object {
  return { id, name, dropletId: droplet_id, status: status.state, createdAt: created_at, updatedAt: updated_at };
}

function runningNodes({ nodes }: NodePool): number {
  return nodes.filter(({ status }) => status.state === "running").length;
}

export function isPoolReady(pool: NodePool): boolean {
  return pool.nodes.length === pool.count && runningNodes(pool) === pool.count;
}

export function isRunning({ status, endpoint }: Cluster): boolean {
  return status.state === "running" && Boolean(endpoint);
}

export function isReady(cluster: Cluster): boolean {
  return isRunning(cluster) && cluster.node_pools.every(isPoolReady);
}

export function isComingUp(cluster: Cluster): boolean {
  return ["provisioning", "running"].includes(cluster.status.state) && !isReady(cluster);
}

/** Whether it can take a change. A degraded cluster can, since the change may be what repairs it. */
export function isSettled(cluster: Cluster): boolean {
  return isRunning(cluster) || (cluster.status.state === "degraded" && Boolean(cluster.endpoint));
}

export function describeNodes(pools: NodePool[]): string {
  const sum = (count: (pool: NodePool) => number): number => pools.reduce((total, pool) => total + count(pool), 0);
  return `${sum(runningNodes)} of ${sum(({ count }) => count)} nodes running`;
}

export function describeState({ status: { state, message }, node_pools }: Cluster): string {
  return `${state}, ${describeNodes(node_pools)}${message && message !== state ? ` (${message})` : ""}`;
}

const WELL = ["running", "upgrading"];
const NODE_STATES = ["provisioning", "running", "draining", "deleting"];

/** A state that Slipway does not know is not a healthy one. */
export function healthProblem(cluster: Cluster): string | undefined {
  if (!WELL.includes(cluster.status.state)) return `DigitalOcean reports the cluster as ${describeState(cluster)}`;
  const node = cluster.node_pools
    .flatMap(({ nodes }) => nodes)
    .find(({ status }) => !NODE_STATES.includes(status.state));
  return node && `DigitalOcean reports node ${node.name || node.id} as ${node.status.state}`;
}
