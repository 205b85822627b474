import type { Cost } from "../../../../../schemas/api/plan.ts";
import type { Problem } from "../../../../../schemas/api/problem.ts";
import { CONTROLLERS, type Group, groupsOf } from "../../../../../schemas/kinds/k0s/machines.ts";
import { toCents } from "../../../../../schemas/values/words.ts";
import type { ClusterTarget } from "../../memo.ts";
import { partOf, thingOf } from "../estate.ts";
import { membersOf } from "../roster.ts";
import type { Scene } from "./actions.ts";
import { needsBalancer } from "./firewall.ts";

/** What stops a plan before anything is made. `replacing` is whether a group needs a further machine for a while. */
export function refusalsOf({ goal }: ClusterTarget, scene: Scene, isReplacing: boolean): Problem[] {
  const { spec, memo, estate, offer } = scene;
  if (spec.machines === undefined) return [];
  const { provider, location, network, pools } = spec.machines;
  const range = partOf(estate, memo, "network")?.range;
  const fixed = [
    ["provider", memo.account.provider, provider],
    ["location", memo.location, location],
    ["network", range, range && (network ?? range)],
  ];
  const fieldOf = ({ name }: Group): string =>
    name === CONTROLLERS ? "controllers" : `pools[${pools.findIndex((pool) => pool.name === name)}]`;
  const unfit = (offer?.problems ?? []).flatMap(({ path: [what, value], ...problem }) => {
    if (what === "location") return { ...problem, field: "spec.machines.location" };
    const field = what === "sizes" ? "size" : "image";
    const naming = (name: unknown): Group[] => groupsOf(spec.machines).filter((group) => group[field] === name);
    // An image that no group names is the default one.
    const groups = naming(value).length > 0 ? naming(value) : naming(undefined);
    return groups.map((group) => ({ ...problem, field: `spec.machines.${fieldOf(group)}.${field}` }));
  });
  const needed =
    memo.machines.filter(({ state, askedAt }) => state === "ordered" && !askedAt).length || Number(isReplacing);
  return [
    ...fixed.flatMap(([field, from, to]) =>
      from === to
        ? []
        : {
            field: `spec.machines.${field}`,
            message: `is ${from}, and cannot change.`,
            remedy: "Put it back, or make a new cluster and restore a backup there.",
          },
    ),
    ...unfit,
    ...(needed > (offer?.room ?? needed)
      ? [
          {
            field: "spec.machines",
            message: `needs ${needed} more, and the account has room for ${offer?.room}.`,
            remedy: "Ask the vendor for a higher limit, or use fewer machines.",
          },
        ]
      : []),
    ...(goal.intent === "apply" && goal.claim
      ? [
          {
            field: "spec.machines",
            message: "cannot be adopted.",
            remedy: "Apply it without --adopt, or list what exists in spec.hosts.",
          },
        ]
      : []),
  ];
}

/** Of what exists, at the prices that it was made at. */
export function runningCost({ memo, estate }: Pick<Scene, "memo" | "estate">): number {
  const prices = memo.machines.map((machine) => (thingOf(estate, machine) ? (machine.price ?? 0) : 0));
  return toCents(
    prices.reduce((sum, price) => sum + price, partOf(estate, memo, "balancer") ? (memo.balancerPrice ?? 0) : 0),
  );
}

export function costBetween(before: number, after: number, currency: string | undefined): Cost | undefined {
  return before === after
    ? undefined
    : { before: { least: before, most: before }, after: { least: after, most: after }, currency };
}

export function costOf(scene: Scene): Cost | undefined {
  const { spec, memo, offer } = scene;
  const prices = groupsOf(spec.machines).flatMap((group) => {
    const kept = membersOf(memo, group).filter(({ size, state }) => size === group.size && state === "ready");
    return Array.from({ length: group.count }, (_, index) => kept[index]?.price ?? offer?.prices[group.size] ?? 0);
  });
  const balancer = needsBalancer(spec, memo) ? (memo.balancerPrice ?? 0) : 0;
  return costBetween(runningCost(scene), toCents(prices.reduce((sum, price) => sum + price, balancer)), memo.currency);
}
