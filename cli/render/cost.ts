import type { Cost, Plan } from "../../schemas/api/plan.ts";
import { dollars, toCents } from "../../schemas/values/words.ts";

/** `$72 → $120 a month (+$48)` */
export function describeCost({ before, after }: Cost): string {
  const signed = (amount: number): string => `${amount < 0 ? "-" : "+"}${dollars(amount)}`;
  const span = (format: (amount: number) => string, ...ends: number[]): string =>
    [...new Set(ends.sort((a, b) => a - b).map(format))].join(" to ");
  const total = ({ least, most }: Cost["before"]): string => span(dollars, least, most);
  const changes = [after.least - before.least, after.most - before.most].map(toCents);
  const isSaving = Math.max(...changes) <= 0 && Math.min(...changes) < 0;
  const change = isSaving ? `saves ${span(dollars, ...changes.map(Math.abs))}` : span(signed, ...changes);
  return `${total(before)} → ${total(after)} a month (${change})`;
}

export function costsOf(plans: Plan[]): Cost[] {
  return plans.flatMap(({ monthlyCost }) => monthlyCost ?? []);
}

export function sumOf(costs: Cost[]): Cost {
  const total = (when: keyof Cost, end: "least" | "most"): number =>
    costs.reduce((sum, cost) => sum + cost[when][end], 0);
  const range = (when: keyof Cost): Cost["before"] => ({ least: total(when, "least"), most: total(when, "most") });
  return { before: range("before"), after: range("after") };
}
