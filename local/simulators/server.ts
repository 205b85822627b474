import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { closeNow, listenOnLoopback } from "../listen.ts";
import { type FailureRule, type Intercept, PlannedFailures } from "./faults.ts";
import { createApp, type LoggedRequest, type SimulatedApi, type SimulatedRoute } from "./http.ts";
import type { ClusterApis } from "./kubernetes/index.ts";

/** The log of a simulator that runs for long must not grow for ever. */
const LONG_RUNNING_LOG_LENGTH = 200;

export interface ApiServer {
  /** The origin, without a path. */
  readonly url: string;
  /** Oldest first. A test may empty it. */
  readonly requests: LoggedRequest[];
  /** Every attempt to change something or mint credentials. `committed` tells which of them took effect. */
  writes(): LoggedRequest[];
  /** Called for each request at both moments, unless a rule of `failNext` has claimed that moment. */
  intercept?: Intercept;
  failNext(rule: FailureRule): void;
  stop(): Promise<void>;
}

export interface Server extends ApiServer {
  /** The APIs of the vendor's clusters. */
  readonly kubernetes: ClusterApis;
}

/** How a sandbox runs a vendor's simulator. Its delays should be long enough to watch, and short enough for a tour. */
export interface VendorSandbox {
  start(stateFile: string): Promise<ApiServer>;
  /** What follows the origin in the vendor's setting. */
  basePath?: string;
  token: string;
  /** What the service needs besides the URL and the token. */
  variables?: Record<string, string>;
}

/** Serves an API on loopback. Extend the result in place: `intercept` is read from this very object. */
export async function serveApi<Route extends SimulatedRoute>(
  api: SimulatedApi<Route>,
  { isLongRunning }: { isLongRunning: boolean },
): Promise<ApiServer> {
  const failures = new PlannedFailures();
  const requests: LoggedRequest[] = [];
  const app = createApp({
    api,
    intercept: (request, when) => failures.take(request, when) ?? server.intercept?.(request, when),
    log: (request) => {
      requests.push(request);
      if (isLongRunning && requests.length > LONG_RUNNING_LOG_LENGTH) requests.shift();
    },
  });

  // The simulator shares its process with the code under test, whose Request and Response must stay Node's own.
  const listener = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const server: ApiServer = {
    url: await listenOnLoopback(listener),
    requests,
    writes: () => requests.filter((request) => request.isWrite),
    failNext: (rule) => failures.add(rule),
    // Stopping twice is harmless.
    stop: async () => void (await Promise.allSettled([closeNow(listener)])),
  };
  return server;
}

/** Serves an API, and those of the clusters that it makes. */
export async function serve<Route extends SimulatedRoute>(
  api: SimulatedApi<Route>,
  { kubernetes, isLongRunning }: { kubernetes: ClusterApis; isLongRunning: boolean },
): Promise<Server> {
  await kubernetes.start();
  const server = await serveApi(api, { isLongRunning });
  const { stop } = server;
  return Object.assign(server, {
    kubernetes,
    stop: async () => void (await Promise.allSettled([stop(), kubernetes.stop()])),
  });
}
