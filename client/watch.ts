import { setTimeout as sleep } from "node:timers/promises";
import type { ResourceSummary } from "../schemas/api/bodies.ts";
import type { ApiClient } from "./api.ts";
import { isTransient, toFailure } from "./errors.ts";

const POLL_MS = { loopback: 500, remote: 5000 };
/** How long a watch outlasts a lost network or a failing service. */
const GIVE_UP_MS = 60_000;

/** Named as Kubernetes names them. `DELETED` also stands for a resource that no longer matches. */
export interface WatchEvent {
  type: "ADDED" | "MODIFIED" | "DELETED";
  resource: ResourceSummary;
}

export interface WatchUpdate {
  resources: ResourceSummary[];
  events: WatchEvent[];
  /** Why the last read failed. The resources are then those of an earlier one. */
  error?: string;
}

/** Polls until `signal` ends it. */
export async function* watch(
  api: ApiClient,
  read: () => Promise<ResourceSummary[]>,
  signal: AbortSignal,
): AsyncGenerator<WatchUpdate> {
  let resources = await read();
  let readAt = Date.now();
  yield { resources, events: eventsBetween([], resources) };
  for (;;) {
    await sleep(api.isLocal ? POLL_MS.loopback : POLL_MS.remote, undefined, { signal });
    const before = resources;
    try {
      resources = await read();
      readAt = Date.now();
      yield { resources, events: eventsBetween(before, resources) };
    } catch (error) {
      if (!isTransient(error) || Date.now() - readAt > GIVE_UP_MS) throw error;
      yield { resources, events: [], error: toFailure(error).message };
    }
  }
}

function eventsBetween(before: ResourceSummary[], after: ResourceSummary[]): WatchEvent[] {
  const byUid = (resources: ResourceSummary[]): Map<string, string> =>
    new Map(resources.map((resource) => [resource.metadata.uid, comparable(resource)]));
  const [earlier, present] = [byUid(before), byUid(after)];
  const gone = before.filter(({ metadata }) => !present.has(metadata.uid));
  const changed = after.filter(({ metadata: { uid } }) => earlier.get(uid) !== present.get(uid));
  return [
    ...gone.map((resource): WatchEvent => ({ type: "DELETED", resource })),
    ...changed.map(
      (resource): WatchEvent => ({ type: earlier.has(resource.metadata.uid) ? "MODIFIED" : "ADDED", resource }),
    ),
  ];
}

/** Leaves out what every check updates, so that one that finds nothing makes no event. */
function comparable({ status: { checkedAt, operationId, ...status }, ...resource }: ResourceSummary): string {
  return JSON.stringify([resource, status]);
}
