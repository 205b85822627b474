import type { Context } from "hono";
import type * as z from "zod";
import { type ApiRoute, type CheckedInput, isInPath, type RouteReply } from "../../schemas/api/route.ts";
import type { RouteId, Routes } from "../../schemas/api/routes.ts";
import { readUpToLimit } from "../../schemas/formats/source.ts";
import { KIND_NAMES } from "../../schemas/kinds/registry.ts";
import { check } from "../../schemas/values/check.ts";
import { InvalidInputError, NotFoundError } from "../engine/errors.ts";
import type { Ports } from "../engine/ports.ts";
import type { Providers } from "../engine/provider.ts";

export interface RequestContext {
  ports: Ports;
  /** Those that have credentials, for queries and for trying a new credential out. */
  providers: Providers;
  /** Who is asking: an IAM principal, or the local user. */
  caller: string;
  /** A team's grant has let the request in, and not a policy. */
  isByGrant?: true;
  http: Context;
}

/** Each returns the body of its reply. */
export type Handlers = {
  [Id in RouteId]: (
    context: RequestContext,
    input: CheckedInput<Routes[Id]>,
  ) => Promise<Routes[Id] extends { reply: unknown } ? RouteReply<Routes[Id]> : unknown>;
};

/** Checks a request's parameters and body against its route. */
export async function readInput(route: ApiRoute, http: Context): Promise<Record<string, unknown>> {
  const { parameters = {}, body, rawBody } = route;
  const known = Object.keys(parameters).filter((name) => !isInPath(route, name));
  const unknown = Object.keys(http.req.query()).filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    const remedy = `Remove it. Known here: ${known.join(", ") || "none"}.`;
    throw new InvalidInputError(unknown.map((field) => ({ field, message: "is not a known parameter", remedy })));
  }

  const input: Record<string, unknown> = {};
  for (const [name, schema] of Object.entries(parameters)) {
    const result = check(schema, known.includes(name) ? http.req.query(name) : http.req.param(name));
    if (result.ok) input[name] = result.value;
    else if (name === "kind")
      throw new NotFoundError("There is no such kind.", `Use one of: ${KIND_NAMES.join(", ")}.`);
    else throw new InvalidInputError(result.problems.map((problem) => ({ ...problem, path: [name] })));
  }
  return body && !rawBody ? { ...input, body: await jsonBody(http, body) } : input;
}

/** A team's request is read twice: by the check, and by its handler. */
const bodies = new WeakMap<Request, Uint8Array>();

/** A body need not state its length. Cancelling the rest of one would close the connection before the reply. */
export async function bodyBytes(http: Context): Promise<Uint8Array> {
  const { raw } = http.req;
  if (raw.body && !bodies.has(raw)) bodies.set(raw, await readUpToLimit(raw.body.values({ preventCancel: true })));
  return bodies.get(raw) ?? new Uint8Array();
}

export async function jsonBody<T>(http: Context, schema: z.ZodType<T>): Promise<T> {
  // The parser's own message would quote the body, which may be a secret.
  const body: unknown = await new Response(await bodyBytes(http)).json().catch(() => {
    throw new InvalidInputError([{ message: "The body is not JSON.", remedy: "Send a JSON object." }]);
  });
  const result = check(schema, body);
  if (result.ok) return result.value;
  throw new InvalidInputError(result.problems);
}
