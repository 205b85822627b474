import type { Operation } from "../../schemas/api/bodies.ts";
import { type Action, actionsOf, type Plan } from "../../schemas/api/plan.ts";
import type { Connected } from "../client/connect.ts";
import { renderPlan, renderTotalCost, renderTotals } from "../render/plan.ts";
import { lines } from "../render/text.ts";
import { nothingChanged } from "./interruption.ts";
import { hasSucceeded, type Outcome } from "./outcome.ts";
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
