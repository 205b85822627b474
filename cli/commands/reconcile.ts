import { refString, resolveRefs } from "../../client/refs.ts";
import { isSweepable, sweep } from "../../client/sweep.ts";
import { track } from "../../client/track.ts";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import type { Selector } from "../../schemas/values/selector.ts";
import type { CommandSpec } from "../command.ts";
import { EXIT } from "../errors.ts";
import { OUTPUT, SELECTOR } from "../options.ts";
import { renderResourceTable } from "../render/fleet.ts";
import { renderUnhealthy, report } from "../report.ts";
import { connect } from "../service/connect.ts";

type Work = Ref & { id?: string };

const isUnhealthy = ({ status }: ResourceSummary): boolean => ["Drifted", "Degraded", "Failed"].includes(status.phase);

export const reconcileCommand: CommandSpec = {
  usage: "reconcile [resources...]",
  description: "check now, finish whatever is due, and wait",
  options: [SELECTOR, OUTPUT],
  examples: [
    ["Check one cluster, or follow the work on it", "slipway reconcile staging"],
    ["Check those with a label", "slipway reconcile -l env=prod"],
  ],
  async run(context, names: string[], { selector }: { selector?: Selector }) {
    const connected = await connect(context, { announce: true });
    const { api, terminal } = connected;
    const stored = await api.list("listResources");
    const refs = names.length === 0 && !selector ? stored.map(refOf) : await resolveRefs(api, names, selector);
    terminal.say(refs.length === 0 ? "There are no resources to check." : "");
    const chosen = new Set(refs.map(formatRef));

    // One resource that is named gets an operation, which also shows its plan.
    const swept = names.length === 1 ? [] : stored.filter((each) => chosen.has(refString(each)) && isSweepable(each));
    const sweptNames = new Set(swept.map(refString));
    const unswept = refs.filter((ref) => !sweptNames.has(formatRef(ref)));
    const work: Work[] = [...unswept, ...(await sweep(connected, swept))];
    const start = ({ id, ...ref }: Work) => (id ? api.call("getOperation", { id }) : api.call("checkResource", ref));
    const results = await track(connected, work, start, { activity: "checking" });

    const remaining = (await api.list("listResources")).filter((resource) => chosen.has(refString(resource)));
    const phases = new Map(remaining.map((resource) => [refString(resource), resource.status.phase]));
    const followed = new Set(work.map(formatRef));
    const onlySwept = remaining.filter((resource) => !followed.has(refString(resource)));
    const exitCode = report(terminal, results, [
      ...results.map((result) => ({ ...result, phase: phases.get(formatRef(result.resource)) })),
      ...onlySwept.map(asOperation),
    ]);
    for (const resource of onlySwept.filter(isUnhealthy)) terminal.warn(renderUnhealthy(resource));
    if (remaining.length > 0) terminal.say(`\n${renderResourceTable(remaining, Date.now())}`);
    return remaining.some(isUnhealthy) ? EXIT.failed : exitCode;
  },
};

/** What the sweep found, in the fields of an operation. */
function asOperation({ kind, metadata: { name, uid, generation }, status }: ResourceSummary): object {
  const { phase, message, failure } = status;
  const state = failure ? "Failed" : "Succeeded";
  return { type: "check", resource: { kind, name, uid, generation }, state, message, failure, phase, steps: [] };
}
