import pLimit from "p-limit";
import type { Operation } from "../schemas/api/bodies.ts";
import type { Failure } from "../schemas/api/problem.ts";
import type { SourcedResource } from "../schemas/formats/index.ts";
import { formatRef, type Ref } from "../schemas/kinds/registry.ts";
import { parsePath } from "../schemas/values/path.ts";
import { toFailure } from "./errors.ts";
import { follow } from "./follow.ts";
import { type InterruptMessage, interruptible, stillWorking, type Unfinished } from "./interruption.ts";
import type { ClientContext } from "./io.ts";

/** A request that never became an operation, or whose operation could not be followed. */
interface FailedRequest {
  resource: Ref;
  state: "Failed";
  message: string;
  failure: Failure;
}

/** How the work on one resource ended. */
export type OperationResult = Operation | FailedRequest;

export function failedRequest({ kind, name }: Ref, failure: Failure): OperationResult {
  return { resource: { kind, name }, state: "Failed", message: failure.message, failure };
}

export function hasSucceeded(result: OperationResult): result is Operation & { state: "Succeeded" } {
  return result.state === "Succeeded";
}

/** Neither done and healthy, nor on its way, nor waiting for approval. */
export function isUnsuccessful(result: OperationResult): boolean {
  if (hasSucceeded(result)) return result.phase === "Degraded";
  return ["Failed", "Superseded", "Cancelled", "Paused"].includes(result.state);
}

export interface Tracked extends Ref {
  /** Gives a field's file and line, for the problems that the service finds. */
  locate?: SourcedResource["locate"] | undefined;
  /** The resources whose requests have to be answered before this one's is sent. */
  after?: string[] | undefined;
}

interface TrackOptions {
  /** What a resource is doing until its operation has steps. */
  activity: string;
  /** Limits only the requests in flight, so that all are accepted at once. Otherwise whole operations take turns. */
  startAll?: boolean;
  wait?: boolean | undefined;
  /** What the caller means to send after these, for the message of an interruption. */
  later?: Ref[];
  /** The default is for changes and checks. */
  interruptMessage?(unfinished: Unfinished): InterruptMessage;
}

export const CONCURRENCY = 8;

/** Starts an operation for each item, and follows them side by side. One that fails does not stop the others. */
export async function track<Item extends Tracked>(
  client: ClientContext,
  items: Item[],
  start: (item: Item, signal: AbortSignal) => Promise<Operation>,
  { activity, startAll = false, wait = true, later = [], interruptMessage = stillWorking }: TrackOptions,
): Promise<OperationResult[]> {
  const limit = pLimit(CONCURRENCY);
  const progress = new Map<Ref, keyof Unfinished>([...items, ...later].map((item) => [item, "unsent"]));
  const answers = new Map<string, Promise<Operation>>();

  async function send(item: Item, signal: AbortSignal): Promise<Operation> {
    signal.throwIfAborted();
    progress.set(item, "unanswered");
    const operation = await start(item, signal);
    progress.set(item, "running");
    return operation;
  }

  async function sendInOrder(item: Item, signal: AbortSignal): Promise<Operation> {
    // By the next tick, every item has put its promise in the map.
    await Promise.resolve();
    await Promise.allSettled((item.after ?? []).map((ref) => answers.get(ref)));
    return await limit(send, item, signal);
  }

  async function run(item: Item, signal: AbortSignal): Promise<OperationResult> {
    const ref = { kind: item.kind, name: item.name };
    try {
      client.io.notify({ type: "progress", ref });
      const answer = startAll ? sendInOrder(item, signal) : send(item, signal);
      answers.set(formatRef(ref), answer);
      return withLocations(wait ? await follow(client, ref, await answer, signal) : await answer, item);
    } catch (error) {
      return withLocations(failedRequest(ref, toFailure(error)), item);
    } finally {
      // One that was accepted and is not waited for still runs.
      if (wait || progress.get(item) !== "running") progress.delete(item);
      client.io.notify({ type: "finished", ref });
    }
  }

  const at = (stage: keyof Unfinished): string[] =>
    [...progress].flatMap(([item, reached]) => (reached === stage ? [formatRef(item)] : []));
  const unfinished = (): Unfinished => ({ running: at("running"), unanswered: at("unanswered"), unsent: at("unsent") });
  const runAll = (signal: AbortSignal): Promise<OperationResult[]> =>
    Promise.all(items.map((item) => (startAll ? run(item, signal) : limit(run, item, signal))));
  return await interruptible(client, runAll, () => interruptMessage(unfinished()), activity).finally(limit.clearQueue);
}

function withLocations(result: OperationResult, { locate }: Tracked): OperationResult {
  if (!locate || !result.failure?.problems) return result;
  const problems = result.failure.problems.map((problem) => ({
    ...problem,
    ...locate(parsePath(problem.field ?? "")),
  }));
  return { ...result, failure: { ...result.failure, problems } };
}
