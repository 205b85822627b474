import { isInDoubt } from "../../../vendors/unanswered.ts";
import type { ClusterTarget, Facts, Memo } from "../model.ts";
import { describePool, poolSpecOf } from "../pools.ts";
import { action, type Draft } from "./draft.ts";

// Creates whose effect has yet to show, or showed too late.

/** What the memo has to keep of them. */
export function doubtsToKeep({ memo }: ClusterTarget, { cluster }: Facts, now: number): Partial<Memo> {
  const askedAt = memo?.askedAt ?? (memo?.unanswered ? now : undefined);
  const pools = Object.entries(memo?.poolsAskedAt ?? {}).filter(
    ([name, at]) => isInDoubt(at, now) && !cluster?.node_pools.some((pool) => pool.name === name),
  );
  return {
    clusterId: cluster?.id ?? (isInDoubt(askedAt, now) ? memo?.clusterId : undefined),
    askedAt: cluster === undefined || cluster.status.state === "provisioning" ? askedAt : undefined,
    askedTwice: memo?.askedTwice,
    poolsAskedAt: pools.length > 0 ? Object.fromEntries(pools) : undefined,
  };
}

/** A resource is not forgotten while a cluster with its mark may still appear. */
export function awaitAnswer(target: ClusterTarget, facts: Facts, now: number): Draft {
  if (!isInDoubt(doubtsToKeep(target, facts, now).askedAt, now)) return {};
  const summary = "Wait for the cluster that DigitalOcean was asked for, in case it appears";
  return { stages: [[action("await-answer", summary, { do: "await-answer" })]] };
}

export function removeTwins({ goal }: ClusterTarget, { twins = [] }: Facts): Draft {
  if (goal.intent === "orphan") return {};
  const deletions = twins.map(({ id, name, node_pools }) =>
    action(
      `delete:${id}`,
      `Delete the second cluster ${name} (${id}), which a request made long after it had timed out`,
      { do: "delete", clusterId: id, vpcId: undefined, along: undefined },
      "destructive",
      node_pools.map((pool) => ({ field: `nodePools.${pool.name}`, from: describePool(poolSpecOf(pool)) })),
    ),
  );
  return { stages: deletions.length > 0 ? [deletions] : [] };
}
