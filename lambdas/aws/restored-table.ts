import { DescribeTableCommand, type DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { MINUTE } from "../engine/clock.ts";
import type { Clock, Log } from "../engine/ports.ts";
import { pauseIfRestored } from "../engine/recovery/restored.ts";
import type { Blobs } from "../engine/store/documents.ts";
import { createStore } from "../engine/store/store.ts";
import type { Table } from "../engine/store/table.ts";
import { dynamoTable } from "./dynamodb.ts";

/** A table can be deleted and restored under the same name while a function stays warm, but not in this time. */
const LOOK_EVERY = MINUTE;

interface Surroundings {
  tableName: string;
  stack: string;
  /** The stack has not made the table. */
  isGiven: boolean;
  blobs: Blobs;
  clock: Clock;
  log: Log;
}

/** The service's table. No call reaches it before restored data has been paused, so no caller has to ask. */
export function pausingIfRestored(client: DynamoDBClient, surroundings: Surroundings): Table {
  const { tableName, stack, isGiven, blobs, clock, log } = surroundings;
  const table = dynamoTable(client, tableName);
  const store = createStore(table, blobs, clock);

  async function look(): Promise<void> {
    const { Table } = await client.send(new DescribeTableCommand({ TableName: tableName }));
    const createdAt = Table?.CreationDateTime?.getTime() ?? 0;
    await pauseIfRestored({ store, clock, log }, { table: tableName, createdAt, stack }, isGiven);
  }

  let last: { at: number; done: Promise<void> } | undefined;
  const afterLooking =
    <Args extends unknown[], Result>(call: (...args: Args) => Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      if (last === undefined || clock.now() - last.at >= LOOK_EVERY) last = { at: clock.now(), done: look() };
      await last.done.catch((error: unknown) => {
        last = undefined;
        throw error;
      });
      return call(...args);
    };
  return {
    get: afterLooking(table.get),
    getMany: afterLooking(table.getMany),
    put: afterLooking(table.put),
    delete: afterLooking(table.delete),
    list: afterLooking(table.list),
    listHistory: afterLooking(table.listHistory),
    scan: afterLooking(table.scan),
  };
}
