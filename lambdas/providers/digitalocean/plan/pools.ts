import type { PoolSpec } from "../../../../schemas/kinds/digitalocean/pool.ts";
import { nodeBounds } from "../../../../schemas/kinds/digitalocean/pool.ts";
import { digestOf } from "../../../engine/ids.ts";
import { inOrder } from "../../../engine/toolkit/draft.ts";
import type { NodePool } from "../../../vendors/digitalocean/wire.ts";
import type { Differences } from "../differences.ts";
import type { DoksFacts, DoksTarget } from "../model.ts";
import { describePool, disrupts, type PoolMatch, poolChanges, shapeChanges, toPoolSpec } from "../pools.ts";
import type { NamedSpec } from "../settings.ts";
import { isPoolReady } from "../status.ts";
import { isKeptTag } from "../tags.ts";
import { limitProblems, sizeProblems } from "./checks.ts";
import { costChange } from "./cost.ts";
import { action, catalogIn, type DoksAction, type DoksDraft, digestChanges } from "./draft.ts";

/** Nodes are drained one after another, each for as long as its pods hold out. */
const DRAIN_TIMEOUT_SECONDS = 6 * 3600;

/** Adds new nodes, then removes old ones, then gives each successor the name of the pool that it replaced. */
export function planPools(
  { memo }: DoksTarget,
  spec: NamedSpec,
  differences: Differences,
  facts: DoksFacts,
): DoksDraft {
  const { matches, strays, poolsDiffer } = differences;
  const isAwaited = ({ pool, keeper }: PoolMatch): boolean =>
    !keeper || resizes(pool, keeper) || (Boolean(memo?.awaitedPools?.includes(pool.name)) && !isPoolReady(keeper));
  const going = [...matches.flatMap(({ predecessors }) => predecessors), ...strays];
  const firstSteps = matches.flatMap((match) => firstStep(match, isAwaited(match)));
  const takesAway = ({ input }: DoksAction): boolean => input.do === "update-pool" && input.mayDisrupt;

  const draft: DoksDraft = {
    stages: [
      firstSteps.filter((step) => !takesAway(step)),
      firstSteps.filter(takesAway),
      [...matches.flatMap(retirements), ...strays.map(drop)],
      matches.flatMap(rename),
    ],
    warnings: matches.flatMap(labelWarnings),
    memo: {
      awaitedPools: matches.filter(isAwaited).map(({ pool }) => pool.name),
      leavingPools: memo?.leavingPools?.filter((id) => going.some((live) => live.id === id)),
    },
  };
  if (!poolsDiffer) return draft;

  const catalog = catalogIn(facts);
  const fresh = matches.filter(({ keeper }) => !keeper).map(({ pool }) => pool);
  const badSizes = sizeProblems(spec, fresh, catalog);
  if (badSizes.length > 0) return { refusals: badSizes };
  const before = [...matches.flatMap(({ keeper }) => keeper ?? []), ...going].map(toPoolSpec);
  const needed = matches.reduce((sum, match) => sum + dropletsNeeded(match), 0);
  return inOrder(draft, costChange(before, spec.nodePools, catalog), { refusals: limitProblems(needed, catalog) });
}

function firstStep(match: PoolMatch, isAwaited: boolean): DoksAction[] {
  const { pool, keeper, predecessors } = match;
  if (keeper === undefined) return [predecessors[0] ? succession(match, predecessors[0]) : addition(pool)];
  if (keeper.name !== pool.name) return [];
  if (poolChanges(pool, keeper).length > 0) return [update(pool, keeper)];
  return isAwaited ? [awaiting(keeper)] : [];
}

export function awaiting({ id, name }: NodePool): DoksAction {
  return action(`await-pool:${id}`, `Wait for pool ${name}`, { do: "await-pool", poolId: id });
}

function addition(pool: PoolSpec): DoksAction {
  const field = `nodePools.${pool.name}`;
  return action(
    `add-pool:${pool.name}:${digestOf(pool)}`,
    `Add pool ${pool.name}`,
    { do: "add-pool", pool, keptTags: [] },
    "safe",
    [{ field, to: describePool(pool) }],
  );
}

/** Has room for all that runs now: an autoscaling pool must not start again from its minimum. */
function successorOf({ pool, predecessors, successorName }: PoolMatch): PoolSpec {
  const { least, most } = nodeBounds(pool);
  const count = Math.max(least, ...predecessors.map((live) => live.count));
  return { ...pool, name: successorName, nodeCount: pool.autoScale ? Math.min(count, most) : count };
}

function succession(match: PoolMatch, old: NodePool): DoksAction {
  const successor = successorOf(match);
  return action(
    `add-pool:${successor.name}:${digestOf(match.pool)}`,
    `Add ${successor.nodeCount} × ${successor.size} as ${successor.name}, the successor of pool ${match.pool.name}`,
    { do: "add-pool", pool: successor, keptTags: old.tags.filter(isKeptTag) },
    // Adding the pool is safe, but it begins a swap that an unattended repair could not finish.
    "disruptive",
    [...shapeChanges(match.pool, old), ...poolChanges(match.pool, { ...old, name: match.pool.name })],
  );
}

function retirements({ pool, keeper, predecessors, successorName }: PoolMatch): DoksAction[] {
  const successor = { name: keeper?.name ?? successorName, pool };
  return predecessors.map((live) => ({
    ...action(
      `retire-pool:${live.id}`,
      `Drain and remove the old pool ${live.name} (${describePool(toPoolSpec(live))})`,
      { do: "remove-pool", poolId: live.id, successor },
      "disruptive",
    ),
    timeoutSeconds: DRAIN_TIMEOUT_SECONDS,
  }));
}

function drop(live: NodePool): DoksAction {
  return {
    ...action(
      `drop-pool:${live.id}`,
      `Remove pool ${live.name}`,
      { do: "remove-pool", poolId: live.id },
      "destructive",
      [{ field: `nodePools.${live.name}`, from: describePool(toPoolSpec(live)) }],
    ),
    timeoutSeconds: DRAIN_TIMEOUT_SECONDS,
  };
}

function rename(match: PoolMatch): DoksAction[] {
  const { pool, keeper, predecessors } = match;
  if (keeper ? keeper.name === pool.name : predecessors.length === 0) return [];
  const { name, nodeCount: count = 0 } = keeper ? { name: keeper.name, nodeCount: keeper.count } : successorOf(match);
  const shrinks = count > nodeBounds(pool).most;
  const changes = keeper ? poolChanges(pool, keeper) : [];
  const mayDisrupt = keeper ? disrupts(pool, keeper) : shrinks;
  const input = { do: "update-pool", name, pool, resizes: shrinks, mayDisrupt } as const;
  const summary = `Rename pool ${name} to ${pool.name}${shrinks ? `, and shrink it to ${nodeBounds(pool).most}` : ""}`;
  const risk = mayDisrupt ? "disruptive" : "safe";
  return [action(`rename-pool:${name}:${risk}:${digestOf(pool)}`, summary, input, risk, changes)];
}

export function update(pool: PoolSpec, live: NodePool): DoksAction {
  const changes = poolChanges(pool, live);
  const onlyScales = changes.length === 1 && changes[0]?.field.endsWith(".nodeCount");
  const mayDisrupt = disrupts(pool, live);
  const risk = mayDisrupt ? "disruptive" : "safe";
  return {
    ...action(
      `pool:${live.id}:${risk}:${digestChanges(changes)}`,
      onlyScales ? `Scale pool ${pool.name} to ${pool.nodeCount}` : `Change pool ${pool.name}`,
      { do: "update-pool", name: live.name, pool, resizes: resizes(pool, live), mayDisrupt },
      risk,
      changes,
    ),
    ...(mayDisrupt && { timeoutSeconds: DRAIN_TIMEOUT_SECONDS }),
  };
}

function resizes(pool: PoolSpec, live: NodePool): boolean {
  const { least, most } = nodeBounds(pool);
  return poolChanges(pool, live).length > 0 && (live.count < least || live.count > most);
}

function labelWarnings({ pool, keeper }: PoolMatch): string[] {
  const dropped = Object.keys(keeper?.labels ?? {}).filter((key) => !Object.hasOwn(pool.labels ?? {}, key));
  if (dropped.length === 0) return [];
  return [`The present nodes of pool ${pool.name} keep the labels that it drops: ${dropped.join(", ")}.`];
}

/** DigitalOcean counts an autoscaling pool at its largest, when the request is made. */
function dropletsNeeded(match: PoolMatch): number {
  const { pool, keeper } = match;
  if (keeper === undefined) return nodeBounds(successorOf(match)).most;
  const { most } = nodeBounds(pool);
  return most > nodeBounds(toPoolSpec(keeper)).most ? most - keeper.count : 0;
}
