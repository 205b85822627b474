import { renderPlan, renderTotalCost, renderTotals } from "../cli/render/plan.ts";
import { lines } from "../cli/render/text.ts";
import type { Connected } from "../cli/service/connect.ts";
import { hasSucceeded, type Outcome } from "../cli/work/outcome.ts";
import type { Operation } from "../schemas/api/bodies.ts";
import { type Action, actionsOf, type Plan } from "../schemas/api/plan.ts";
import { nothingChanged } from "./interruption.ts";
import { type Job, track } from "./track.ts";

export function planOf({ plan }: Operation): Plan {
  return plan ?? { stages: [], warnings: [] };
}

export function isLeftAsItIs({ upToDate, leftTo }: Operation): boolean {
  return upToDate === true || leftTo !== undefined;
}

export function actionsIn(previews: readonly Operation[]): Action[] {
  return previews.map(planOf).flatMap(actionsOf);
}

/** Runs previews and shows their plans. Those that fail are for the caller to report. */
export async function showPreviews(connected: Connected, jobs: Job[]): Promise<Outcome[]> {
  const { terminal } = connected;
  terminal.say();
  const outcomes = await track(connected, jobs, {
    label: "planning",
    bound: "whole",
    interruptMessage: nothingChanged,
  });
  const previews = outcomes.filter(hasSucceeded);
  for (const preview of previews) terminal.say(`${renderPlan(preview.resource, planOf(preview), preview.leftTo)}\n`);
  const plans = previews.map(planOf);
  if (previews.length === outcomes.length) terminal.say(lines(renderTotals(plans), renderTotalCost(plans)));
  return outcomes;
}
