import { randomUUID } from "node:crypto";
import { ApiRefusal } from "../reply.ts";
import type { Caller } from "./accounts.ts";
import { nodeSize, regionsOf } from "./catalog.ts";
import { unprocessable } from "./errors.ts";
import type { PoolCreate, PoolUpdate } from "./requests.ts";
import type { ClusterRecord, DoWorld, PoolRecord, Team } from "./state.ts";
import { nextLabels, nextTags } from "./tags.ts";
import { endTime, newNode, removeNode, stayingNodes } from "./timeline.ts";
import type { WireNodePool } from "./wire.ts";

type Scale = Pick<WireNodePool, "count" | "auto_scale" | "min_nodes" | "max_nodes">;

const NO_NODES: Scale = { count: 0, auto_scale: false, min_nodes: 0, max_nodes: 0 };

/** Adds all of the pools or, if any is refused, none. */
export function addPools(caller: Caller, cluster: ClusterRecord, requests: PoolCreate[]): PoolRecord[] {
  for (const request of requests) checkSize(cluster.region, request);
  checkNames(caller, [...cluster.pools.map(({ settings }) => settings.name), ...requests.map(({ name }) => name)]);
  const peak = requests.reduce((sum, request) => sum + peakNodes(nextScale(NO_NODES, request)), 0);
  checkDropletLimit(caller.team, peak);

  const pools = requests.map((request) => newPool(caller, cluster, request));
  cluster.pools.push(...pools);
  return pools;
}

export function updatePool(caller: Caller, cluster: ClusterRecord, pool: PoolRecord, request: PoolUpdate): void {
  checkNotDeleting(pool);
  const name = request.name ?? pool.settings.name;
  checkNames(caller, [name, ...cluster.pools.filter((other) => other !== pool).map(({ settings }) => settings.name)]);
  const current: Scale = { ...pool.settings, count: stayingNodes(pool).length };
  const scale = nextScale(current, request);
  if (peakNodes(scale) > peakNodes(current)) checkDropletLimit(caller.team, peakNodes(scale) - current.count);

  const { count, ...autoscaling } = scale;
  pool.settings = {
    ...pool.settings,
    ...autoscaling,
    name,
    tags: nextTags(caller, pool.settings.tags, request.tags),
    labels: nextLabels(caller.settings.quirks, pool.settings.labels, request.labels),
    taints: request.taints ?? pool.settings.taints,
  };
  resizePool(caller, cluster, pool, count);
}

export function deletePool(world: DoWorld, cluster: ClusterRecord, pool: PoolRecord): void {
  if (pool.goneAt !== undefined) return;
  if (cluster.pools.every((other) => other === pool || other.goneAt !== undefined)) {
    throw new ApiRefusal(world.settings.quirks.lastPoolRefusalStatus, "a cluster must have at least one node pool");
  }
  resizePool(world, cluster, pool, 0);
  pool.goneAt = endTime(world, "removeNodes");
}

export function resizePool(world: DoWorld, cluster: ClusterRecord, pool: PoolRecord, count: number): void {
  const staying = stayingNodes(pool);
  for (const node of staying.slice(count)) removeNode(world, node);
  // A new cluster's first nodes come up with its control plane, and no node comes up before that.
  const isNewCluster = cluster.pools.length === 0;
  const readyAt = isNewCluster ? cluster.readyAt : Math.max(cluster.readyAt, endTime(world, "addNodes"));
  for (let size = staying.length; size < count; size++) pool.nodes.push(newNode(world, readyAt));
}

export function checkNotDeleting(pool: PoolRecord): void {
  if (pool.goneAt !== undefined) throw unprocessable("the node pool is being deleted");
}

function newPool(caller: Caller, cluster: ClusterRecord, request: PoolCreate): PoolRecord {
  const { count, ...autoscaling } = nextScale(NO_NODES, request);
  const pool: PoolRecord = {
    id: randomUUID(),
    nodes: [],
    settings: {
      name: request.name,
      size: request.size,
      tags: nextTags(caller, [], request.tags),
      labels: nextLabels(caller.settings.quirks, null, request.labels),
      taints: request.taints ?? [],
      ...autoscaling,
      ...(request.gpu_partition_mode && { gpu_partition_mode: request.gpu_partition_mode }),
    },
  };
  resizePool(caller, cluster, pool, count);
  return pool;
}

function nextScale(current: Scale, request: PoolUpdate): Scale {
  if (!(request.auto_scale ?? current.auto_scale)) return { ...NO_NODES, count: request.count ?? current.count };
  const min = request.min_nodes ?? current.min_nodes;
  const max = request.max_nodes ?? current.max_nodes;
  if (max < Math.max(min, 1)) throw unprocessable("max_nodes must be at least 1, and no less than min_nodes");
  const wanted = request.count ?? Math.min(current.count, max);
  return { auto_scale: true, min_nodes: min, max_nodes: max, count: wanted < min || wanted > max ? min : wanted };
}

/** An autoscaling pool is charged against the Droplet limit at its largest, when the request is made. */
function peakNodes(scale: Scale): number {
  return scale.auto_scale ? scale.max_nodes : scale.count;
}

function checkDropletLimit(team: Team, additional: number): void {
  const inUse = team.clusters.flatMap(({ pools }) => pools).reduce((sum, pool) => sum + pool.nodes.length, 0);
  if (additional > 0 && inUse + additional > team.dropletLimit) {
    throw unprocessable(`${additional} more nodes would exceed your droplet limit of ${team.dropletLimit}`);
  }
}

function checkSize(region: string, request: PoolCreate): void {
  const size = nodeSize(request.size);
  if (!size) throw unprocessable(`invalid droplet size: ${request.size}`);
  if (!regionsOf(size).includes(region)) throw unprocessable(`size ${size.slug} is not available in ${region}`);
  if (request.gpu_partition_mode && size.gpu?.vendor !== "amd") {
    throw unprocessable("gpu_partition_mode requires a size with AMD GPUs");
  }
}

function checkNames({ settings }: DoWorld, names: string[]): void {
  if (settings.quirks.uniquePoolNames && new Set(names).size < names.length) {
    throw unprocessable("a node pool with this name already exists");
  }
}
