import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { isFinished, type Operation } from "../schemas/api/bodies.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import type { ApiClient } from "./api.ts";
import { RetryDelays } from "./backoff.ts";
import { ApiError, ClientError, isTransient, toFailure } from "./errors.ts";
import type { ClientContext } from "./io.ts";

const POLL_MS = { first: 50, loopback: 100, remote: 2000 };
const BACKOFF = 1.3;
const WHEN_FAILING = { longestMs: 5000, totalMs: 60_000 };
/** Each poll takes a Lambda execution. A new account has ten at once, and the workers may take seven. */
const limitPolls = pLimit(3);

/** Polls an operation to its end. If a newer one for the same generation supersedes it, that one is followed too. */
export async function follow(
  client: ClientContext,
  ref: Ref,
  started: Operation,
  signal: AbortSignal,
): Promise<Operation> {
  const { api, io } = client;
  const longest = api.isLocal ? POLL_MS.loopback : POLL_MS.remote;
  let operation = started;
  io.notify({ type: "progress", ref, operation });
  for (let delay = POLL_MS.first; !isFinished(operation); delay = Math.min(delay * BACKOFF, longest)) {
    await sleep(delay, undefined, { signal });
    operation = await poll(api, operation.id, signal);
    io.notify({ type: "progress", ref, operation });
  }
  const successor = operation.state === "Superseded" ? await findSuccessor(api, operation) : undefined;
  return successor ? await follow(client, ref, successor, signal) : operation;
}

async function poll(api: ApiClient, id: string, signal: AbortSignal): Promise<Operation> {
  const backoff = new RetryDelays(WHEN_FAILING);
  let failingSince: number | undefined;
  for (;;) {
    try {
      return await limitPolls(() => {
        signal.throwIfAborted();
        return api.call("getOperation", { id });
      });
    } catch (error) {
      // A service on this machine that does not answer has stopped, and no network is going to come back.
      if (!isTransient(error) || (api.isLocal && !(error instanceof ApiError))) throw error;
      failingSince ??= Date.now();
      const delay = Date.now() - failingSince < WHEN_FAILING.totalMs ? backoff.next() : undefined;
      if (delay === undefined) {
        const message = `The operation carries on, but cannot be followed. ${toFailure(error).message}`;
        throw new ClientError("LostContact", message, 'See how it ends with "slipway get".');
      }
      await sleep(delay, undefined, { signal });
    }
  }
}

async function findSuccessor(api: ApiClient, superseded: Operation): Promise<Operation | undefined> {
  const { uid, generation } = superseded.resource;
  const resource = await api.findResource(superseded.resource);
  // A successor that deleted the resource has left nothing that points to it.
  if (!resource && superseded.type === "delete")
    return { ...superseded, state: "Succeeded", message: "No longer managed" };
  const id = resource?.status.operationId;
  if (id === undefined || id === superseded.id) return undefined;
  const next = await api.call("getOperation", { id });
  // Any work that replaces a check also observes the resource, so it counts as that check.
  const sameJob = superseded.type === "check" || (next.resource.uid === uid && next.resource.generation === generation);
  return sameJob ? next : undefined;
}
