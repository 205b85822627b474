import { type Context, Hono } from "hono";
import * as z from "zod";
import { LIMITS } from "../../schemas/api/limits.ts";
import { InvalidInputError, messageOf, NotFoundError, SlipwayError } from "../engine/errors.ts";
import type { Ports } from "../engine/ports.ts";
import type { Providers } from "../engine/provider.ts";
import { openApiDocument } from "./openapi.ts";
import { problemResponse, statusOf } from "./problems.ts";
import type { Call, Route } from "./route.ts";
import { backupRoutes } from "./routes/backups.ts";
import { changeRoutes } from "./routes/changes.ts";
import { controlRoutes } from "./routes/control.ts";
import { inputRoutes } from "./routes/inputs.ts";
import { queryRoutes } from "./routes/queries.ts";
import { readRoutes } from "./routes/reads.ts";
import { revisionRoutes } from "./routes/revisions.ts";
import { rolloutRoutes } from "./routes/rollouts.ts";
import { sshRoutes } from "./routes/ssh.ts";

export const ROUTES: Route[] = [
  ...readRoutes,
  ...revisionRoutes,
  ...changeRoutes,
  ...controlRoutes,
  ...rolloutRoutes,
  ...backupRoutes,
  ...inputRoutes,
  ...sshRoutes,
  ...queryRoutes,
  {
    method: "get",
    path: "/v1/openapi.json",
    summary: "This document.",
    status: 200,
    reply: z.looseObject({}),
    handle: async () => openApiDocument(ROUTES),
  },
];

/** The API, for Lambda and embedded alike. Whoever mounts it has authenticated the caller. */
export function createApi(ports: Ports, providers: Providers, callerOf: (http: Context) => string): Hono {
  const app = new Hono();
  for (const route of ROUTES) {
    const path = route.path.replace(/\{(\w+)\}/g, ":$1");
    app.on(route.method, path, (http) => respond(route, { ports, providers, caller: callerOf(http), http }));
  }

  app.notFound(() => problemResponse(404, new NotFoundError("There is no such route.", "See GET /v1/openapi.json.")));
  app.onError((error, { req }) => {
    if (error instanceof SlipwayError) return problemResponse(statusOf(error), error);
    ports.log.error("Request crashed", {
      method: req.method,
      path: req.path,
      error: messageOf(error),
      stack: error.stack,
    });
    const remedy = "Send it again: repeating a request is safe. If it keeps failing, see the service's logs.";
    return problemResponse(500, new SlipwayError("Internal", "The service could not finish the request.", { remedy }));
  });
  return app;
}

async function respond({ query = {}, status, replyType, handle }: Route, call: Call): Promise<Response> {
  const { http } = call;
  if (Number(http.req.header("Content-Length")) > LIMITS.fileBytes) {
    return problemResponse(
      413,
      new SlipwayError("TooLarge", "The body is too large.", { remedy: "Keep a resource under 1 MiB." }),
    );
  }
  const unknown = Object.keys(http.req.query()).filter((name) => !Object.hasOwn(query, name));
  if (unknown.length > 0) {
    const remedy = `Remove it. Known here: ${Object.keys(query).join(", ") || "none"}.`;
    throw new InvalidInputError(unknown.map((field) => ({ field, message: "is not a known parameter", remedy })));
  }

  const reply = await handle(call);
  http.header("Cache-Control", "no-store");
  if (status === 204) return http.body(null, status);
  const body = replyType === undefined ? JSON.stringify(reply) : String(reply);
  return http.body(body, status, { "Content-Type": replyType ?? "application/json" });
}
