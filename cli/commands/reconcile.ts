import { resolveRefs } from "../../client/refs.ts";
import type { Selector } from "../../client/selector.ts";
import { isSweepable, sweep } from "../../client/sweep.ts";
import { type Job, track } from "../../client/track.ts";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { renderResourceTable } from "../render/fleet.ts";
import { renderUnwell } from "../render/results.ts";
import { exitCodeOf, tell } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";

const nameOf = (resource: ResourceSummary): string => formatRef(refOf(resource));
const isUnwell = ({ status }: ResourceSummary): boolean => ["Drifted", "Degraded", "Failed"].includes(status.phase);

export function reconcile(context: Context, names: string[], { selector }: { selector?: Selector }): Promise<ExitCode> {
  return withService(context, (connected) => checkNow(connected, names, selector), { announce: true });
}

async function checkNow(connected: Connected, names: string[], selector: Selector | undefined): Promise<ExitCode> {
  const { api, terminal } = connected;
  const stored = await api.resources.list();
  const refs = names.length === 0 && !selector ? stored.map(refOf) : await resolveRefs(api, names, selector);
  terminal.say(refs.length === 0 ? "There are no resources to check." : "");
  const chosen = new Set(refs.map(formatRef));

  // One resource that is named gets an operation, which also shows its plan.
  const swept = names.length === 1 ? [] : stored.filter((each) => chosen.has(nameOf(each)) && isSweepable(each));
  const sweptNames = new Set(swept.map(nameOf));
  const apart = refs.filter((ref) => !sweptNames.has(formatRef(ref)));
  const jobs = [
    ...apart.map((ref): Job => ({ ref, start: () => api.changes.check(ref) })),
    ...(await sweep(api, swept)),
  ];
  const outcomes = await track(connected, jobs, { label: "checking", bound: "whole" });

  const remaining = (await api.resources.list()).filter((resource) => chosen.has(nameOf(resource)));
  const phases = new Map(remaining.map((resource) => [nameOf(resource), resource.status.phase]));
  const followed = new Set(jobs.map(({ ref }) => formatRef(ref)));
  const looked = remaining.filter((resource) => !followed.has(nameOf(resource)));
  tell(terminal, outcomes);
  for (const resource of looked.filter(isUnwell)) terminal.warn(renderUnwell(resource));
  terminal.data([
    ...outcomes.map((outcome) => ({ ...outcome, phase: phases.get(formatRef(outcome.resource)) })),
    ...looked.map(asOutcome),
  ]);
  if (remaining.length > 0) terminal.say(`\n${renderResourceTable(remaining, Date.now())}`);
  return remaining.some(isUnwell) ? EXIT.failed : exitCodeOf(outcomes);
}

/** What the sweep found, in the fields of an operation. */
function asOutcome({ kind, metadata: { name, uid, generation }, status }: ResourceSummary): object {
  const { phase, message, failure } = status;
  const state = failure ? "Failed" : "Succeeded";
  return { type: "check", resource: { kind, name, uid, generation }, state, message, failure, phase, steps: [] };
}
