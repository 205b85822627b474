import type { Operation } from "../schemas/api/bodies.ts";
import { type Action, actionsOf, type Plan } from "../schemas/api/plan.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import type { ApiClient } from "./api.ts";
import { nothingChanged } from "./interruption.ts";
import type { ClientContext } from "./io.ts";
import { type ChangeRequest, sendDryRun } from "./requests.ts";
import { type OperationResult, track } from "./track.ts";

export function planOf({ plan }: Operation): Plan {
  return plan ?? { stages: [], warnings: [] };
}

export function actionsIn(previews: readonly Operation[]): Action[] {
  return previews.map(planOf).flatMap(actionsOf);
}

/** The resource is up to date, or a rollout is about to apply the same spec. */
export function needsNoChange({ upToDate, leftTo }: Operation): boolean {
  return upToDate === true || leftTo !== undefined;
}

/** Previews every request, and gives the plans to the host to show. Failures are for the caller to report. */
export async function previewAll<Request extends ChangeRequest>(
  client: ClientContext,
  requests: Request[],
  send: (api: ApiClient, request: Request) => Promise<Operation> = sendDryRun,
): Promise<OperationResult[]> {
  client.io.notify({ type: "previewing" });
  const results = await track(client, requests, (request) => send(client.api, request), {
    activity: "planning",
    interruptMessage: nothingChanged,
  });
  client.io.notify({ type: "previewed", results });
  return results;
}

/** Has the service look at each resource as it is stored, and change nothing. */
export function probe(client: ClientContext, refs: Ref[], activity: string): Promise<OperationResult[]> {
  const start = (ref: Ref) => client.api.call("probeResource", ref);
  return track(client, refs, start, { activity, interruptMessage: nothingChanged });
}
