import pLimit from "p-limit";
import type { ResourceSummary } from "../schemas/api/bodies.ts";
import type { PauseRequest } from "../schemas/api/control.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import { refOf } from "../schemas/kinds/resource.ts";
import type { ApiClient } from "./api.ts";
import { stillStopping } from "./interruption.ts";
import type { ClientContext } from "./io.ts";
import { CONCURRENCY, track } from "./track.ts";

// Without `refs`, each of these is about the whole service. They give the resources as they are afterwards.

export async function pause(
  client: ClientContext,
  refs: Ref[] | undefined,
  options: PauseRequest & { wait?: boolean },
): Promise<ResourceSummary[]> {
  const { api } = client;
  const body = { for: options.for };
  await (refs
    ? sendAll(refs, (ref) => api.call("pauseResource", { ...ref, body }))
    : api.call("pauseService", { body }));
  const resources = await read(api, refs);
  if (options.wait === false) return resources;

  // An action that has begun cannot be taken back, so the pause is complete only once each operation has stopped.
  const busy = resources.flatMap(({ status: { isBusy, operationId: id }, ...resource }) =>
    isBusy && id ? [{ ...refOf(resource), id }] : [],
  );
  await track(client, busy, ({ id }) => api.call("getOperation", { id }), {
    activity: "stopping",
    interruptMessage: stillStopping,
  });
  return resources;
}

export async function resume({ api }: ClientContext, refs: Ref[] | undefined): Promise<ResourceSummary[]> {
  await (refs ? sendAll(refs, (ref) => api.call("resumeResource", ref)) : api.call("resumeService"));
  return await read(api, refs);
}

/** Sends every request even if one fails, and then throws that failure. */
async function sendAll(refs: Ref[], send: (ref: Ref) => Promise<void>): Promise<void> {
  const limit = pLimit(CONCURRENCY);
  const requests = refs.map((ref) => limit(send, ref));
  await Promise.allSettled(requests);
  await Promise.all(requests);
}

function read(api: ApiClient, refs: Ref[] | undefined): Promise<ResourceSummary[]> {
  return refs ? pLimit(CONCURRENCY).map(refs, (ref) => api.call("getResource", ref)) : api.list("listResources");
}
