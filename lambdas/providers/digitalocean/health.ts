import type { Cluster, Pool } from "../../vendors/digitalocean/wire.ts";

function runningNodes({ nodes }: Pool): number {
  return nodes.filter(({ status }) => status.state === "running").length;
}

export function isPoolReady(pool: Pool): boolean {
  return pool.nodes.length === pool.count && runningNodes(pool) === pool.count;
}

export function isRunning({ status, endpoint }: Cluster): boolean {
  return status.state === "running" && Boolean(endpoint);
}

/** It may stay degraded until a change to its pools mends it, so that is no reason to wait. */
export function isAtRest(cluster: Cluster): boolean {
  return isRunning(cluster) || (cluster.status.state === "degraded" && Boolean(cluster.endpoint));
}

export function describeNodes(pools: Pool[]): string {
  const sum = (count: (pool: Pool) => number): number => pools.reduce((total, pool) => total + count(pool), 0);
  return `${sum(runningNodes)} of ${sum(({ count }) => count)} nodes running`;
}

export function describeState({ status: { state, message }, node_pools }: Cluster): string {
  return `${state}, ${describeNodes(node_pools)}${message && message !== state ? ` (${message})` : ""}`;
}

const WELL = ["running", "upgrading"];
const NODE_STATES = ["provisioning", "running", "draining", "deleting"];

/** A state that Slipway does not know is not a healthy one. */
export function whatAils(cluster: Cluster): string | undefined {
  if (!WELL.includes(cluster.status.state)) return `DigitalOcean reports the cluster as ${describeState(cluster)}`;
  const node = cluster.node_pools
    .flatMap(({ nodes }) => nodes)
    .find(({ status }) => !NODE_STATES.includes(status.state));
  return node && `DigitalOcean reports node ${node.name || node.id} as ${node.status.state}`;
}
