import type { RequestListener, Server } from "node:http";
import { CreateTableCommand, DynamoDBClient, ListTablesCommand, waitUntilTableExists } from "@aws-sdk/client-dynamodb";
import dynalite from "dynalite";
import stores, { type Database } from "dynalite/db/index.js";
import { dynamoTable, HISTORY_INDEX } from "../../../lambdas/aws/dynamodb.ts";
import { randomId } from "../../../lambdas/engine/ids.ts";
import type { Table } from "../../../lambdas/engine/store/table.ts";
import { closeNow, listenOnLoopback } from "../../listen.ts";

const TableName = "slipway";

/** DynamoDB on this machine, kept in `folder`, or in memory without one. */
export async function startDynamo(
  folder: string | undefined,
  onWriteFault?: (error: Error) => void,
): Promise<{ table: Table; stop(): Promise<void> }> {
  let isReady = false;
  const server = await openDynalite(folder, (error) => isReady && onWriteFault?.(error));
  // dynalite checks no signature, and other users can reach loopback, so the access key serves as a password.
  const accessKeyId = randomId(24);
  const [serve] = server.listeners("request") as RequestListener[];
  server.removeAllListeners("request").on("request", (request, response) => {
    if (request.headers.authorization?.includes(`Credential=${accessKeyId}/`)) serve?.(request, response);
    else response.writeHead(403).end();
  });

  // Everything is given here, so that the SDK never looks for credentials or an endpoint of its own.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const client = new DynamoDBClient({
    endpoint: await listenOnLoopback(server),
    region: "local",
    credentials: { accessKeyId, secretAccessKey: "unused" },
    defaultsMode: "standard",
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
  });
  // dynalite throws, where nobody can catch it, if its database closes under a request.
  const inFlight = new Set<Promise<unknown>>();
  let isStopping = false;
  client.middlewareStack.add((next) => (args) => {
    if (isStopping) return Promise.reject(new Error("The service is stopping."));
    const call = next(args).finally(() => inFlight.delete(call));
    inFlight.add(call);
    return call;
  });

  const stop = async (): Promise<void> => {
    isStopping = true;
    await Promise.allSettled(inFlight);
    client.destroy();
    await closeNow(server);
  };
  await ensureTable(client).catch((error: unknown) => stop().finally(() => Promise.reject(error)));
  isReady = true;
  return { table: dynamoTable(client, TableName), stop };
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

/**
 * dynalite throws, where nobody can catch it, when its database does not open or a write fails. It has no hook for
 * either, so its database is taken as it is made.
 */
async function openDynalite(path: string | undefined, onWriteFault: (error: Error) => void): Promise<Server> {
  const { create } = stores;
  let database: Database | undefined;
  stores.create = (options) => {
    const store = create(options);
    database = store.db;
    return store;
  };
  const server = dynalite({ path, createTableMs: 0 });
  stores.create = create;
  if (database === undefined) throw new Error("dynalite has made no database.");

  for (const name of ["put", "del", "batch"] as const) {
    const write = database[name];
    database[name] = (...args) => {
      const done = args.pop() as (error: Error | null) => void;
      write(...args, (error: Error | null) => {
        if (error) onWriteFault(error);
        // dynalite sends an error with a status as its reply, and the SDK does not retry this status.
        done(error && Object.assign(error, { statusCode: 400, body: { message: error.message } }));
      });
    };
  }
  await database.open();
  return server;
}
