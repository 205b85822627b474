import * as z from "zod";
import { problemDetailsSchema } from "../../schemas/api/bodies.ts";
import type { Route } from "./route.ts";

export function openApiDocument(routes: Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) paths[route.path] = { ...paths[route.path], [route.method]: describe(route) };
  return { openapi: "3.1.0", info: { title: "Slipway", version: "v1" }, paths };
}

function describe({ path, summary, query = {}, body, status, reply, replyType = "application/json" }: Route): object {
  const text = { type: "string" };
  return {
    summary,
    parameters: [
      ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true, schema: text })),
      ...Object.entries(query).map(([name, description]) => ({ name, in: "query", description, schema: text })),
    ],
    requestBody: body && { required: true, content: content("application/json", body) },
    responses: {
      [status]: { description: "Success.", content: reply && content(replyType, reply) },
      default: { description: "A problem.", content: content("application/problem+json", problemDetailsSchema) },
    },
  };
}

function content(type: string, schema: z.ZodType): object {
  return { [type]: { schema: z.toJSONSchema(schema, { io: "input" }) } };
}
