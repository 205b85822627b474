import type { Operation } from "../schemas/api/bodies.ts";
import { type Action, actionsOf, type Plan } from "../schemas/api/plan.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import { SETTINGS } from "../schemas/kinds/settings/kind.ts";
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

export function hasActions(preview: Operation): boolean {
  return actionsIn([preview]).length > 0;
}

/** The resource is up to date, or a rollout is about to apply the same spec. */
export function needsNoChange({ upToDate, leftTo }: Operation): boolean {
  return upToDate === true || leftTo !== undefined;
}

export function isUnchangedSettings(preview: Operation): boolean {
  return preview.resource.kind === SETTINGS.kind && preview.type === "apply" && !hasActions(preview);
}

/** Previews every request, and gives the plans to the host to show. Failures are for the caller to report. */
export async function previewAll(client: ClientContext, requests: ChangeRequest[]): Promise<OperationResult[]> {
  client.io.notify({ type: "previewing" });
  const results = await previewQuietly(client, requests, sendDryRun);
  client.io.notify({ type: "previewed", results });
  return results;
}

export function previewQuietly<Request extends ChangeRequest>(
  client: ClientContext,
  requests: Request[],
  send: (api: ApiClient, request: Request) => Promise<Operation>,
): Promise<OperationResult[]> {
  const start = (request: Request) => send(client.api, request);
  return track(client, requests, start, { activity: "planning", interruptMessage: nothingChanged });
}

/** Has the service look at each resource as it is stored, and change nothing. */
export function probe(client: ClientContext, refs: Ref[], activity: string): Promise<OperationResult[]> {
  const start = (ref: Ref) => client.api.call("probeResource", ref);
  return track(client, refs, start, { activity, interruptMessage: nothingChanged });
}
