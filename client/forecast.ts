import type { HeldWork } from "../schemas/api/held-work.ts";
import { type Action, actionsOf, type Plan } from "../schemas/api/plan.ts";
import type { Failure } from "../schemas/api/problem.ts";
import type { Rollout } from "../schemas/api/rollouts.ts";
import type { ClientContext } from "./io.ts";
import { probe } from "./previews.ts";
import type { OperationResult } from "./track.ts";

export interface ResourceForecast extends HeldWork {
  /** What its held apply would do, or else a repair. */
  actions: Action[];
  /** Why those are not known, or would not run. */
  failure?: Failure | undefined;
}

export interface Forecast {
  resources: ResourceForecast[];
  rollouts: Rollout[];
}

export const hasHeldApply = ({ operations }: HeldWork): boolean => operations.some(({ type }) => type === "apply");

/** What lifting the service's pause would do. A restored status may be weeks old, so it looks at what exists. */
export async function forecast(client: ClientContext): Promise<Forecast> {
  const [held, rollouts] = await Promise.all([client.api.list("listHeldWork"), client.api.list("listRollouts")]);
  const probed = held.filter((work) => hasHeldApply(work) || work.repairsTo === "newest");
  const results = await probe(client, probed, "planning");
  const resultOf = new Map(probed.map((work, index) => [work, results[index]]));
  return {
    resources: held.map((work) => withActions(work, resultOf.get(work))).filter(isNews),
    rollouts: rollouts.filter(({ state }) => state === "Running" || state === "Paused"),
  };
}

function withActions(work: HeldWork, result: OperationResult | undefined): ResourceForecast {
  // Ill health stops no work.
  const failure = result?.failure?.code === "Unhealthy" ? undefined : result?.failure;
  const plan = result && "plan" in result && !failure ? result.plan : undefined;
  return { ...work, failure, actions: plan ? (hasHeldApply(work) ? actionsOf(plan) : repairsIn(plan)) : [] };
}

/** Only safe actions run unattended, and none after a stage that has to wait for a person. */
function repairsIn({ stages }: Plan): Action[] {
  const isSafe = ({ risk }: Action): boolean => risk === "safe";
  const last = stages.findIndex(({ actions }) => !actions.every(isSafe));
  return actionsOf({ stages: last === -1 ? stages : stages.slice(0, last + 1) }).filter(isSafe);
}

function isNews({ operations, expiresAt, repairsTo, actions, failure }: ResourceForecast): boolean {
  return Boolean(operations.length > 0 || expiresAt || repairsTo === "older" || actions.length > 0 || failure);
}
