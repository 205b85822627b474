import { describeAddOns } from "./cluster-settings.ts";
import type { ClusterRecord, DoWorld, NodeRecord, PoolRecord } from "./state.ts";
import { stayingNodes } from "./timeline.ts";
import { type ClusterStatus, timestamp, type WireCluster, type WireNode, type WireNodePool } from "./wire.ts";

export function statusOf({ now }: DoWorld, cluster: ClusterRecord): ClusterStatus {
  if (cluster.goneAt !== undefined) return { state: "deleting" };
  if (cluster.forcedStatus && cluster.forcedStatus.from <= now) return cluster.forcedStatus.status;
  if (now < cluster.readyAt) return { state: "provisioning", message: "provisioning" };
  return { state: cluster.upgradeEndsAt === undefined ? "running" : "upgrading" };
}

/** The cluster as it truly is now. The result shares nothing with the state, so it can be kept. */
export function describeCluster(world: DoWorld, cluster: ClusterRecord): WireCluster {
  const isProvisioned = cluster.readyAt <= world.now;
  return structuredClone({
    id: cluster.id,
    region: cluster.region,
    version: cluster.version,
    ...cluster.settings,
    ...cluster.network,
    ...describeAddOns(world.settings.quirks, cluster),
    tags: [...cluster.settings.tags, ...systemTags(cluster)],
    endpoint: isProvisioned ? world.kubernetes.endpointOf(cluster.id) : "",
    ipv4: isProvisioned && !cluster.settings.ha ? documentationAddress(cluster) : "",
    node_pools: cluster.pools.map((pool) => describePool(world, cluster, pool)),
    registry_enabled: cluster.registries.length > 0,
    registries: cluster.registries.length > 0 ? cluster.registries : null,
    status: statusOf(world, cluster),
    created_at: timestamp(cluster.createdAt),
    updated_at: timestamp(cluster.updatedAt),
  });
}

export function describePool(world: DoWorld, cluster: ClusterRecord, pool: PoolRecord): WireNodePool {
  return {
    id: pool.id,
    ...pool.settings,
    // A pool has no state: while it is being deleted, only its nodes give that away.
    count: pool.goneAt === undefined ? stayingNodes(pool).length : pool.nodes.length,
    tags: [...pool.settings.tags, ...systemTags(cluster), "k8s:worker"],
    nodes: pool.nodes.map((node) => describeNode(world, pool, node)),
  };
}

export function nodeName(pool: PoolRecord, node: NodeRecord): string {
  return `${pool.settings.name}-${node.id.slice(0, 5)}`;
}

function describeNode({ now }: DoWorld, pool: PoolRecord, node: NodeRecord): WireNode {
  const isUp = node.readyAt <= now;
  const stayingState = isUp ? "running" : "provisioning";
  const leavingState = node.removal?.drain ? "draining" : "deleting";
  return {
    id: node.id,
    name: isUp ? nodeName(pool, node) : "",
    droplet_id: isUp ? String(node.dropletId) : "",
    status: { state: node.removal ? leavingState : stayingState },
    created_at: timestamp(node.createdAt),
    updated_at: timestamp(isUp ? node.readyAt : node.createdAt),
  };
}

function systemTags(cluster: ClusterRecord): string[] {
  return ["k8s", `k8s:${cluster.id}`];
}

function documentationAddress(cluster: ClusterRecord): string {
  return `203.0.113.${(Number.parseInt(cluster.id.slice(0, 2), 16) % 254) + 1}`;
}
