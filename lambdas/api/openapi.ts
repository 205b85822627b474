import * as z from "zod";
import { problemDetailsSchema } from "../../schemas/api/bodies.ts";
import { type ApiRoute, isInPath } from "../../schemas/api/route.ts";
import { ROUTE_LIST } from "../../schemas/api/routes.ts";

export function openApiDocument(): Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  for (const { id, ...route } of ROUTE_LIST) {
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: { operationId: id, ...describe(route) } };
  }
  return { openapi: "3.1.0", info: { title: "Slipway", version: "v1" }, paths };
}

function describe(route: ApiRoute): object {
  const { summary, parameters = {}, body, status, reply, replyType = "application/json" } = route;
  return {
    summary,
    parameters: Object.entries(parameters).map(([name, parameter]) => {
      const { $schema: _, description, ...schema } = z.toJSONSchema(parameter, { io: "input" });
      return isInPath(route, name)
        ? { name, in: "path", required: true, schema }
        : { name, in: "query", description, schema };
    }),
    requestBody: body && { required: !(body instanceof z.ZodOptional), content: content("application/json", body) },
    responses: {
      [status]: { description: "Success.", content: reply && content(replyType, reply) },
      default: { description: "A problem.", content: content("application/problem+json", problemDetailsSchema) },
    },
  };
}

function content(type: string, schema: z.ZodType): object {
  return { [type]: { schema: z.toJSONSchema(schema, { io: "input" }) } };
}
