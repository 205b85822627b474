import type { LambdaClient, LambdaClientConfig } from "@aws-sdk/client-lambda";
import type { Worker } from "../../schemas/workers.ts";
import { TransientError } from "../engine/errors.ts";
import type { Ports } from "../engine/ports.ts";
import type { StepEvent } from "../engine/worker.ts";
import { isNamed } from "./errors.ts";

/**
 * A question takes no slot: it runs in the part of the quota that the slots leave free. If even that is full, the API
 * function gives up its own place at once and the client asks again, or waiting functions could fill it for good.
 */
export function askOnLambda(config: LambdaClientConfig, arnOf: (worker: Worker) => string): Ports["askWorker"] {
  let client: LambdaClient | undefined;
  return async (worker, input, abortSignal) => {
    const { InvokeCommand, LambdaClient } = await import("./lambda.ts");
    client ??= new LambdaClient({ ...config, maxAttempts: 2 });
    const event: StepEvent = { step: "answer", input };
    const command = new InvokeCommand({ FunctionName: arnOf(worker), Payload: JSON.stringify(event) });
    const { FunctionError, Payload } = await client.send(command, { abortSignal }).catch((error: unknown) => {
      // A function in a VPC that has been idle for weeks is not ready until its network is back.
      if (!["TooManyRequestsException", "ResourceNotReadyException"].some((name) => isNamed(error, name))) throw error;
      throw new TransientError("WorkerBusy", `Lambda cannot run the ${worker} worker just now.`, {
        remedy: "Try again. If this is common, raise the account's Lambda concurrency quota.",
        patienceSeconds: 60,
      });
    });
    if (FunctionError || !Payload) throw new Error(`The ${worker} worker crashed, and its log says why.`);
    return JSON.parse(Payload.transformToString());
  };
}
