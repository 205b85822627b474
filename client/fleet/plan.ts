import type { Claim, Operation } from "../../schemas/api/bodies.ts";
import type { PlanFile } from "../../schemas/api/plan-file.ts";
import type { Pace } from "../../schemas/api/rollouts.ts";
import type { Fleet } from "../../schemas/formats/index.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { Selector } from "../../schemas/values/selector.ts";
import type { ApiClient } from "../api.ts";
import { applyRequests, type PreparedResource } from "../apply.ts";
import { ClientError } from "../errors.ts";
import type { KeyOptions } from "../files/logins.ts";
import { prepareResources } from "../files/prepare.ts";
import { previewQuietly } from "../previews.ts";
import { type ApplyRequest, type DeleteRequest, sendAsPlanner } from "../requests.ts";
import type { Connection } from "../service/connection.ts";
import { hasSucceeded, type OperationResult } from "../track.ts";
import { planPruning, type SetOptions } from "./prune.ts";
import { findReplaced, refuseIfSkipped } from "./replacement.ts";
import { labelReader } from "./selection.ts";
import { type Skipped, skip, unreachableIn, withDependents } from "./unreachable.ts";
import { paceOf, planRollout, type RolloutPlan } from "./waves.ts";

export interface PlanOptions extends SetOptions, KeyOptions {
  claim?: Claim | undefined;
  /** Waits for no window. */
  now?: boolean | undefined;
  /** Takes only the resources whose labels match, and prunes only such. */
  selector?: Selector | undefined;
  /** Leaves out what cannot be reached, where it would otherwise stop the rest. */
  skipUnreachable?: boolean | undefined;
  /** In place of the fleet's RolloutPolicy. `false` changes everything at once. */
  pace?: Pace | false | undefined;
  /** Applies exactly this plan, or nothing. */
  savedPlan?: PlanFile | undefined;
}

export type FleetRequest = ApplyRequest | DeleteRequest;

export interface FleetPlan {
  prepared: PreparedResource[];
  requests: FleetRequest[];
  /** The preview of each request, in the same order. */
  results: OperationResult[];
  skipped: Skipped[];
  /** The members of the set whose files are gone, and that are not pruned. */
  kept: string[];
  /** If it goes in waves, and every preview has succeeded. */
  rollout?: RolloutPlan | undefined;
}

/** Shows what `applyFleet` would do. With the default `send`, it needs only the planner's permission. */
export async function planFleet(
  client: Connection,
  fleet: Fleet,
  options: PlanOptions = {},
  send: (api: ApiClient, request: FleetRequest) => Promise<Operation> = sendAsPlanner,
): Promise<FleetPlan> {
  const { api, io } = client;
  const { selector, set, savedPlan } = options;
  const pace = paceOf(fleet, options);
  const stored = selector || pace || set !== undefined ? await api.list("listResources") : [];
  const files = fleet.resources.map(({ resource }) => resource);
  const labelsOf = labelReader(files, stored);
  const isSelected = (resource: Parameters<typeof labelsOf>[0]): boolean =>
    selector?.matches(labelsOf(resource)) ?? true;

  const { prunes, kept } = planPruning(client, { files, stored, isSelected }, options);
  const selected = fleet.resources.filter(({ resource }) => isSelected(resource));
  if (selected.length + prunes.length === 0) {
    throw new ClientError("NotFound", `No resource matches ${selector?.text}.`, "Check it against metadata.labels.");
  }
  const prepared = await prepareResources(client, selected, options);
  const all = [...applyRequests(prepared, options), ...prunes].map((request) => ({ ...request, now: options.now }));
  const unreviewed = all.filter((request) => savedPlan?.skipped?.includes(formatRef(request)));
  const wanted = all.filter((request) => !unreviewed.includes(request));

  io.notify({ type: "previewing" });
  const preview = (overridden: string[]): Promise<OperationResult[]> => {
    const overrideRollout = [...overridden, ...(options.overrideRollout ?? [])];
    return previewQuietly(client, wanted, (_, request) => send(api, { ...request, overrideRollout }));
  };
  const first = await preview([]);
  const prunedSet = options.prune && !selector ? set : undefined;
  const replaced = pace
    ? await findReplaced(api, { pace, requests: wanted, results: first, unreviewed, stored, prunedSet })
    : [];
  const previews = replaced.length > 0 ? await preview(replaced.map(({ id }) => id)) : first;

  const unreachable = options.skipUnreachable ? withDependents(unreachableIn(previews), wanted) : [];
  // With nothing left to plan, there is only a failure to report.
  const left = new Set(
    unreachable.length < wanted.length ? unreachable.map(({ resource }) => formatRef(resource)) : [],
  );
  const requests = wanted.filter((request) => !left.has(formatRef(request)));
  const results = previews.filter(({ resource }) => !left.has(formatRef(resource)));
  const skipped = [
    ...unreviewed.map((request) => skip(request, "The saved plan has left it out.")),
    ...(left.size > 0 ? unreachable : []),
  ];
  refuseIfSkipped(replaced, skipped);
  io.notify({ type: "previewed", results });
  if (skipped.length > 0) io.notify({ type: "skipped", skipped });

  const plan = { prepared, requests, results, skipped, kept };
  if (!pace || !results.every(hasSucceeded)) return plan;
  const rollout = planRollout({ fleet, pace, previews: results, replaced, prepared, stored });
  if (rollout) io.notify({ type: "wavesAssigned", rollout });
  return { ...plan, rollout };
}
