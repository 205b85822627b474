import { CreateTableCommand, DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import {
  CreateStateMachineCommand,
  DescribeExecutionCommand,
  ListExecutionsCommand,
  SFNClient,
} from "@aws-sdk/client-sfn";
import { dynamoTable, HISTORY_INDEX } from "../../../lambdas/aws/dynamodb.ts";
import { s3Backups, s3Blobs, s3Uploads } from "../../../lambdas/aws/s3.ts";
import { secretsManagerVault } from "../../../lambdas/aws/secrets-manager.ts";
import { stepFunctionsWorkflows } from "../../../lambdas/aws/step-functions.ts";
import type { Adapters } from "../../ports/adapters.ts";
import { ACCOUNT, clientConfig } from "./moto.ts";

const NAME = "slipway";

/** The AWS adapters, on resources made for them at `endpoint`. */
export async function awsAdapters(endpoint: string) {
  const config = clientConfig(endpoint);
  const [dynamo, s3, sfn] = [new DynamoDBClient(config), new S3Client(config), new SFNClient(config)];
  const secrets = new SecretsManagerClient(config);

  await s3.send(new CreateBucketCommand({ Bucket: NAME }));
  await createTable(dynamo);
  const machines = {
    reconcile: await createMachine(sfn, "reconcile"),
    sweep: await createMachine(sfn, "sweep"),
    rollout: await createMachine(sfn, "rollout"),
    notify: await createMachine(sfn, "notify"),
  };

  const adapters: Adapters = {
    table: dynamoTable(dynamo, NAME),
    blobs: s3Blobs(s3, NAME),
    uploads: s3Uploads(s3, NAME),
    backups: s3Backups(s3, NAME),
    vault: secretsManagerVault(secrets, { prefix: `${NAME}/`, kmsKeyId: undefined }),
    workflows: stepFunctionsWorkflows(sfn, machines),
    async inputsOf(machine) {
      const { executions = [] } = await sfn.send(new ListExecutionsCommand({ stateMachineArn: machines[machine] }));
      const described = executions.map(({ executionArn }) => sfn.send(new DescribeExecutionCommand({ executionArn })));
      return (await Promise.all(described)).map(({ input }) => JSON.parse(input!));
    },
  };
  return { ...adapters, secrets, sfn, machines };
}

function createTable(dynamo: DynamoDBClient) {
  const keyedBy = (AttributeName: string) => [
    { AttributeName, KeyType: "HASH" as const },
    { AttributeName: "sk", KeyType: "RANGE" as const },
  ];
  return dynamo.send(
    new CreateTableCommand({
      TableName: NAME,
      BillingMode: "PAY_PER_REQUEST",
      AttributeDefinitions: ["pk", "sk", "history"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
      KeySchema: keyedBy("pk"),
      GlobalSecondaryIndexes: [
        { IndexName: HISTORY_INDEX, KeySchema: keyedBy("history"), Projection: { ProjectionType: "ALL" } },
      ],
    }),
  );
}

async function createMachine(sfn: SFNClient, name: string) {
  const definition = JSON.stringify({ StartAt: "Done", States: { Done: { Type: "Succeed" } } });
  const roleArn = `arn:aws:iam::${ACCOUNT}:role/${name}`;
  return (await sfn.send(new CreateStateMachineCommand({ name, definition, roleArn }))).stateMachineArn!;
}
