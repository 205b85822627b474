import type { Skipped } from "../../client/fleet/unreachable.ts";
import { type Action, actionsOf, type Cost, type Plan, RISKS, type Risk } from "../../schemas/api/plan.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { byCurrency, count, escaped, money, toCents } from "../../schemas/values/words.ts";
import { renderChange } from "./diff.ts";
import { bold, dim, green, indent, lines, oneLine, onHost, printable, red, yellow } from "./text.ts";

const RISK_COLORS: Record<Risk, (text: string) => string> = {
  safe: green,
  disruptive: yellow,
  destructive: (text) => bold(red(text)),
};
const RISK_COLUMN = Math.max(...RISKS.map((risk) => risk.length)) + 2;

export function renderPlan(ref: Ref, plan: Plan, leftTo?: string): string {
  const whyEmpty = leftTo ? `left to rollout ${printable(leftTo)}` : "no changes";
  const title = `${bold(formatRef(ref))}${actionsOf(plan).length === 0 ? dim(`: ${whyEmpty}`) : ""}`;
  return lines(title, indent(renderPlanBody(plan)));
}

export function renderPlanBody(plan: Plan): string {
  const warnings = printable(plan.warnings).map((warning) => `${yellow("warning:")} ${warning}`);
  const cost = plan.monthlyCost && `${dim("Node cost:")} ${describeCost(plan.monthlyCost)}`;
  return lines(renderActions(actionsOf(plan)), cost, ...warnings);
}

export function renderActions(actions: Action[]): string {
  return lines(
    ...actions.flatMap((action) => [
      `${RISK_COLORS[action.risk](action.risk.padEnd(RISK_COLUMN))}${describeAction(action)}`,
      ...action.changes.flatMap(renderChange).map((line) => indent(line, RISK_COLUMN + 2)),
    ]),
  );
}

export function describeAction({ host, summary, approval }: Action): string {
  return oneLine(onHost(printable(host), escaped(summary))) + (approval === "standing" ? " (standing approval)" : "");
}

/** `Plan: 3 actions (2 safe, 1 destructive).` */
export function renderTotals(plans: Plan[]): string {
  const actions = plans.flatMap(actionsOf);
  if (actions.length === 0) return `${bold("Plan:")} no changes.`;
  const byRisk = RISKS.flatMap((risk) => {
    const amount = actions.filter((action) => action.risk === risk).length;
    return amount > 0 ? [RISK_COLORS[risk](`${amount} ${risk}`)] : [];
  });
  return `${bold("Plan:")} ${count(actions.length, "action")} (${byRisk.join(", ")}).`;
}

export function renderSkipped(skipped: Skipped[]): string {
  const each = skipped.map(({ resource, message }) => `${formatRef(resource)}: ${oneLine(printable(message))}`);
  return lines(
    bold(yellow(`LEFT OUT: ${count(skipped.length, "resource")}, neither planned nor applied.`)),
    indent(lines(...each)),
  );
}

/** Only for several resources. For one, it would repeat that plan's own cost. */
export function renderTotalCost(plans: Plan[]): string | false {
  const costs = costsOf(plans);
  return costs.length > 1 && `${bold("Node cost of what changes:")} ${describeCosts(costs)}`;
}

/** `$72 → $120 a month (+$48)` */
export function describeCost({ before, after, currency }: Cost): string {
  const priced = (amount: number): string => money(amount, currency);
  const signed = (amount: number): string => `${amount < 0 ? "-" : "+"}${priced(amount)}`;
  const span = (format: (amount: number) => string, ...ends: number[]): string =>
    [...new Set(ends.sort((a, b) => a - b).map(format))].join(" to ");
  const total = ({ least, most }: Cost["before"]): string => span(priced, least, most);
  const changes = [after.least - before.least, after.most - before.most].map(toCents);
  const isSaving = Math.max(...changes) <= 0 && Math.min(...changes) < 0;
  const change = isSaving ? `saves ${span(priced, ...changes.map(Math.abs))}` : span(signed, ...changes);
  return `${total(before)} → ${total(after)} a month (${change})`;
}

export function costsOf(plans: Plan[]): Cost[] {
  return plans.flatMap(({ monthlyCost }) => monthlyCost ?? []);
}

/** A total for each currency. */
export function describeCosts(costs: Cost[]): string {
  return byCurrency(costs)
    .map(([currency, alike]) => describeCost({ ...sumOf(alike), currency }))
    .join(" and ");
}

function sumOf(costs: Cost[]): Cost {
  const total = (when: "before" | "after", end: "least" | "most"): number =>
    costs.reduce((sum, cost) => sum + cost[when][end], 0);
  const range = (when: "before" | "after"): Cost["before"] => ({
    least: total(when, "least"),
    most: total(when, "most"),
  });
  return { before: range("before"), after: range("after") };
}
