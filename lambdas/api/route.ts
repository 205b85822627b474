import type { Context } from "hono";
import type * as z from "zod";
import { readUpToLimit } from "../../schemas/formats/source.ts";
import { nameSchema } from "../../schemas/kinds/fields.ts";
import { findKind, KIND_NAMES, type Kind, type Ref } from "../../schemas/kinds/registry.ts";
import { check } from "../../schemas/values/check.ts";
import { InvalidInputError, NotFoundError } from "../engine/errors.ts";
import type { Ports } from "../engine/ports.ts";
import type { Providers } from "../engine/provider.ts";

export interface Call {
  ports: Ports;
  /** Those that have credentials, for queries and for trying a new credential out. */
  providers: Providers;
  /** Who is asking: an IAM principal, or the local user. */
  caller: string;
  http: Context;
}

/** One route, from which both the router and the OpenAPI document are made. */
export interface Route {
  method: "get" | "put" | "post" | "delete";
  path: string;
  summary: string;
  query?: Record<string, string>;
  body?: z.ZodType;
  status: 200 | 202 | 204;
  reply?: z.ZodType;
  replyType?: string;
  /** Returns the body of the reply. */
  handle(call: Call): Promise<unknown>;
}

export const CURSOR_QUERY = { cursor: "The `next` of the previous page." };

export function valid<T>(schema: z.ZodType<T>, input: unknown, field?: string): T {
  const result = check(schema, input);
  if (result.ok) return result.value;
  throw new InvalidInputError(result.problems.map((problem) => (field ? { ...problem, path: [field] } : problem)));
}

/** A body need not state its length. Cancelling the rest of one would close the connection before the reply. */
export async function bodyBytes({ http }: Call): Promise<Uint8Array> {
  const { body } = http.req.raw;
  return body ? await readUpToLimit(body.values({ preventCancel: true })) : new Uint8Array();
}

export async function jsonBody<T>(call: Call, schema: z.ZodType<T>): Promise<T> {
  // The parser's own message would quote the body, which may be a secret.
  const body: unknown = await new Response(await bodyBytes(call)).json().catch(() => {
    throw new InvalidInputError([{ message: "The body is not JSON.", remedy: "Send a JSON object." }]);
  });
  return valid(schema, body);
}

export function nameParam({ http }: Call): string {
  return valid(nameSchema, http.req.param("name"), "name");
}

export function kindNamed(name: string): Kind {
  const kind = findKind(name);
  if (kind) return kind;
  throw new NotFoundError("There is no such kind.", `Use one of: ${KIND_NAMES.join(", ")}.`);
}

export function refParam(call: Call): Ref {
  return { kind: kindNamed(call.http.req.param("kind") ?? ""), name: nameParam(call) };
}
