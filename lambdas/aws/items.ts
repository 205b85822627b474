import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import * as z from "zod";
import { InvalidInputError } from "../engine/errors.ts";
import type { Item, Key } from "../engine/store/table.ts";

// Items and pages in DynamoDB's terms, which the embedded table keeps to as well.

export const PAGE_SIZE = 100;

export type Attributes = Record<string, AttributeValue>;

export function toKey({ pk, sk }: Key): Attributes {
  return { pk: { S: pk }, sk: { S: sk } };
}

export function toAttributes({ version, body, history, ttl, ...key }: Item): Attributes {
  return {
    ...toKey(key),
    version: { S: version },
    body: { S: body },
    ...(history !== undefined && { history: { S: history } }),
    ...(ttl !== undefined && { ttl: { N: String(ttl) } }),
  };
}

export function toItem({ pk, sk, version, body, history, ttl }: Attributes): Item {
  return {
    pk: pk?.S ?? "",
    sk: sk?.S ?? "",
    version: version?.S ?? "",
    body: body?.S ?? "",
    ...(history && { history: history.S }),
    ...(ttl && { ttl: Number(ttl.N) }),
  };
}

export function toCursor({ pk, sk }: Attributes): string {
  return Buffer.from(`${pk?.S} ${sk?.S}`).toString("base64url");
}

export function fromCursor(cursor: string, skPrefix: string): Key {
  const part = z.string().min(1).max(200);
  const parts = z
    .tuple([part, part.startsWith(skPrefix)])
    .safeParse(Buffer.from(cursor, "base64url").toString().split(" "));
  if (parts.success) return { pk: parts.data[0], sk: parts.data[1] };
  throw new InvalidInputError([
    { path: ["cursor"], message: "is not one that this list gave", remedy: "Start again from the first page." },
  ]);
}
