import { nodeBounds } from "../../../../schemas/kinds/digitalocean/pool.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { NodePool } from "../../../vendors/digitalocean/wire.ts";
import { isCreatePending, notShownYet, sendRecordedCreate } from "../../../vendors/pending-creates.ts";
import { poolFor } from "../ignored.ts";
import type { DoksInputFor } from "../model.ts";
import { createPoolRequest, disrupts, poolChanges, shapeChanges, toPoolSpec, updatePoolRequest } from "../pools.ts";
import { describeNodes, isPoolReady } from "../status.ts";
import { DELETION_START_SECONDS } from "./cluster.ts";
import type { DoksSession } from "./session.ts";

export async function addPool(session: DoksSession, { pool, keptTags }: DoksInputFor<"add-pool">): Promise<ActResult> {
  const { id, node_pools } = await session.cluster();
  const live = node_pools.find(({ name }) => name === pool.name);
  if (live) return readiness(session, live);
  return await session.writeAndWatch(async () => {
    const times = { before: session.memo?.poolsAskedAt?.[pool.name], now: session.context.clock.now() };
    if (isCreatePending(times.before, times.now)) throw notShownYet("DigitalOcean", `pool ${pool.name}`);
    const note = (at = 0): Promise<void> =>
      session.remember((memo) => ({ ...memo, poolsAskedAt: { ...memo.poolsAskedAt, [pool.name]: at } }));
    await sendRecordedCreate(note, times, () => session.api.createPool(id, createPoolRequest(pool, keptTags)));
  });
}

/** `name` is the one that the pool has before the change. */
export async function updatePool(session: DoksSession, input: DoksInputFor<"update-pool">): Promise<ActResult> {
  const { name, pool: planned, resizes, mayDisrupt } = input;
  const { api } = session;
  const { id, node_pools } = await session.cluster();
  const live = [name, planned.name]
    .flatMap((wanted) => node_pools.filter((each) => each.name === wanted))
    .find((each) => shapeChanges(planned, each).length === 0);
  // If the pool is gone, or the change has become disruptive, it is skipped and planned again.
  if (live === undefined) return DONE;
  const pool = poolFor(session.target.ignored, planned, live);
  if (!mayDisrupt && disrupts(pool, live)) return DONE;
  if (poolChanges(pool, live).length === 0) return resizes ? readiness(session, live) : DONE;
  return await session.writeAndWatch(async () => {
    const request = updatePoolRequest(pool, live);
    await api.updatePool(id, live.id, request);
    // No client of DigitalOcean's can send an empty map. If that does not clear the labels, leaving them out may.
    const dropsAllLabels = Object.keys(live.labels ?? {}).length > 0 && Object.keys(pool.labels ?? {}).length === 0;
    if (dropsAllLabels) await api.updatePool(id, live.id, { ...request, labels: undefined });
  });
}

export async function awaitPool(session: DoksSession, { poolId }: DoksInputFor<"await-pool">): Promise<ActResult> {
  const live = (await session.cluster()).node_pools.find(({ id }) => id === poolId);
  return live ? readiness(session, live) : DONE;
}

export async function removePool(
  session: DoksSession,
  { poolId, successor }: DoksInputFor<"remove-pool">,
): Promise<ActResult> {
  const cluster = await session.cluster();
  const live = cluster.node_pools.find(({ id }) => id === poolId);
  if (live === undefined) return DONE;

  if (successor !== undefined && session.secondsSinceWrite === undefined) {
    const liveSuccessor = cluster.node_pools.find(({ id, name }) => name === successor.name && id !== poolId);
    if (liveSuccessor === undefined) {
      throw new SlipwayError("SuccessorVanished", `Pool ${successor.name} is gone, so pool ${live.name} stays.`, {
        remedy: "Carry on with: slipway reconcile",
      });
    }
    // The autoscaler shrinks a successor that stands idle, and the old pool may have grown.
    const count = Math.min(live.count, nodeBounds(poolFor(session.target.ignored, successor.pool, live)).most);
    if (liveSuccessor.count < count) {
      await session.api.updatePool(cluster.id, liveSuccessor.id, {
        ...updatePoolRequest(toPoolSpec(liveSuccessor), liveSuccessor),
        count,
      });
    }
    if (liveSuccessor.count < count || !isPoolReady(liveSuccessor))
      return session.wait(`${liveSuccessor.name} has ${describeNodes([liveSuccessor])}`);
  }
  const isLeaving = live.nodes.some(({ status }) => status.state === "draining" || status.state === "deleting");
  if (session.secondsSinceWrite !== undefined && (isLeaving || session.secondsSinceWrite < DELETION_START_SECONDS)) {
    return session.wait("draining");
  }
  await session.remember((memo) => ({ ...memo, leavingPools: [...new Set([...(memo.leavingPools ?? []), poolId])] }));
  await session.api.deletePool(cluster.id, poolId);
  return session.wait("draining", String(session.context.clock.now()));
}

function readiness(session: DoksSession, pool: NodePool): ActResult {
  return isPoolReady(pool) ? DONE : session.wait(describeNodes([pool]));
}
