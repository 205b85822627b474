import { isRecord } from "../../../schemas/values/path.ts";
import type { Cluster, Pool } from "../../vendors/digitalocean/wire.ts";

/** Outputs are kept in the resource's item, which has a size limit and is read by every sweep. */
const MOST_NODES_LISTED = 100;

export function urnOf(clusterId: string): string {
  return `do:kubernetes:${clusterId}`;
}

export function outputsOf(cluster: Cluster): Record<string, unknown> {
  const listsNodes = cluster.node_pools.flatMap(({ nodes }) => nodes).length <= MOST_NODES_LISTED;
  return {
    id: cluster.id,
    clusterUrn: urnOf(cluster.id),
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
    maintenancePolicy: windowOf(cluster),
    createdAt: cluster.created_at,
    updatedAt: cluster.updated_at,
    nodePools: cluster.node_pools.map(({ id, name, size, count, nodes }) => ({
      id,
      name,
      size,
      actualNodeCount: count,
      nodes: listsNodes ? nodes.map(nodeOutputs) : undefined,
    })),
  };
}

function windowOf({ maintenance_policy: window }: Cluster): object | undefined {
  return isRecord(window) ? { day: window.day, startTime: window.start_time, duration: window.duration } : undefined;
}

function nodeOutputs({ id, name, droplet_id, status, created_at, updated_at }: Pool["nodes"][number]): object {
  return { id, name, dropletId: droplet_id, status: status.state, createdAt: created_at, updatedAt: updated_at };
}
