import { once } from "node:events";
import type { Failure } from "../../../schemas/api/problem.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import type { Worker } from "../../../schemas/workers.ts";
import { ConflictError, NotFoundError, SlipwayError, TransientError, toFailure } from "../errors.ts";
import type { Ports } from "../ports.ts";
import type { Providers } from "../provider.ts";
import { type BackupRequest, linkToBackup } from "./backup.ts";
import { issueToken } from "./issue.ts";
import type { AccessRequest } from "./ports.ts";
import { removeIdentities } from "./remove.ts";
import { breakGlass, readAddress } from "./stored.ts";

// The API has no way into a cluster and cannot read a kubeconfig, so it asks a worker and waits. An answer may hold a
// credential, so no state machine asks.

const ANSWERS = {
  address: (ports: Ports, _: Providers, ref: Ref) => readAddress(ports, ref),
  breakGlass: (ports: Ports, _: Providers, request: Pick<AccessRequest, "cluster" | "person">) =>
    breakGlass(ports, request),
  backup: (ports: Ports, _: Providers, request: BackupRequest) => linkToBackup(ports, request),
  token: issueToken,
  removal: removeIdentities,
};

type Topic = keyof typeof ANSWERS;
type Input<T extends Topic> = Parameters<(typeof ANSWERS)[T]>[2];
type Output<T extends Topic> = Awaited<ReturnType<(typeof ANSWERS)[T]>>;

export interface Question<T extends Topic = Topic> {
  topic: T;
  input: Input<T>;
}

export type Answer = { output: unknown } | { failure: Failure; sort: "missing" | "conflict" | "passing" | "other" };

export async function answer(ports: Ports, providers: Providers, { topic, input }: Question): Promise<Answer> {
  try {
    return { output: await ANSWERS[topic](ports, providers, input as never) };
  } catch (error) {
    if (!(error instanceof SlipwayError)) throw error;
    const failure = toFailure(error);
    if (error instanceof NotFoundError) return { failure, sort: "missing" };
    if (error instanceof ConflictError) return { failure, sort: "conflict" };
    // Clients repeat a request for a minute if its fault may pass. kubectl must not wait so long for a silent cluster.
    return { failure, sort: error instanceof TransientError && topic !== "token" ? "passing" : "other" };
  }
}

/** Stops waiting at `signal`. The worker may still finish. */
export async function ask<T extends Topic>(
  ports: Ports,
  worker: Worker,
  question: Question<T>,
  signal: AbortSignal,
): Promise<Output<T>> {
  const timeUp = signal.aborted ? undefined : once(signal, "abort").then(() => undefined);
  const reply = timeUp && (await Promise.race([timeUp, ports.askWorker(worker, question, signal)]));
  if (reply === undefined) {
    throw new SlipwayError("NoAnswer", `The service's ${worker} worker has not answered in time.`, {
      remedy:
        "See that the cluster can be reached, and try again. In an emergency, use: slipway kubeconfig --break-glass",
    });
  }
  if ("output" in reply) return reply.output as Output<T>;
  const { code, message, ...details } = reply.failure;
  if (reply.sort === "missing") throw new NotFoundError(message, details.remedy);
  if (reply.sort === "passing") throw new TransientError(code, message, { ...details, patienceSeconds: 0 });
  throw new (reply.sort === "conflict" ? ConflictError : SlipwayError)(code, message, details);
}
