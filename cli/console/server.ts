import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono, type HonoRequest } from "hono";
import { ApiError, hasErrorCode, hasStatus, toFailure } from "../../client/errors.ts";
import type { TargetFlags } from "../../client/service/target.ts";
import type { Transport } from "../../client/transport.ts";
import type { ProblemDetails } from "../../schemas/api/bodies.ts";
import { type ConsoleSession, kindsForConsole, withInventory } from "../../schemas/api/console.ts";
import { type ApiRoute, PATH_PARAMETER } from "../../schemas/api/route.ts";
import { ROUTE_LIST } from "../../schemas/api/routes.ts";
import { parseJson } from "../../schemas/values/json.ts";
import { isRecord, valueAt } from "../../schemas/values/path.ts";
import { CliError } from "../errors.ts";
import { installed } from "../installation.ts";
import { fillHints, programWith, withHints } from "../render/hints.ts";
import { printable } from "../render/text.ts";
import type { Connected } from "../service/connect.ts";
import { ownSiteOnly, requireToken, strictHeaders } from "./guards.ts";

export interface ConsoleServer {
  /** Holds the token, and with it the operator's rights over the routes that are forwarded. */
  link: string;
  stop(): void;
}

/** Port 0 takes any free one. */
export async function startConsole(connected: Connected, port = 0): Promise<ConsoleServer> {
  const token = randomBytes(24).toString("base64url");
  const app = await createApp(connected, token);
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    const reason = valueAt(error, ["code"]) === "EADDRINUSE" ? "is in use" : "cannot be listened on";
    throw new CliError("PortTaken", `Port ${port} ${reason}.`, "Choose another, or leave --port out.");
  });
  return {
    link: `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${token}`,
    stop: () => server.close().closeAllConnections(),
  };
}

const PAGE = [
  { path: "/", file: "index.html", type: "text/html" },
  { path: "/main.js", file: "main.js", type: "text/javascript" },
  { path: "/main.css", file: "main.css", type: "text/css" },
  { path: "/icon.svg", file: "icon.svg", type: "image/svg+xml" },
];

const NOT_STORED = { "cache-control": "no-store" };

/** Serves the page, and passes its calls on to the service under the operator's own credentials. */
async function createApp(connected: Connected, token: string): Promise<Hono<{ Bindings: HttpBindings }>> {
  const { place, flags } = connected;
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(strictHeaders, ownSiteOnly);

  // These are the same for everyone. The token is in the link's fragment, so only the page's script can send it.
  const folder = installed(connected, "dist/console");
  for (const { path, file, type } of PAGE) {
    const text = await readFile(join(folder, file), "utf8");
    app.get(path, () => reply(200, `${type}; charset=utf-8`, text));
  }

  app.use(requireToken(token));
  const session: ConsoleSession = { place, program: programWith(flags), kinds: kindsForConsole() };
  app.get("/session", () => reply(200, "application/json", JSON.stringify(session)));
  const send = upstream(connected);
  for (const route of ROUTE_LIST.filter((each) => each.console)) {
    // No dot, slash or escape fits a parameter, so a path that matches cannot lead to another route.
    const pattern = route.path.replace(PATH_PARAMETER, ":$1{[A-Za-z0-9-]+}");
    app.on(route.method, pattern, ({ req }) => forward(send, flags, route, req));
  }
  app.notFound(({ req }) => {
    const detail = `The console does not pass on ${req.method} ${req.path}.`;
    throw new ApiError({ status: 404, code: "NotForwarded", detail, remedy: "Use the CLI for that." });
  });
  app.onError((error) => problem(error, flags));
  return app;
}

/** None of the browser's headers go along, and of its query only the cursor. */
async function forward(send: Send, flags: TargetFlags, route: ApiRoute, request: HonoRequest): Promise<Response> {
  const options = { query: { cursor: request.query("cursor") }, body: await bodyOf(request) };
  const text = await send({ ...route, path: request.path }, options);
  return text === ""
    ? new Response(null, { status: 204 })
    : reply(200, "application/json", toJson(withInventory(JSON.parse(text)), flags));
}

/** A malformed body is refused, not dropped: without its body, a pause would have no end. */
async function bodyOf(request: HonoRequest): Promise<unknown> {
  const text = await request.text();
  const body = parseJson(text);
  if (text === "" || isRecord(body)) return body;
  const detail = "The request's body is not a JSON object.";
  throw new ApiError({ status: 400, code: "InvalidBody", detail, remedy: "Reload the page, and try again." });
}

/** The commands in a remedy get the options that chose the service, as they do in a terminal. */
function toJson(document: unknown, flags: TargetFlags): string {
  return JSON.stringify(document, (key, value: unknown) =>
    key === "remedy" && typeof value === "string" ? fillHints(withHints(printable(value)), flags) : value,
  );
}

/** What the service did not answer itself, such as a lost connection or missing credentials, is a 502. */
function problem(error: Error, flags: TargetFlags): Response {
  const status = error instanceof ApiError && error.status >= 400 ? error.status : 502;
  const { code, message, remedy, problems } = toFailure(error);
  const title = STATUS_CODES[status] ?? "Error";
  const body: ProblemDetails = { title, status, code, detail: message, remedy, problems };
  return reply(status, "application/problem+json", toJson(body, flags));
}

function reply(status: number, type: string, body: string): Response {
  return new Response(body, { status, headers: { ...NOT_STORED, "content-type": type } });
}

type Send = Transport["send"];

/** Sends to the service, and follows it through a restart, which a console outlives. */
function upstream({ api, reconnect }: Connected): Send {
  let { transport } = api;
  return async (...request) => {
    try {
      return await transport.send(...request);
    } catch (error) {
      const isLockedOut = hasStatus(error, 401);
      if (!isLockedOut && !hasErrorCode(error, "ServiceUnreachable")) throw error;
      transport = await reconnect();
      // A request that got no answer may have been carried out.
      if (!isLockedOut) throw error;
      return await transport.send(...request);
    }
  };
}
