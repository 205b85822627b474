import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { ApiError, CliError, toFailure } from "../cli/errors.ts";
import { isFinished, type Operation } from "../schemas/api/bodies.ts";
import type { Api } from "./api.ts";
import { Backoff } from "./backoff.ts";
import { mayPass } from "./http-errors.ts";
import { isLoopback } from "./transport.ts";

const POLL_MS = { first: 50, loopback: 100, remote: 2000 };
const BACKOFF = 1.3;
const WHEN_FAILING = { longestMs: 5000, totalMs: 60_000 };
/** Each poll runs a function, and the workers leave three of a new account's ten. */
const inTurn = pLimit(3);

export interface Watcher {
  signal: AbortSignal;
  onUpdate(operation: Operation): void;
}

/** Polls an operation to its end, and goes on with its successor if that does the same job. */
export async function follow(api: Api, started: Operation, watcher: Watcher): Promise<Operation> {
  const longest = isLoopback(api.endpoint) ? POLL_MS.loopback : POLL_MS.remote;
  let operation = started;
  watcher.onUpdate(operation);
  for (let delay = POLL_MS.first; !isFinished(operation); delay = Math.min(delay * BACKOFF, longest)) {
    await sleep(delay, undefined, { signal: watcher.signal });
    operation = await poll(api, operation.id, watcher.signal);
    watcher.onUpdate(operation);
  }
  const successor = operation.state === "Superseded" ? await successorOf(api, operation) : undefined;
  return successor ? await follow(api, successor, watcher) : operation;
}

async function poll(api: Api, id: string, signal: AbortSignal): Promise<Operation> {
  const backoff = new Backoff(WHEN_FAILING);
  let failingSince: number | undefined;
  for (;;) {
    try {
      return await inTurn(() => {
        signal.throwIfAborted();
        return api.operations.get(id);
      });
    } catch (error) {
      // A service on this machine that does not answer has stopped, and no network is going to come back.
      if (!mayPass(error) || (isLoopback(api.endpoint) && !(error instanceof ApiError))) throw error;
      failingSince ??= Date.now();
      const delay = Date.now() - failingSince < WHEN_FAILING.totalMs ? backoff.next() : undefined;
      if (delay === undefined) {
        const message = `The operation carries on, but cannot be followed. ${toFailure(error).message}`;
        throw new CliError("LostContact", message, 'See how it ends with "slipway get".');
      }
      await sleep(delay, undefined, { signal });
    }
  }
}

async function successorOf(api: Api, superseded: Operation): Promise<Operation | undefined> {
  const { uid, generation } = superseded.resource;
  const resource = await api.resources.getIfAny(superseded.resource);
  // A successor that deleted the resource has left nothing that points to it.
  if (!resource && superseded.type === "delete")
    return { ...superseded, state: "Succeeded", message: "No longer managed" };
  const id = resource?.status.operationId;
  if (id === undefined || id === superseded.id) return undefined;
  const next = await api.operations.get(id);
  // A check is content with whatever work took its place.
  const sameJob = superseded.type === "check" || (next.resource.uid === uid && next.resource.generation === generation);
  return sameJob ? next : undefined;
}
