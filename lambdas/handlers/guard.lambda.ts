import { CloudFormationClient, DescribeStackResourceCommand } from "@aws-sdk/client-cloudformation";
import { GetFunctionConfigurationCommand, LambdaClient } from "@aws-sdk/client-lambda";
import type { CloudFormationCustomResourceEvent } from "aws-lambda";
import { SSH_SOURCES } from "../../schemas/workers.ts";
import { CLIENT, deployStep } from "../aws/deploy-step.ts";
import { unlessNamed } from "../aws/errors.ts";

type Event = CloudFormationCustomResourceEvent<GuardedSettings & { sshWorker: string; giveUp?: string[] }>;

/** Answers CloudFormation before it changes the storage or the functions. */
export const handler = deployStep("guard", "read what is deployed", async (event: Event) => {
  const { StackId, ResourceProperties: wanted } = event;
  const deployed = await deployedIn(StackId, wanted.sshWorker);
  if (deployed) return whyRefused(deployed, wanted, wanted.giveUp ?? []);
  return wanted.table && !wanted.bucket ? "A new stack needs the table's bucket too. Add bucket=NAME." : undefined;
});

/** Read from the SSH worker, and not from this resource's old properties, which a stack from before it lacks. */
async function deployedIn(StackName: string, LogicalResourceId: string): Promise<GuardedSettings | undefined> {
  const command = new DescribeStackResourceCommand({ StackName, LogicalResourceId });
  // There is no such resource in a first deploy, or when Slipway is added to a stack that exists.
  const found = await unlessNamed("ValidationError", new CloudFormationClient(CLIENT).send(command));
  const FunctionName = found?.StackResourceDetail?.PhysicalResourceId;
  if (!FunctionName) return undefined;
  const worker = await new LambdaClient(CLIENT).send(new GetFunctionConfigurationCommand({ FunctionName }));
  if (worker.Environment?.Error) throw new Error(worker.Environment.Error.Message);
  const {
    SLIPWAY_KMS_KEY: kmsKey,
    [SSH_SOURCES]: sshSources,
    SLIPWAY_GIVEN_TABLE: table,
    SLIPWAY_GIVEN_BUCKET: bucket,
  } = worker.Environment?.Variables ?? {};
  return { kmsKey, vpcId: worker.VpcConfig?.VpcId, sshSources, table, bucket };
}

/** The settings that a later deploy must not drop or swap by accident. */
export interface GuardedSettings {
  kmsKey?: string | undefined;
  vpcId?: string | undefined;
  sshSources?: string | undefined;
  table?: string | undefined;
  bucket?: string | undefined;
}

/** Why going from `deployed` to `wanted` is refused, if it is. `giveUp` names what may go. */
export function whyRefused(deployed: GuardedSettings, wanted: GuardedSettings, giveUp: string[]): string | undefined {
  const isLost = (part: keyof GuardedSettings): boolean => {
    const value = deployed[part];
    return !!value && value !== wanted[part] && !giveUp.includes(value);
  };
  const { kmsKey, vpcId, sshSources, table, bucket } = deployed;
  const reasons = [
    isLost("kmsKey") &&
      `This deploy would lock Slipway out of what its key has encrypted. Deploy with kmsKey=${kmsKey} again.`,
    isLost("vpcId") &&
      `This deploy would take the SSH worker out of ${vpcId}, and away from the address that hosts let in. ` +
        `Deploy with the same vpc and sshAddress as before or, to leave, with giveUp=${vpcId}.`,
    sshSources &&
      !wanted.sshSources &&
      vpcId === wanted.vpcId &&
      `This deploy would open SSH on Slipway's machines to anyone. Deploy with sshSources=${sshSources} again.`,
    table && !wanted.table && `This deploy would start on a new, empty table. Deploy with table=${table} again.`,
    bucket !== wanted.bucket &&
      (bucket
        ? `This deploy would leave the service's documents and secrets behind. Deploy with bucket=${bucket} again.`
        : "This stack has a bucket of its own. To keep it, leave bucket out. Only a new stack can take one up."),
  ];
  return reasons.filter(Boolean).join(" ") || undefined;
}
