import {
  CloudFormationClient,
  DescribeStackResourceCommand,
  DescribeStacksCommand,
} from "@aws-sdk/client-cloudformation";
import { GetFunctionConfigurationCommand, LambdaClient } from "@aws-sdk/client-lambda";
import type { CloudFormationCustomResourceEvent } from "aws-lambda";
import { unlessNamed } from "../aws/errors.ts";

type Event = CloudFormationCustomResourceEvent<GuardedSettings & { sshWorker: string; giveUp?: string[] }>;

const CLIENT = { requestHandler: { connectionTimeout: 5000, socketTimeout: 10_000 }, maxAttempts: 5 };

/** Answers CloudFormation before it changes the storage or the functions. If this throws, Lambda calls it again. */
export async function handler(event: Event): Promise<void> {
  const Reason = await checkDeploy(event).catch(
    (error: unknown) => `Slipway could not read what is deployed: ${error}`,
  );
  const { StackId, RequestId, LogicalResourceId } = event;
  const answer = { Status: Reason ? "FAILED" : "SUCCESS", Reason, StackId, RequestId, LogicalResourceId };
  // As bytes, because text would get a content type, which the URL is not signed for.
  const body = Buffer.from(JSON.stringify({ ...answer, PhysicalResourceId: "guard" }));
  const { ok, status } = await fetch(event.ResponseURL, { method: "PUT", body });
  if (!ok) throw new Error(`CloudFormation answered ${status}.`);
}

async function checkDeploy({
  RequestType,
  StackId: StackName,
  ResourceProperties: wanted,
}: Event): Promise<string | undefined> {
  if (RequestType === "Delete") return undefined;
  const stacks = new CloudFormationClient(CLIENT);
  const { Stacks } = await stacks.send(new DescribeStacksCommand({ StackName }));
  // A first deploy has nothing to lose, and a rollback that is refused leaves the stack stuck.
  if (Stacks?.[0]?.StackStatus !== "UPDATE_IN_PROGRESS") return undefined;
  return whyRefused(await deployedIn(stacks, StackName, wanted.sshWorker), wanted, wanted.giveUp ?? []);
}

/** Read from the SSH worker, and not from this resource's old properties, which a stack from before it lacks. */
async function deployedIn(
  stacks: CloudFormationClient,
  StackName: string,
  LogicalResourceId: string,
): Promise<GuardedSettings> {
  const command = new DescribeStackResourceCommand({ StackName, LogicalResourceId });
  // There is no such resource when Slipway is added to a stack that exists.
  const found = await unlessNamed("ValidationError", stacks.send(command));
  const FunctionName = found?.StackResourceDetail?.PhysicalResourceId;
  if (!FunctionName) return {};
  const worker = await new LambdaClient(CLIENT).send(new GetFunctionConfigurationCommand({ FunctionName }));
  if (worker.Environment?.Error) throw new Error(worker.Environment.Error.Message);
  return { kmsKey: worker.Environment?.Variables?.SLIPWAY_KMS_KEY, vpcId: worker.VpcConfig?.VpcId };
}

/** The settings that a later deploy must not drop or swap by accident. */
export interface GuardedSettings {
  kmsKey?: string | undefined;
  vpcId?: string | undefined;
}

/** Why going from `deployed` to `wanted` is refused, if it is. `giveUp` names what may go. */
export function whyRefused(deployed: GuardedSettings, wanted: GuardedSettings, giveUp: string[]): string | undefined {
  const isLost = (part: keyof GuardedSettings): boolean => {
    const value = deployed[part];
    return !!value && value !== wanted[part] && !giveUp.includes(value);
  };
  const { kmsKey, vpcId } = deployed;
  const reasons = [
    isLost("kmsKey") &&
      `This deploy would lock Slipway out of what its key has encrypted. Deploy with kmsKey=${kmsKey} again.`,
    isLost("vpcId") &&
      `This deploy would take the SSH worker out of ${vpcId}, and away from the address that hosts let in. ` +
        `Deploy with the same vpc and sshAddress as before or, to leave, with giveUp=${vpcId}.`,
  ];
  return reasons.filter(Boolean).join(" ") || undefined;
}
