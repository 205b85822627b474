import { randomUUID } from "node:crypto";
import { isGone } from "./machines/state.ts";
import type { DoDurations } from "./options.ts";
import type { ClusterRecord, DoWorld, NodeRecord, PoolRecord, Team, VpcMember, VpcRecord } from "./state.ts";

/** When something that starts now will end. */
export function endTime({ now, settings }: DoWorld, duration: keyof DoDurations): number {
  return now + settings.durations[duration] * 1000;
}

export function newNode({ state, now }: DoWorld, readyAt: number): NodeRecord {
  state.lastDropletId += 1;
  return { id: randomUUID(), dropletId: state.lastDropletId, createdAt: now, readyAt };
}

export function removeNode(world: DoWorld, node: NodeRecord, drain = true): void {
  node.removal ??= { goneAt: endTime(world, "removeNodes"), drain };
}

/** The nodes that make up the pool's `count`. */
export function stayingNodes(pool: PoolRecord): NodeRecord[] {
  return pool.nodes.filter((node) => !node.removal);
}

export function asVpcMember({ id, settings, createdAt }: ClusterRecord): VpcMember {
  return { id, name: settings.name, createdAt };
}

/** Completes whatever has fallen due. It runs before anything looks at the state, in place of timers. */
export function catchUp(world: DoWorld, teams: Team[]): void {
  for (const team of teams) {
    for (const vpc of team.vpcs) catchUpVpc(world, team, vpc);
    team.clusters = team.clusters.filter((cluster) => !isDue(world, cluster.goneAt));
    for (const cluster of team.clusters) catchUpCluster(world, cluster);
    team.droplets = team.droplets.filter((droplet) => !isGone(droplet, world.now));
  }
}

function catchUpVpc(world: DoWorld, team: Team, vpc: VpcRecord): void {
  const justGone = team.clusters.flatMap((cluster) =>
    cluster.network.vpc_uuid === vpc.id && isDue(world, cluster.goneAt)
      ? { ...asVpcMember(cluster), until: endTime({ ...world, now: cluster.goneAt }, "leaveVpc") }
      : [],
  );
  vpc.leaving = [...(vpc.leaving ?? []), ...justGone].filter(({ until }) => !isDue(world, until));
}

export function catchUpCluster(world: DoWorld, cluster: ClusterRecord): void {
  cluster.staleViews = cluster.staleViews.filter(({ until }) => !isDue(world, until));
  cluster.pools = cluster.pools.filter((pool) => !isDue(world, pool.goneAt));
  for (const pool of cluster.pools) pool.nodes = pool.nodes.filter((node) => !isDue(world, node.removal?.goneAt));
  if (isDue(world, cluster.upgradeEndsAt)) finishUpgrade(world, cluster, cluster.upgradeEndsAt);
}

/** An upgrade replaces every node that was there before it ended. */
function finishUpgrade(world: DoWorld, cluster: ClusterRecord, endedAt: number): void {
  const atEnd = { ...world, now: endedAt };
  for (const pool of cluster.pools) {
    pool.nodes = pool.nodes.map((node) => (node.removal || node.readyAt > endedAt ? node : newNode(atEnd, endedAt)));
  }
  cluster.upgradeEndsAt = undefined;
  cluster.updatedAt = endedAt;
}

function isDue({ now }: DoWorld, time: number | undefined): time is number {
  return time !== undefined && time <= now;
}
