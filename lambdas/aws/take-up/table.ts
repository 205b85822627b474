import {
  DeleteItemCommand,
  DescribeTableCommand,
  DescribeTimeToLiveCommand,
  type DynamoDBClient,
  UpdateContinuousBackupsCommand,
  UpdateTableCommand,
  UpdateTimeToLiveCommand,
} from "@aws-sdk/client-dynamodb";
import { HOME_KEY } from "../../engine/recovery/home.ts";
import { dynamoTable, HISTORY_INDEX } from "../dynamodb.ts";
import { unlessNamed } from "../errors.ts";

export async function whyNotTable(
  client: DynamoDBClient,
  TableName: string,
  kmsKey: string | undefined,
): Promise<string | undefined> {
  const found = await unlessNamed("ResourceNotFoundException", client.send(new DescribeTableCommand({ TableName })));
  if (!found?.Table) return `There is no table ${TableName} in this region. See: aws dynamodb list-tables`;
  const { TableStatus, GlobalSecondaryIndexes = [], SSEDescription } = found.Table;
  if (TableStatus !== "ACTIVE") {
    return `The table is ${TableStatus}. Deploy again after: aws dynamodb wait table-exists --table-name ${TableName}`;
  }
  if (!GlobalSecondaryIndexes.some(({ IndexName }) => IndexName === HISTORY_INDEX)) {
    return `The table ${TableName} lacks the index "${HISTORY_INDEX}". Restore it again, with its indexes.`;
  }
  const key = SSEDescription?.KMSMasterKeyArn;
  if (key === kmsKey) return undefined;
  const setting = kmsKey ? `Enabled=true,SSEType=KMS,KMSMasterKeyId=${kmsKey}` : "Enabled=false";
  return (
    `The table's key is not the stack's. Deploy ${key ? `with kmsKey=${key}` : "without kmsKey"}, or first run: ` +
    `aws dynamodb update-table --table-name ${TableName} --sse-specification ${setting}`
  );
}

const SAMPLE = 9;

/** Some of the documents that the table's resources need. */
export async function documentsNamedIn(client: DynamoDBClient, TableName: string): Promise<string[]> {
  const { items } = await dynamoTable(client, TableName).list("resources", "", undefined);
  return items.flatMap(({ body }) => /"(?:revision|document)":"([0-9a-f]{64})"/.exec(body)?.[1] ?? []).slice(0, SAMPLE);
}

/** Turns on what a restore does not bring along. DynamoDB refuses to set a time to live that is set. */
export async function secureTable(client: DynamoDBClient, TableName: string): Promise<void> {
  const PointInTimeRecoverySpecification = { PointInTimeRecoveryEnabled: true };
  await client.send(new UpdateContinuousBackupsCommand({ TableName, PointInTimeRecoverySpecification }));
  const { TimeToLiveDescription: ttl } = await client.send(new DescribeTimeToLiveCommand({ TableName }));
  if (!ttl?.TimeToLiveStatus?.startsWith("ENABL")) {
    const TimeToLiveSpecification = { AttributeName: "ttl", Enabled: true };
    await client.send(new UpdateTimeToLiveCommand({ TableName, TimeToLiveSpecification }));
  }
  const { Table } = await client.send(new DescribeTableCommand({ TableName }));
  if (!Table?.DeletionProtectionEnabled) {
    await client.send(new UpdateTableCommand({ TableName, DeletionProtectionEnabled: true }));
  }
}

/** Has the service pause also on a table that this stack has used before, and now goes back to. */
export async function forgetHome(client: DynamoDBClient, TableName: string): Promise<void> {
  await client.send(new DeleteItemCommand({ TableName, Key: { pk: { S: HOME_KEY.pk }, sk: { S: HOME_KEY.sk } } }));
}
