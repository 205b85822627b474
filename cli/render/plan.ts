import { type Action, actionsOf, type Plan, RISKS, type Risk } from "../../schemas/api/plan.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { count, escaped } from "../../schemas/values/words.ts";
import { costsOf, describeCost, sumOf } from "./cost.ts";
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

export function describeAction({ host, summary }: Action): string {
  return oneLine(onHost(printable(host), escaped(summary)));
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

/** Only for several resources: one has said its own. */
export function renderTotalCost(plans: Plan[]): string | false {
  const costs = costsOf(plans);
  return costs.length > 1 && `${bold("Node cost of what changes:")} ${describeCost(sumOf(costs))}`;
}
