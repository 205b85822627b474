import { CloudFormationClient, DescribeStacksCommand } from "@aws-sdk/client-cloudformation";
import { ExecutionAlreadyExists, SFNClient, StartExecutionCommand } from "@aws-sdk/client-sfn";
import { ApiClient } from "../../../client/api.ts";
import { awsSigner } from "../../../client/aws/sigv4.ts";
import { ApiError, ClientError, isTransient, toFailure } from "../../../client/errors.ts";
import { regionInHost } from "../../../client/service/target.ts";
import { Transport } from "../../../client/transport.ts";
import { parseRef } from "../../../schemas/kinds/registry.ts";
import { answer, attributesOf } from "./answer.ts";
import { advanceApply, advanceRemoval, failure } from "./change.ts";
import { type Job, optionsOf, parseIdentity, type Request, stackNameOf } from "./job.ts";
import { AWS_CLIENT } from "./resource.ts";

const MINUTE = 60_000;
/** A policy that the same deploy has made takes a while to be in force. */
const SETTLING_MS = 3 * MINUTE;

/** CloudFormation calls one function with this handler, and the state machine another. */
export async function handler(event: Request | { step: "advance" | "giveUp"; input: Job }): Promise<Job | undefined> {
  if (!("step" in event)) return await start(event);
  if (event.step === "advance") return await step(event.input);
  const remedy = "See the logs of the stack's SlipwayResources, and deploy again.";
  return await finish(event.input, failure({ code: "HandlerFailed", message: "Its handler kept failing", remedy }));
}

/** If this throws, Lambda calls it again. */
async function start({
  OldResourceProperties: _,
  ...request
}: Request & { OldResourceProperties?: unknown }): Promise<undefined> {
  const job: Job = { request };
  if (request.RequestType === "Delete" && !parseIdentity(request.PhysicalResourceId))
    return void (await answer(job, {}));
  const input = {
    stateMachineArn: process.env.SLIPWAY_MACHINE_ARN,
    name: request.RequestId,
    input: JSON.stringify(job),
  };
  await new SFNClient({ ...AWS_CLIENT, maxAttempts: 5 })
    .send(new StartExecutionCommand(input))
    .catch((error: unknown) => {
      if (!(error instanceof ExecutionAlreadyExists)) throw error;
    });
  return undefined;
}

async function step(job: Job): Promise<Job> {
  job.startedAt ??= Date.now();
  const elapsed = Date.now() - job.startedAt;
  let isDone = false;
  let Data: Record<string, string> = {};
  try {
    job.isRollback ??= job.request.RequestType !== "Create" && (await isRollingBack(job.request));
    const advance = job.request.RequestType === "Delete" ? advanceRemoval : advanceApply;
    if (await advance(await apiFor(job), job)) [Data, isDone] = [await readAttributes(job), true];
  } catch (error) {
    const isSettling = !(error instanceof ClientError) || ["Forbidden", "UploadFailed"].includes(error.code);
    if (!isTransient(error) && !(isSettling && elapsed < SETTLING_MS)) return await finish(job, error);
    job.note = toFailure(error).message;
  }
  if (isDone) return await answer(job, { Data }).then(() => ({ ...job, waitSeconds: 0 }));

  const { timeoutMinutes } = optionsOf(job);
  // Spread out, since the polls of many resources at once could take all of a new account's concurrency.
  const waitSeconds = Math.ceil((elapsed < MINUTE ? 3 : 15) * (1 + Math.random()));
  if (elapsed < timeoutMinutes * MINUTE) return { ...job, waitSeconds };
  const message = `It was not done in ${timeoutMinutes} minutes, and the service carries on. Last seen: ${job.note}`;
  return await finish(job, failure({ code: "TimedOut", message, remedy: "For long work, set wait to false." }));
}

async function finish(job: Job, error: unknown): Promise<Job> {
  // The rest of a stack that rolls back still needs the attributes.
  const Data = job.isRollback ? await readAttributes(job).catch(() => attributesOf(job, undefined)) : {};
  await answer(job, { Data, error });
  return { ...job, waitSeconds: 0 };
}

async function readAttributes(job: Job): Promise<Record<string, string>> {
  const { RequestType, ResourceProperties, PhysicalResourceId } = job.request;
  if (RequestType === "Delete" || !ResourceProperties.Outputs) return {};
  const ref = parseRef(job.identity?.ref ?? "") ?? parseIdentity(PhysicalResourceId);
  return attributesOf(job, ref && (await (await apiFor(job)).findResource(ref)));
}

async function isRollingBack({ StackId, ResourceProperties }: Request): Promise<boolean> {
  const client = new CloudFormationClient(AWS_CLIENT);
  for (const StackName of new Set([StackId, ResourceProperties.RootStack])) {
    const { Stacks } = await client.send(new DescribeStacksCommand({ StackName }));
    if (/ROLLBACK_(COMPLETE_CLEANUP_)?IN_PROGRESS/.test(Stacks?.[0]?.StackStatus ?? "")) return true;
  }
  return false;
}

async function apiFor({ request }: Job): Promise<ApiClient> {
  const endpoint = new URL(request.ResourceProperties.Endpoint);
  const signer = (await awsSigner(endpoint, { region: regionInHost(endpoint) })) ?? (async () => ({}));
  // Waiting here would hold the concurrency that the API lacks.
  const giveWay = (): never => {
    throw new ApiError({ status: 429, code: "Throttled", detail: "The service is throttled.", remedy: "" });
  };
  const message = `${request.RequestType} in CloudFormation stack ${stackNameOf(request.StackId)}`;
  return new ApiClient(new Transport(endpoint, signer, giveWay), { message });
}
