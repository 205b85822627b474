import { CreateTableCommand, DynamoDBClient, ListTablesCommand, waitUntilTableExists } from "@aws-sdk/client-dynamodb";
import dynalite from "dynalite";
import { dynamoTable, HISTORY_INDEX } from "../../lambdas/aws/dynamodb.ts";
import { closeNow, listenOnLoopback } from "../../local/listen.ts";

const TableName = "slipway";

/** The DynamoDB adapter on dynalite, which is how the first release kept its table in a folder. */
export async function startDynalite(path: string) {
  const server = dynalite({ path, createTableMs: 0 });
  const client = new DynamoDBClient({
    endpoint: await listenOnLoopback(server),
    region: "local",
    credentials: { accessKeyId: "unused", secretAccessKey: "unused" },
    defaultsMode: "standard",
  });
  await ensureTable(client);
  async function close() {
    client.destroy();
    await closeNow(server);
  }
  return { table: dynamoTable(client, TableName), close };
}

async function ensureTable(client: DynamoDBClient): Promise<void> {
  const { TableNames = [] } = await client.send(new ListTablesCommand({}));
  if (!TableNames.includes(TableName)) {
    const keyedBy = (AttributeName: string): { AttributeName: string; KeyType: "HASH" | "RANGE" }[] => [
      { AttributeName, KeyType: "HASH" },
      { AttributeName: "sk", KeyType: "RANGE" },
    ];
    await client.send(
      new CreateTableCommand({
        TableName,
        BillingMode: "PAY_PER_REQUEST",
        AttributeDefinitions: ["pk", "sk", "history"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
        KeySchema: keyedBy("pk"),
        GlobalSecondaryIndexes: [
          { IndexName: HISTORY_INDEX, KeySchema: keyedBy("history"), Projection: { ProjectionType: "ALL" } },
        ],
      }),
    );
  }
  await waitUntilTableExists({ client, minDelay: 0.01, maxDelay: 0.1, maxWaitTime: 10 }, { TableName });
}
