import * as z from "zod";
import type { Problem } from "../../../schemas/api/problem.ts";
import type { DigitalOceanSpec } from "../../../schemas/kinds/digitalocean/cluster.ts";
import { ANY } from "../../../schemas/kinds/ignore.ts";
import type { Task } from "../../engine/provider.ts";
import { inOrder, toPlan } from "../../engine/toolkit/draft.ts";
import { notOurs } from "../../engine/toolkit/ownership.ts";
import { markTag } from "../../vendors/digitalocean/mark.ts";
import type { Cluster } from "../../vendors/digitalocean/wire.ts";
import type { DoksFacts, DoksInput, DoksMemo, DoksTarget } from "./model.ts";
import { limitProblems } from "./plan/checks.ts";
import { costChange, runningCost } from "./plan/cost.ts";
import { catalogIn, type DoksDraft } from "./plan/draft.ts";
import { waitUntilSettled } from "./plan/plan.ts";
import { awaiting, update } from "./plan/pools.ts";
import { toPoolSpec } from "./pools.ts";
import { isPoolReady, toOutputs } from "./status.ts";
import { markOn } from "./tags.ts";

type ScaleTask = Task<DigitalOceanSpec, DoksMemo, DoksFacts, DoksInput>;

const requestSchema = z.array(z.object({ pool: z.string(), count: z.number(), mayShrink: z.boolean() }));
type Scaling = z.infer<typeof requestSchema>[number];

const ALL_BUT_THE_COUNT = ["autoScale", "labels", "taints", "tags"].map((field) => ["nodePools", ANY, field]);

/** Sets the counts of live pools, and nothing else, whatever else differs from the spec. */
export function scaleTask({ observe, actor }: ReturnType<ScaleTask["prepare"]>): ScaleTask {
  return {
    done: "Scaled",
    refreshesOutputs: true,
    prepare(stored) {
      const request = requestSchema.parse(stored);
      return {
        observe: (targets, context) =>
          observe(
            targets.map((target) => withCounts(target, request)),
            context,
          ),
        plan(target, facts) {
          const { memo = { format: 1, accountId: facts.accountId } } = target;
          const { cluster } = facts;
          const outputs = cluster ? { ...toOutputs(cluster), monthlyCost: runningCost(cluster, memo.prices) } : {};
          return toPlan(draft(target, request, facts), memo, outputs);
        },
        actor: (target, context) => actor({ ...target, ignored: ALL_BUT_THE_COUNT }, context),
      };
    },
  };
}

/** The account's limit is read only for a spec whose pools differ. */
function withCounts(target: DoksTarget, request: Scaling[]): DoksTarget {
  const { goal } = target;
  if (goal.intent !== "apply") return target;
  const nodePools = request.map(({ pool: name, count }) => ({
    name,
    size: goal.spec.nodePools.find((pool) => pool.name === name)?.size ?? "",
    nodeCount: count,
  }));
  return { ...target, ignored: [], goal: { ...goal, spec: { ...goal.spec, nodePools } } };
}

function draft(target: DoksTarget, request: Scaling[], facts: DoksFacts): DoksDraft {
  const { cluster } = facts;
  if (cluster === undefined || cluster.status.state === "deleting") {
    return { refusals: [{ message: "The cluster no longer exists.", remedy: "Apply it again to make a new one." }] };
  }
  if (markOn(cluster) !== markTag(target.mark))
    return { refusals: [notOurs(`cluster ${cluster.name}`, markOn(cluster), true)] };
  const refusals = request.flatMap((scaling) => whyNot(scaling, cluster) ?? []);
  if (refusals.length > 0) return { refusals };

  const pools = cluster.node_pools.flatMap((live) => {
    const count = request.find(({ pool }) => pool === live.name)?.count;
    return count === undefined
      ? []
      : { live, pool: { ...toPoolSpec(live), nodeCount: count }, more: count - live.count };
  });
  const actions = pools.flatMap(({ live, pool, more }) =>
    more !== 0 ? update(pool, live) : isPoolReady(live) ? [] : awaiting(live),
  );
  const work = { stages: [actions] };
  if (pools.every(({ more }) => more === 0)) return work;

  const catalog = catalogIn(facts);
  const before = cluster.node_pools.map(toPoolSpec);
  const after = before.map((old) => pools.find(({ pool }) => pool.name === old.name)?.pool ?? old);
  const needed = pools.reduce((sum, { more }) => sum + Math.max(more, 0), 0);
  return inOrder(waitUntilSettled(target, cluster, work), work, costChange(before, after, catalog), {
    refusals: limitProblems(needed, catalog).map(({ field: _, ...problem }) => problem),
  });
}

function whyNot({ pool, count, mayShrink }: Scaling, cluster: Cluster): Problem | undefined {
  const live = cluster.node_pools.find(({ name }) => name === pool);
  if (live === undefined) return { message: `The cluster has no pool ${pool} now.`, remedy: "Apply its file first." };
  if (live.auto_scale) {
    return {
      message: `The autoscaler has been turned on for pool ${pool}.`,
      remedy: "Change its bounds, where that was done.",
    };
  }
  if (mayShrink || count >= live.count) return undefined;
  return {
    message: `Pool ${pool} has ${live.count} nodes, so ${count} would take some away.`,
    remedy: "If that is meant, add --yes.",
  };
}
