import type { PoolSpec } from "../../../schemas/kinds/digitalocean/pool.ts";
import { ANY, type IgnoredPath, isIgnored, keepIgnored } from "../../../schemas/kinds/ignore.ts";
import type { Cluster, NodePool } from "../../vendors/digitalocean/wire.ts";
import type { DoksTarget } from "./model.ts";
import { matchPools, toPoolSpec } from "./pools.ts";
import { liveSettings, type NamedSpec } from "./settings.ts";
import { userTags } from "./tags.ts";

/** The spec as it holds for a cluster that exists: each ignored field has its live value. */
export function specFor(target: DoksTarget, spec: NamedSpec, cluster: Cluster): NamedSpec {
  const { ignored = [], memo } = target;
  if (ignored.length === 0) return spec;
  const live = {
    ...liveSettings(cluster),
    version: cluster.version,
    tags: userTags(cluster.tags),
    registryIntegration: Boolean(cluster.registry_enabled || (memo?.connectsRegistry && spec.registryIntegration)),
  };
  // During a swap, the old pool has the values that its successor has to take on.
  const nodePools = matchPools(target, spec, cluster).matches.map(
    ({ pool, keeper, predecessors: [source = keeper] }) => (source ? poolFor(ignored, pool, source) : pool),
  );
  return {
    ...keepIgnored(
      spec,
      live,
      ignored.filter(([field]) => field !== "nodePools"),
    ),
    nodePools,
  };
}

export function poolFor(ignored: readonly IgnoredPath[] = [], pool: PoolSpec, live: NodePool): PoolSpec {
  const paths = ignored.filter(([field, name]) => field === "nodePools" && (name === ANY || name === pool.name));
  const actual = toPoolSpec(live);
  // A pool that does not scale itself has no bounds to keep.
  const { minNodes, maxNodes } = live.auto_scale ? actual : pool;
  const kept = keepIgnored(
    pool,
    { ...actual, nodeCount: live.count, minNodes, maxNodes },
    paths.map((path) => path.slice(2)),
  );
  const hasOtherMode = isIgnored(paths, "nodePools", pool.name, "autoScale") && !pool.autoScale !== !live.auto_scale;
  // The spec's numbers were written for the other way of scaling.
  return hasOtherMode ? { ...kept, nodeCount: live.count, minNodes: actual.minNodes, maxNodes: actual.maxNodes } : kept;
}
