import { type Channel, channel } from "node:diagnostics_channel";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import type { VendorName } from "../../schemas/kinds/vendors.ts";
import type { InjectedFault, Intercept, LateRequests, Silence } from "./faults.ts";
import type { SimulatedReply } from "./reply.ts";

export interface ApiRequest {
  url: URL;
  params: Record<string, string>;
  token: string | undefined;
  /** Parsed JSON, or the raw text if it is not JSON. */
  body: unknown;
}

export interface SimulatedRoute {
  method: string;
  path: string;
}

/** What sets one vendor's API apart from another's. */
export interface SimulatedApi<Route extends SimulatedRoute> {
  vendor: VendorName;
  /** The first that matches is taken. */
  routes: Route[];
  isWrite(method: string, route: Route | undefined, url: URL): boolean;
  answer(route: Route | undefined, request: ApiRequest): SimulatedReply;
  errorBody(status: number, message?: string): unknown;
  late: LateRequests;
  /** Is awaited before each answer, for work that the simulator's clock knows nothing of. */
  settle?(): Promise<void>;
}

export interface LoggedRequest {
  method: string;
  /** With the query. */
  path: string;
  requestBody: unknown;
  /** What the client got, which a fault may have put in place of the real reply. */
  status: number | Silence;
  responseBody: unknown;
  isWrite: boolean;
  /** Whether this is a write that took effect, whatever the client was told. */
  committed: boolean;
}

interface Dependencies<Route extends SimulatedRoute> {
  api: SimulatedApi<Route>;
  intercept: Intercept;
  log: (request: LoggedRequest) => void;
}

type Environment = { Bindings: HttpBindings };

export function createApp<Route extends SimulatedRoute>(dependencies: Dependencies<Route>): Hono<Environment> {
  const { api } = dependencies;
  const app = new Hono<Environment>();
  for (const route of api.routes) app.on(route.method, route.path, (context) => exchange(dependencies, route, context));
  app.notFound((context) => exchange(dependencies, undefined, context));
  app.onError((error) => toResponse({ status: 500, body: api.errorBody(500, `simulator error: ${error.message}`) }));
  return app;
}

async function exchange<Route extends SimulatedRoute>(
  { api, intercept, log }: Dependencies<Route>,
  route: Route | undefined,
  { req, env }: Context<Environment>,
): Promise<Response> {
  const { method } = req;
  const url = new URL(req.url);
  const body = parseLeniently(await req.text());
  const token = req.header("authorization")?.match(/^Bearer (.+)$/i)?.[1];
  const isWrite = api.isWrite(method, route, url);
  const request = { method, path: url.pathname, query: req.query(), isWrite };
  const logged = { method, path: url.pathname + url.search, requestBody: body, isWrite };
  traffic(api.vendor).publish({
    kind: "request",
    method,
    path: logged.path,
    body,
    contentType: req.header("content-type"),
  });

  const answer = (): SimulatedReply => api.answer(route, { url, params: route ? req.param() : {}, token, body });
  const commits = (reply: SimulatedReply): boolean => isWrite && reply.status < 300;

  let outcome = withUsualBody(api, await intercept(request, "before"));
  if (outcome) {
    const entry = { ...logged, ...seenByClient(outcome), committed: false };
    log(entry);
    if (typeof outcome === "object" && outcome.landsAfterSeconds !== undefined)
      api.late.add(outcome.landsAfterSeconds, () => Object.assign(entry, { committed: commits(answer()) }));
  } else {
    if (api.settle) await api.settle();
    const reply = answer();
    traffic(api.vendor).publish({ kind: "reply", method, path: logged.path, body: reply.body, status: reply.status });
    // Logged before the second hook, which may hold the reply back for as long as it likes.
    const entry = { ...logged, ...seenByClient(reply), committed: commits(reply) };
    log(entry);
    outcome = withUsualBody(api, await intercept(request, "after")) ?? reply;
    Object.assign(entry, seenByClient(outcome));
  }

  if (typeof outcome === "object") return toResponse(outcome);
  if (outcome === "drop") env.incoming.socket.destroy();
  else env.outgoing.writeHead(200, { "content-type": "application/json" }).write("{");
  return RESPONSE_ALREADY_SENT;
}

function withUsualBody(
  api: Pick<SimulatedApi<SimulatedRoute>, "errorBody">,
  fault: InjectedFault | undefined,
): InjectedFault | undefined {
  if (typeof fault !== "object" || fault.status < 400) return fault;
  return { ...fault, body: fault.body ?? api.errorBody(fault.status) };
}

function seenByClient(outcome: InjectedFault): Pick<LoggedRequest, "status" | "responseBody"> {
  if (typeof outcome === "string") return { status: outcome, responseBody: undefined };
  return { status: outcome.status, responseBody: outcome.body };
}

function toResponse({ status, body, headers }: SimulatedReply): Response {
  if (body === undefined) return new Response(null, { status, headers });
  return typeof body === "string" ? new Response(body, { status, headers }) : Response.json(body, { status, headers });
}

function parseLeniently(text: string): unknown {
  if (text === "") return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** A request as it arrived, or the simulator's own reply to it. An injected fault is neither. */
export type TrafficMessage = {
  method: string;
  /** With the query. */
  path: string;
  /** Parsed JSON, or the raw text if it is not JSON. */
  body: unknown;
} & ({ kind: "request"; contentType: string | undefined } | { kind: "reply"; status: number });

/** Shared by all of a vendor's simulators in the process, so that an observer need not know who starts them. */
export const traffic = (vendor: VendorName): Channel => channel(`slipway:simulated-${vendor}`);
