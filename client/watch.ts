import { setTimeout as sleep } from "node:timers/promises";
import { toFailure } from "../cli/errors.ts";
import type { ResourceSummary } from "../schemas/api/bodies.ts";
import type { Api } from "./api.ts";
import { mayPass } from "./http-errors.ts";
import { isLoopback } from "./transport.ts";

const POLL_MS = { loopback: 500, remote: 5000 };
/** How long a watch outlasts a lost network or a failing service. */
const PATIENCE_MS = 60_000;

/** Named as Kubernetes names them. `DELETED` also stands for a resource that no longer matches. */
export interface WatchEvent {
  type: "ADDED" | "MODIFIED" | "DELETED";
  resource: ResourceSummary;
}

export interface Sighting {
  resources: ResourceSummary[];
  events: WatchEvent[];
  /** Why the resources are those of an earlier look. */
  trouble?: string;
}

/** Looks again and again, until `signal` ends it. */
export async function* watch(
  api: Api,
  read: () => Promise<ResourceSummary[]>,
  signal: AbortSignal,
): AsyncGenerator<Sighting> {
  let resources = await read();
  let readAt = Date.now();
  yield { resources, events: eventsBetween([], resources) };
  for (;;) {
    await sleep(isLoopback(api.endpoint) ? POLL_MS.loopback : POLL_MS.remote, undefined, { signal });
    const before = resources;
    try {
      resources = await read();
      readAt = Date.now();
      yield { resources, events: eventsBetween(before, resources) };
    } catch (error) {
      if (!mayPass(error) || Date.now() - readAt > PATIENCE_MS) throw error;
      yield { resources, events: [], trouble: toFailure(error).message };
    }
  }
}

function eventsBetween(before: ResourceSummary[], after: ResourceSummary[]): WatchEvent[] {
  const byUid = (resources: ResourceSummary[]): Map<string, string> =>
    new Map(resources.map((resource) => [resource.metadata.uid, essenceOf(resource)]));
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

/** A check that finds nothing is no change. */
function essenceOf({ status: { checkedAt, operationId, ...status }, ...resource }: ResourceSummary): string {
  return JSON.stringify([resource, status]);
}
