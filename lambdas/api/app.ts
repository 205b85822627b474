import { type Context, Hono } from "hono";
import { LIMITS } from "../../schemas/api/limits.ts";
import { type ApiRoute, type Mount, mountedAt, mountsOf, PATH_PARAMETER } from "../../schemas/api/route.ts";
import { ROUTE_LIST, type RouteId } from "../../schemas/api/routes.ts";
import { messageOf, NotFoundError, SlipwayError } from "../engine/errors.ts";
import type { Ports } from "../engine/ports.ts";
import type { Providers } from "../engine/provider.ts";
import { guardSettings } from "./administration.ts";
import { problemResponse, statusOf } from "./problems.ts";
import { type Handlers, type RequestContext, readInput } from "./request.ts";
import { accessHandlers } from "./routes/access.ts";
import { changeHandlers } from "./routes/changes.ts";
import { inputHandlers } from "./routes/inputs.ts";
import { k0sHandlers } from "./routes/k0s.ts";
import { notifyHandlers } from "./routes/notify.ts";
import { readHandlers } from "./routes/reads.ts";
import { rolloutHandlers } from "./routes/rollouts.ts";
import { asTeam, type Handle } from "./teams/check.ts";

/** A route without a handler does not compile. */
const HANDLERS: Handlers = {
  ...readHandlers,
  ...changeHandlers,
  ...rolloutHandlers,
  ...inputHandlers,
  ...k0sHandlers,
  ...accessHandlers,
  ...notifyHandlers,
};

/** The API, for Lambda and embedded alike. Whoever mounts it has authenticated the caller. */
export function createApi(ports: Ports, providers: Providers, callerOf: (http: Context) => string): Hono {
  const app = new Hono();
  for (const route of ROUTE_LIST) {
    for (const mount of mountsOf(route)) {
      const path = mountedAt(mount, route.path).replace(PATH_PARAMETER, ":$1");
      app.on(route.method, path, (http) => respond(route, mount, { ports, providers, caller: callerOf(http), http }));
    }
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

async function respond(route: ApiRoute & { id: RouteId }, mount: Mount, context: RequestContext): Promise<Response> {
  const { http } = context;
  const { id, status, replyType, teams } = route;
  if (Number(http.req.header("Content-Length")) > LIMITS.fileBytes) {
    return problemResponse(
      413,
      new SlipwayError("TooLarge", "The body is too large.", { remedy: "Keep a resource under 1 MiB." }),
    );
  }
  const input = await readInput(route, http);
  if (route.guardsSettings) guardSettings(context, mount, input);
  // The input was checked against the same row that types this handler.
  const handle: Handle = (checked, values) => HANDLERS[id](checked, values as never);
  const reply = await (mount === "team" && teams ? asTeam(teams, context, input, handle) : handle(context, input));
  http.header("Cache-Control", "no-store");
  if (status === 204) return http.body(null, status);
  const body = replyType === undefined ? JSON.stringify(reply) : String(reply);
  return http.body(body, status, { "Content-Type": replyType ?? "application/json" });
}
