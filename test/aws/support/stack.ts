import { setTimeout } from "node:timers/promises";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { DescribeRuleCommand, EventBridgeClient, ListTargetsByRuleCommand } from "@aws-sdk/client-eventbridge";
import { CopyObjectCommand, S3Client } from "@aws-sdk/client-s3";
import {
  CreateSecretCommand,
  DeleteSecretCommand,
  GetSecretValueCommand,
  paginateListSecrets,
  SecretsManagerClient,
} from "@aws-sdk/client-secrets-manager";
import {
  GetExecutionHistoryCommand,
  paginateListExecutions,
  SFNClient,
  StartExecutionCommand,
} from "@aws-sdk/client-sfn";
import { expect } from "vitest";
import { dynamoTable } from "../../../lambdas/aws/dynamodb.ts";
import { RECENT_SECRETS } from "../../../lambdas/aws/recent-secrets.ts";
import { s3Blobs } from "../../../lambdas/aws/s3.ts";
import { randomId } from "../../../lambdas/engine/ids.ts";
import { gcStoreIn } from "../../../lambdas/engine/store/store.ts";
import { Api } from "../../support/api.ts";
import { listenToBus } from "./bus.ts";
import { gateway } from "./gateway.ts";
import { ACCOUNT, clientConfig, type Moto } from "./moto.ts";

interface Deployment {
  name: string;
  region: string;
  outputs: Record<string, string>;
}

export type DeployedStack = Awaited<ReturnType<typeof deployedStack>>;

/** A stack as its owner sees it. These calls go straight to moto, so they are not taken for a function's. */
export async function deployedStack(moto: Moto, { name, region, outputs }: Deployment) {
  const config = clientConfig(moto.url, region);
  const [sfn, secrets, bus] = [new SFNClient(config), new SecretsManagerClient(config), new EventBridgeClient(config)];
  const resources = await moto.resourcesOf(name, region);
  const all = (type: string) => resources.filter((resource) => resource.type === type);
  const functionOf = (id: string) => all("AWS::Lambda::Function").find(({ logicalId }) => logicalId.includes(id))!.id;
  const machines = all("AWS::StepFunctions::StateMachine").map(({ id }) =>
    id.startsWith("arn:") ? id : `arn:aws:states:${region}:${ACCOUNT}:stateMachine:${id}`,
  );

  const replies: { path: string; body: string }[] = [];
  const send = gateway(async (event) => {
    const reply = await moto.call("lambda", `/2015-03-31/functions/${functionOf("Api")}/invocations`, event, {
      region,
    });
    replies.push({ path: event.rawPath, body: reply.body ?? "" });
    return reply;
  });

  async function executions(statusFilter?: "RUNNING") {
    const found = [];
    for (const stateMachineArn of machines) {
      for await (const page of paginateListExecutions({ client: sfn }, { stateMachineArn, statusFilter }))
        found.push(...page.executions!);
    }
    return found;
  }

  /** Waits for the executions that are running, and for those that they start. */
  async function idle() {
    const running = () => executions("RUNNING");
    // Twice, because one machine can start another between the two listings.
    await expect
      .poll(async () => [...(await running()), ...(await running())], { timeout: 60_000, interval: 200 })
      .toEqual([]);
  }

  /** Looked up each time, since moto replaces a rule to update it. */
  async function schedule() {
    const rule = (await moto.resourcesOf(name, region)).find(({ logicalId }) => logicalId.includes("Schedule"));
    return bus.send(new DescribeRuleCommand({ Name: rule!.id }));
  }

  async function secretIds(part: string) {
    const ids = [];
    for await (const { SecretList = [] } of paginateListSecrets({ client: secrets }, {})) {
      ids.push(...SecretList.filter(({ Name, DeletedDate }) => Name!.includes(part) && !DeletedDate));
    }
    return ids.map(({ Name }) => Name);
  }

  return {
    outputs,
    /** Those that it has made. */
    table: all("AWS::DynamoDB::Table")[0]?.id,
    bucket: all("AWS::S3::Bucket")[0]?.id,
    api: new Api(send, () => setTimeout(250)),
    send,
    moto,
    replies,
    functionOf,
    executions,
    idle,
    schedule,
    events: await listenToBus(moto, region),

    /** One tick of the schedule, which moto does not keep, and all the work that it starts. */
    async sweep() {
      const { Name: Rule } = await schedule();
      const { Targets = [] } = await bus.send(new ListTargetsByRuleCommand({ Rule }));
      for (const { Arn, Input } of Targets) {
        await sfn.send(new StartExecutionCommand({ stateMachineArn: Arn, name: randomId(), input: Input }));
      }
      await idle();
    },

    async histories() {
      const read = (await executions()).map(({ executionArn }) =>
        sfn.send(new GetExecutionHistoryCommand({ executionArn })),
      );
      return (await Promise.all(read)).flatMap(({ events = [] }) => events);
    },

    /** The values in the region's Secrets Manager whose names contain `part`. */
    async secretsNamed(part: string) {
      const read = (await secretIds(part)).map((SecretId) => secrets.send(new GetSecretValueCommand({ SecretId })));
      return (await Promise.all(read)).map(({ SecretString }) => SecretString);
    },

    async copyBackup(from: string, to: string) {
      const Bucket = all("AWS::S3::Bucket")[0]!.id;
      const keyOf = (id: string) => `backups/K0sCluster/edge/${id}.tar.gz`;
      const copy = new CopyObjectCommand({ Bucket, CopySource: `${Bucket}/${keyOf(from)}`, Key: keyOf(to) });
      await new S3Client(config).send(copy);
    },

    /** Makes tidying due, with every grace period over. The functions run on the real clock. */
    async skipGracePeriod() {
      const table = dynamoTable(new DynamoDBClient(config), all("AWS::DynamoDB::Table")[0]!.id);
      const { markers, schedule } = gcStoreIn(table, s3Blobs(new S3Client(config), all("AWS::S3::Bucket")[0]!.id));
      for (const key of (await markers.all()).keys()) await markers.update(key, () => ({ since: 0 }));
      await schedule.update("latest", () => undefined);
    },

    async plantSecret(path: string) {
      const Name = `slipway/${all("AWS::S3::Bucket")[0]!.id}/${path}/value`;
      await secrets.send(new CreateSecretCommand({ Name, SecretString: "planted" }));
    },

    /** As if minutes after they were stored, when that can no longer be taken for a lag. */
    async deleteSecretsNamed(part: string) {
      for (const SecretId of await secretIds(part)) await secrets.send(new DeleteSecretCommand({ SecretId }));
      const table = dynamoTable(new DynamoDBClient(config), all("AWS::DynamoDB::Table")[0]!.id);
      for (const item of (await table.list(RECENT_SECRETS, "", undefined)).items)
        await table.delete(item, item.version);
    },
  };
}
