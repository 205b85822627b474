import type { LambdaClient, LambdaClientConfig } from "@aws-sdk/client-lambda";
import { MACHINES_FUNCTION } from "../../schemas/workers.ts";
import { SECOND } from "../engine/clock.ts";
import { messageOf, TransientError, toFailure } from "../engine/errors.ts";
import type { Clock, Log } from "../engine/ports.ts";
import { UnansweredError } from "../vendors/http.ts";
import type { Call, Reply, SendCall } from "../vendors/machines/calls.ts";
import { isNamed } from "./errors.ts";

// Both ends of the way from the SSH worker to the function that holds the vendors' tokens.

/** The function makes a batch's calls side by side, and DigitalOcean creates at most ten Droplets at once. */
const BATCH_SIZE = 10;
/** In seconds. Each is cut by up to half at random, so that workers fall out of step. */
const WAITS_FOR_ROOM = [0.5, 1, 2, 4];
const PATIENCE_SECONDS = 600;

const unanswered = (why: string): UnansweredError =>
  new UnansweredError("MachinesUnanswered", `The function that calls the machines' vendor gave no answer: ${why}`, {
    remedy: "See the service's logs, and that the SSH worker can reach Lambda. Then carry on with: slipway reconcile",
    patienceSeconds: PATIENCE_SECONDS,
  });

/**
 * A worker has at most one invocation under way, and the calls that are made meanwhile share the next. So a step takes
 * one more place in Lambda's quota, however many machines it works on.
 */
export function callOnLambda(config: LambdaClientConfig, arnOf: () => string, clock: Clock): SendCall {
  const waiting: { call: Call; resolve(reply: Reply): void; reject(error: unknown): void }[] = [];
  let client: LambdaClient | undefined;
  let isSending = false;

  async function invoke(calls: Call[], [wait, ...later]: number[]): Promise<Reply[]> {
    const { InvokeCommand, LambdaClient } = await import("./lambda.ts");
    client ??= new LambdaClient({
      ...config,
      // A repeat could make a machine twice.
      maxAttempts: 1,
      requestHandler: {
        connectionTimeout: 5 * SECOND,
        socketTimeout: (MACHINES_FUNCTION.timeoutSeconds + 10) * SECOND,
        // A connection that has died while the worker was frozen would look like a lost reply.
        httpsAgent: { keepAlive: false },
      },
    });
    try {
      const command = new InvokeCommand({ FunctionName: arnOf(), Payload: JSON.stringify({ calls }) });
      const { FunctionError, Payload } = await client.send(command);
      const replies: unknown = FunctionError ? undefined : JSON.parse(Payload?.transformToString() ?? "null");
      if (!Array.isArray(replies) || replies.length !== calls.length) throw new Error("it crashed.");
      return replies;
    } catch (error) {
      // Only an invocation that was throttled has certainly not run.
      if (!isNamed(error, "TooManyRequestsException")) throw unanswered(messageOf(error));
    }
    if (wait === undefined) {
      throw new TransientError("WorkerBusy", "Lambda has no room for the function that calls the machines' vendor.", {
        remedy: "Raise the account's Lambda concurrency quota, then carry on with: slipway reconcile",
        patienceSeconds: PATIENCE_SECONDS,
      });
    }
    await clock.sleep(wait * SECOND * (1 - Math.random() / 2));
    return invoke(calls, later);
  }

  async function sendAll(): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, BATCH_SIZE);
      try {
        const replies = await invoke(
          batch.map(({ call }) => call),
          WAITS_FOR_ROOM,
        );
        for (const [index, reply] of replies.entries()) batch[index]?.resolve(reply);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    isSending = false;
  }

  return (call) =>
    new Promise((resolve, reject) => {
      waiting.push({ call, resolve, reject });
      if (!isSending) setImmediate(sendAll);
      isSending = true;
    });
}

/** A call that crashes must not take with it the answers of the others, which may have made something. */
export function answerBatch(answer: SendCall, log: Log, { calls }: { calls: Call[] }): Promise<Reply[]> {
  const crashed = ({ method }: Call, error: unknown): Reply => {
    log.error("A driver's call crashed", { method, error: messageOf(error) });
    const retry = { patienceSeconds: PATIENCE_SECONDS, retryAfterSeconds: 0 };
    return { failure: toFailure(unanswered("it crashed.")), retry, isUnanswered: true };
  };
  return Promise.all(calls.map((call) => answer(call).catch((error: unknown) => crashed(call, error))));
}
