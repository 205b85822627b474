import {
  BatchGetItemCommand,
  DeleteItemCommand,
  type DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
  ScanCommand,
} from "@aws-sdk/client-dynamodb";
import type { Page } from "../../schemas/api/bodies.ts";
import type { Item, Table } from "../engine/store/table.ts";
import { unlessNamed } from "./errors.ts";
import { type Attributes, fromCursor, PAGE_SIZE, toAttributes, toCursor, toItem, toKey } from "./items.ts";

export const HISTORY_INDEX = "history";
/** DynamoDB's own limit. */
const KEYS_PER_READ = 100;

export function dynamoTable(client: DynamoDBClient, TableName: string): Table {
  const query = async (input: Omit<QueryCommand["input"], "TableName">): Promise<Page<Item>> => {
    const { Items = [], LastEvaluatedKey } = await client.send(
      new QueryCommand({ TableName, Limit: PAGE_SIZE, ...input }),
    );
    return { items: Items.map(toItem), next: LastEvaluatedKey && toCursor(LastEvaluatedKey) };
  };

  return {
    async get(key) {
      const { Item } = await client.send(new GetItemCommand({ TableName, Key: toKey(key), ConsistentRead: true }));
      return Item && toItem(Item);
    },

    async getMany(keys) {
      const [left, items] = [keys.map(toKey), [] as Item[]];
      while (left.length > 0) {
        const RequestItems = { [TableName]: { Keys: left.splice(0, KEYS_PER_READ), ConsistentRead: true } };
        const { Responses, UnprocessedKeys } = await client.send(new BatchGetItemCommand({ RequestItems }));
        items.push(...(Responses?.[TableName] ?? []).map(toItem));
        // A reply stops at 1 MB for a partition. One that could read no key is an error, which the SDK backs off from.
        left.push(...(UnprocessedKeys?.[TableName]?.Keys ?? []));
      }
      return items;
    },

    put(item, expectedVersion) {
      const isExpected = expectedVersion === undefined ? "attribute_not_exists(pk)" : "version = :expected";
      // The SDK sends a write again if its reply is lost, and must then find its own work acceptable.
      const isThisWrite = "version = :written";
      const command = new PutItemCommand({
        TableName,
        Item: toAttributes(item),
        ConditionExpression: `${isExpected} OR ${isThisWrite}`,
        ExpressionAttributeValues: {
          ":written": { S: item.version },
          ...(expectedVersion !== undefined && { ":expected": { S: expectedVersion } }),
        },
      });
      return succeeds(client.send(command));
    },

    delete(key, expectedVersion) {
      const command = new DeleteItemCommand({
        TableName,
        Key: toKey(key),
        ConditionExpression: "version = :expected OR attribute_not_exists(pk)",
        ExpressionAttributeValues: { ":expected": { S: expectedVersion } },
      });
      return succeeds(client.send(command));
    },

    list: (pk, skPrefix, cursor) =>
      query({
        KeyConditionExpression: skPrefix ? "pk = :pk AND begins_with(sk, :prefix)" : "pk = :pk",
        ExpressionAttributeValues: { ":pk": { S: pk }, ...(skPrefix && { ":prefix": { S: skPrefix } }) },
        ExclusiveStartKey: cursor ? toKey({ pk, sk: fromCursor(cursor, skPrefix).sk }) : undefined,
        ConsistentRead: true,
      }),

    listHistory: (history, cursor) =>
      query({
        IndexName: HISTORY_INDEX,
        KeyConditionExpression: "history = :history",
        ExpressionAttributeValues: { ":history": { S: history } },
        ExclusiveStartKey: cursor ? { ...toKey(fromCursor(cursor, "")), history: { S: history } } : undefined,
        ScanIndexForward: false,
      }),

    async scan(cursor) {
      const ExclusiveStartKey = cursor ? (JSON.parse(cursor) as Attributes) : undefined;
      const { Items = [], LastEvaluatedKey } = await client.send(
        new ScanCommand({ TableName, Limit: PAGE_SIZE, ConsistentRead: true, ExclusiveStartKey }),
      );
      return { items: Items.map(toItem), next: LastEvaluatedKey && JSON.stringify(LastEvaluatedKey) };
    },
  };
}

async function succeeds(write: Promise<object>): Promise<boolean> {
  return (await unlessNamed("ConditionalCheckFailedException", write)) !== undefined;
}
