import { setTimeout as sleep } from "node:timers/promises";
import { type ApiRoute, type Mount, mountedAt, type Permission } from "../schemas/api/route.ts";
import { parseJson } from "../schemas/values/json.ts";
import { valueAt } from "../schemas/values/path.ts";
import { RetryDelays, retryAfterMs } from "./backoff.ts";
import { ClientError, isTransient } from "./errors.ts";
import { exchange, type HttpReply, type HttpRequest } from "./http.ts";
import { explainForbidden, isGatewayRefusal, toApiError, wasThrottled } from "./http-errors.ts";

/** Gives the headers that prove who sends a request. It is called again for each attempt. */
export interface Signer {
  (request: HttpRequest): Promise<Record<string, string>>;
  /** Only for AWS's signatures: what AWS says is wrong with the credentials, if anything. */
  checkCredentials?(): Promise<string | undefined>;
}

/** A route with its parameters filled in. The permission is named if the gateway refuses the request. */
export type RequestLine = Pick<ApiRoute, "method" | "path" | "permission" | "teams" | "guardsSettings">;

export interface RequestOptions {
  query?: Record<string, string | undefined>;
  headers?: Record<string, string> | undefined;
  body?: unknown;
}

/** A new account may run only ten Lambda functions at once, and a burst of work can hold them all for a while. */
const WHEN_THROTTLED = { longestMs: 5000, totalMs: 60_000 };
/** Short enough to report a dead service. */
const WHEN_FAILING = { longestMs: 1600, totalMs: 2000 };
const SILENT_WAIT_MS = 2000;
/** Longer than API Gateway's own limit, so that its answer comes first. */
const TIMEOUT_MS = 35_000;

export function isLoopback({ hostname }: URL): boolean {
  return ["localhost", "[::1]"].includes(hostname) || /^127(\.\d+){3}$/.test(hostname);
}

export function bearer(token: string): Signer {
  return async () => ({ authorization: `Bearer ${token}` });
}

/** Sends signed requests, retries what is safe to retry, and turns refusals into errors. */
export class Transport {
  /** The permissions that the caller has turned out to have by a team's grants, and not by a policy. */
  private readonly byGrant = new Set<Permission>();

  constructor(
    readonly endpoint: URL,
    private readonly sign: Signer,
    /** Called once, when throttling has first caused a wait that people would notice. */
    private onThrottled?: () => void,
  ) {}

  /** Gives the body of a successful reply. What the gateway refuses is tried below the route's other prefixes. */
  async send(line: RequestLine, options: RequestOptions = {}): Promise<string> {
    const { permission, teams, guardsSettings, path } = line;
    const isSettings = guardsSettings && /\/settings\/[^/]+$/i.test(path);
    const others: Mount[] = !teams ? ["plain"] : this.byGrant.has(permission) ? ["team", "plain"] : ["plain", "team"];
    const refusals: Refusal[] = [];
    for (const mount of isSettings ? ["admin" as const, ...others] : others) {
      const result = await this.sendWithRetries({ ...line, path: mountedAt(mount, path) }, options);
      if (typeof result !== "string") refusals.push(result);
      else {
        if (mount === "team") this.byGrant.add(permission);
        return result;
      }
    }
    const cause = refusals[0] && (await explainForbidden(refusals[0].response, this.sign));
    const refused = isSettings ? { ...line, permission: "administrator" as const } : line;
    throw toApiError(refused, 403, refusals[0]?.said, { throttled: false, cause });
  }

  private async sendWithRetries(line: RequestLine, options: RequestOptions): Promise<string | Refusal> {
    const request = this.buildRequest(line, options);
    const [throttled, failing] = [new RetryDelays(WHEN_THROTTLED), new RetryDelays(WHEN_FAILING)];
    for (;;) {
      const result = await this.attempt(request, line);
      if (typeof result === "string" || "response" in result) return result;
      const { error, retryInMs } = result;

      let delay: number | undefined;
      if (retryInMs !== undefined) delay = throttled.next(retryInMs);
      // A write whose reply was lost may have happened, so only reads are sent again.
      else if (line.method === "GET" && isTransient(error)) delay = failing.next();
      if (delay === undefined) throw error;
      if (throttled.waitedMs >= SILENT_WAIT_MS) {
        this.onThrottled?.();
        this.onThrottled = undefined;
      }
      await sleep(delay);
    }
  }

  private buildRequest({ method, path }: RequestLine, options: RequestOptions): HttpRequest {
    // An endpoint may have a path of its own, such as an API Gateway stage.
    const url = new URL(this.endpoint.pathname.replace(/\/$/, "") + path, this.endpoint);
    for (const [name, value] of Object.entries(options.query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, value);
    }
    // A signature is checked against the query with its spaces as %20.
    url.search = url.search.replaceAll("+", "%20");
    const body = options.body === undefined ? undefined : JSON.stringify(options.body);
    return { method, url, body, headers: { ...(body && { "content-type": "application/json" }), ...options.headers } };
  }

  private async attempt(request: HttpRequest, line: RequestLine): Promise<string | Refusal | FailedAttempt> {
    const headers = { ...request.headers, ...(await this.sign(request)) };
    const sentAt = performance.now();
    let response: HttpReply;
    try {
      response = await exchange({ ...request, headers }, AbortSignal.timeout(TIMEOUT_MS));
    } catch (error) {
      return { error: unreachable(this.endpoint, error) };
    }
    if (response.status < 300) return response.body;

    const said = parseJson(response.body);
    if (isGatewayRefusal(response, said)) return { response, said };
    const throttled = wasThrottled(response, said, performance.now() - sentAt);
    return {
      error: toApiError(line, response.status, said, { throttled }),
      retryInMs: throttled ? retryAfterMs(response.headers["retry-after"], Date.now()) : undefined,
    };
  }
}

/** The gateway has kept the request from the service. */
interface Refusal {
  response: HttpReply;
  said: unknown;
}

interface FailedAttempt {
  error: Error;
  /** Set only if the request was throttled. The service has then not acted on it, so even a write can be sent again. */
  retryInMs?: number | undefined;
}

function unreachable(endpoint: URL, error: unknown): ClientError {
  const code = valueAt(error, ["code"]);
  const reason = code === "ABORT_ERR" ? "no answer in time" : code;
  return new ClientError(
    "ServiceUnreachable",
    `The service at ${endpoint.origin} has stopped or cannot be reached${reason ? ` (${reason})` : ""}.`,
    'Nothing that it accepted is lost: run "slipway reconcile" to finish it. If you chose an endpoint or a context, check that first.',
  );
}
