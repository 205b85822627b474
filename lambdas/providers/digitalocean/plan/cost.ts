import type { Cost } from "../../../../schemas/api/plan.ts";
import type { PoolSpec } from "../../../../schemas/kinds/digitalocean/pool.ts";
import { nodeBounds } from "../../../../schemas/kinds/digitalocean/pool.ts";
import type { Cluster } from "../../../vendors/digitalocean/wire.ts";
import type { Catalog, DoksFacts, DoksMemo, DoksTarget } from "../model.ts";
import type { DoksDraft } from "./draft.ts";

export function costChange(before: PoolSpec[], after: PoolSpec[], { prices }: Catalog): DoksDraft {
  const unknown = (why: string): DoksDraft => ({
    warnings: [`The cost is not shown, because ${why}.`],
    isCostUnknown: true,
  });
  if (prices === undefined) return unknown("the token lacks the sizes:read scope");
  const priceOf = new Map(prices.map(({ slug, price_monthly }) => [slug, price_monthly]));
  const unpriced = [...before, ...after].find(({ size }) => !priceOf.has(size));
  if (unpriced) return unknown(`DigitalOcean lists no price for ${unpriced.size}`);

  const total = (pools: PoolSpec[], end: "least" | "most"): number =>
    sumToCents(pools.map((pool) => nodeBounds(pool)[end] * (priceOf.get(pool.size) ?? 0)));
  const range = (pools: PoolSpec[]): Cost["before"] => ({ least: total(pools, "least"), most: total(pools, "most") });
  const monthlyCost = { before: range(before), after: range(after) };
  return JSON.stringify(monthlyCost.before) === JSON.stringify(monthlyCost.after) ? {} : { monthlyCost };
}

/** The prices to keep in the memo, for checks and deletions, which do not read the catalog. */
export function pricesToKeep(
  { goal, memo }: DoksTarget,
  { cluster, namesake, catalog }: DoksFacts,
): DoksMemo["prices"] {
  if (catalog?.prices === undefined) return memo?.prices;
  const pools = [...((cluster ?? namesake)?.node_pools ?? []), ...(goal.spec?.nodePools ?? [])];
  const inUse = catalog.prices.filter(({ slug }) => pools.some(({ size }) => size === slug));
  return Object.fromEntries(inUse.map(({ slug, price_monthly }) => [slug, price_monthly]));
}

/** Of the nodes that exist now. A sum that left a pool out would mislead, so then there is none. */
export function runningCost({ node_pools: pools }: Cluster, prices: DoksMemo["prices"] = {}): number | undefined {
  if (pools.some(({ size }) => prices[size] === undefined)) return undefined;
  return sumToCents(pools.map(({ size, count }) => count * (prices[size] ?? 0)));
}

/** What a deletion saves, by the prices in the memo. */
export function costSaved(cluster: Cluster, prices: DoksMemo["prices"]): DoksDraft {
  const cost = runningCost(cluster, prices);
  return cost ? { monthlyCost: { before: { least: cost, most: cost }, after: { least: 0, most: 0 } } } : {};
}

function sumToCents(amounts: number[]): number {
  return Math.round(amounts.reduce((sum, amount) => sum + amount, 0) * 100) / 100;
}
