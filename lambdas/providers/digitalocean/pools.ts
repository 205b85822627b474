import type { Change } from "../../../schemas/api/plan.ts";
import type { DigitalOceanSpec } from "../../../schemas/kinds/digitalocean/cluster.ts";
import { LONGEST_POOL_NAME, nodeBounds, type PoolSpec } from "../../../schemas/kinds/digitalocean/pool.ts";
import { canonicalJson, sha256 } from "../../engine/ids.ts";
import type { Cluster, NodePool } from "../../vendors/digitalocean/wire.ts";
import type { DoksTarget } from "./model.ts";
import { isPoolReady } from "./status.ts";
import { areSameTags, tagsToSend, userTags } from "./tags.ts";

/** A pool of the spec, and the live pools that stand for it. During a swap there are several. */
export interface PoolMatch {
  pool: PoolSpec;
  /** The one of the right size, which may still have a successor's name. */
  keeper: NodePool | undefined;
  predecessors: NodePool[];
  successorName: string;
}

export interface PoolMatches {
  matches: PoolMatch[];
  /** Live pools that the spec does not mention. */
  strays: NodePool[];
}

export function matchPools({ mark, memo }: DoksTarget, spec: DigitalOceanSpec, cluster: Cluster): PoolMatches {
  const managed = cluster.node_pools.filter(({ name }) => !spec.externalNodePools?.includes(name));
  // The deletion is noted before it is sent, so a pool that still runs may never have got it.
  const isLeaving = (live: NodePool): boolean =>
    Boolean(memo?.leavingPools?.includes(live.id)) && !(live.count > 0 && isPoolReady(live));

  const matches = spec.nodePools.map((pool): PoolMatch => {
    const names = successorNames(pool.name, mark.resourceId);
    const fits = (live: NodePool): boolean => !isLeaving(live) && shapeChanges(pool, live).length === 0;
    // A second pool with the same name is treated as a stray, so that removing it needs approval.
    const namesakes = managed.filter((live) => live.name === pool.name);
    const family = [
      namesakes.find(fits) ?? namesakes[0] ?? [],
      managed.filter((live) => names.includes(live.name)),
    ].flat();
    const keeper = family.find(fits);
    const successorName = names.find((name) => family.every((live) => live.name !== name)) ?? pool.name;
    return { pool, keeper, predecessors: family.filter((live) => live !== keeper), successorName };
  });
  const matched = new Set(matches.flatMap(({ keeper, predecessors }) => [keeper, ...predecessors]));
  return { matches, strays: managed.filter((live) => !matched.has(live)) };
}

/** A successor is known by its name, which nobody would give a pool by chance. */
function successorNames(name: string, resourceId: string): string[] {
  const suffix = `-${sha256(`${resourceId}/${name}`).slice(0, 5)}`;
  const stem = name.slice(0, LONGEST_POOL_NAME - suffix.length - 1) + suffix;
  return Array.from({ length: 10 }, (_, index) => `${stem}${index}`);
}

function changeOf(pool: PoolSpec, field: string, from: unknown, to: unknown): Change[] {
  return canonicalJson(from) === canonicalJson(to) ? [] : [{ field: `nodePools.${pool.name}.${field}`, from, to }];
}

/** The differences that need new nodes. */
export function shapeChanges(pool: PoolSpec, live: NodePool): Change[] {
  return [
    ...changeOf(pool, "size", live.size, pool.size),
    ...changeOf(pool, "gpuPartitionMode", live.gpu_partition_mode || undefined, pool.gpuPartitionMode),
  ];
}

/** The differences that a PUT can make good. An autoscaling pool's count is the autoscaler's. */
export function poolChanges(pool: PoolSpec, live: NodePool): Change[] {
  const { autoScale = false, minNodes = 0, maxNodes, labels = {}, taints = [], tags = [] } = pool;
  const scale = autoScale
    ? [
        ...changeOf(pool, "minNodes", live.min_nodes ?? 0, minNodes),
        ...changeOf(pool, "maxNodes", live.max_nodes ?? 0, maxNodes),
      ]
    : changeOf(pool, "nodeCount", live.count, pool.nodeCount);
  return [
    ...changeOf(pool, "name", live.name, pool.name),
    ...changeOf(pool, "autoScale", live.auto_scale ?? false, autoScale),
    ...scale,
    ...changeOf(pool, "labels", live.labels ?? {}, labels),
    ...changeOf(pool, "taints", taintTexts(live.taints), taintTexts(taints)),
    ...(areSameTags(live.tags, tags) ? [] : changeOf(pool, "tags", userTags(live.tags), tags)),
  ];
}

/** Whether the change takes nodes away, or pods off them. */
export function disrupts(pool: PoolSpec, live: NodePool): boolean {
  const present = taintTexts(live.taints);
  const evicts = taintTexts(pool.taints ?? []).some(
    (taint) => taint.endsWith(":NoExecute") && !present.includes(taint),
  );
  return evicts || live.count > nodeBounds(pool).most;
}

/** As kubectl writes them. */
function taintTexts(taints: NodePool["taints"]): string[] {
  return taints.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ""}:${effect}`).sort();
}

export function describePool(pool: PoolSpec): string {
  const { least, most } = nodeBounds(pool);
  return `${pool.autoScale ? `${least} to ${most}` : least} × ${pool.size}`;
}

function settingsRequest({
  name,
  autoScale = false,
  minNodes = 0,
  maxNodes,
  labels = {},
  taints = [],
}: PoolSpec): object {
  return {
    name,
    auto_scale: autoScale,
    ...(autoScale && { min_nodes: minNodes, max_nodes: maxNodes }),
    labels,
    taints: taints.map(({ key, value = "", effect }) => ({ key, value, effect })),
  };
}

export function createPoolRequest(pool: PoolSpec, keptTags: string[] = []): object {
  return {
    ...settingsRequest(pool),
    size: pool.size,
    count: pool.nodeCount ?? pool.minNodes ?? 0,
    tags: [...new Set([...(pool.tags ?? []), ...keptTags])],
    gpu_partition_mode: pool.gpuPartitionMode,
  };
}

/** A count would resize an autoscaling pool, so none is sent. */
export function updatePoolRequest(pool: PoolSpec, live: NodePool): object {
  const count = pool.autoScale ? undefined : pool.nodeCount;
  // Bounds that are left out are kept, and might hold the count.
  const bounds = live.auto_scale && { min_nodes: 0, max_nodes: 0 };
  return { ...bounds, ...settingsRequest(pool), count, tags: tagsToSend(live.tags, pool.tags ?? []) };
}

/** A live pool as a spec has it. DigitalOcean may know effects and modes that a spec does not: check it before use. */
export function toPoolSpec(live: NodePool): PoolSpec {
  const tags = userTags(live.tags);
  return {
    name: live.name,
    size: live.size,
    ...(live.auto_scale
      ? { autoScale: true, minNodes: live.min_nodes ?? 0, maxNodes: live.max_nodes ?? 0 }
      : { nodeCount: live.count }),
    ...(Object.keys(live.labels ?? {}).length > 0 && { labels: live.labels }),
    ...(live.taints.length > 0 && {
      taints: live.taints.map(({ key, value, effect }) => ({ key, ...(value && { value }), effect })),
    }),
    ...(tags.length > 0 && { tags }),
    ...(live.gpu_partition_mode && { gpuPartitionMode: live.gpu_partition_mode }),
  } as PoolSpec;
}
