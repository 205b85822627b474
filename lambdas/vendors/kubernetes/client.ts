import { X509Certificate } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { Agent, type RequestOptions, request } from "node:https";
import { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { createSecureContext, type SecureContext } from "node:tls";
import * as z from "zod";
import { parseJson } from "../../../schemas/values/json.ts";
import { SECOND } from "../../engine/clock.ts";
import type { KubeconfigParts } from "../../engine/toolkit/kubeconfig.ts";
import { ApiRefusal, errorFor, unreachable, unrecognized } from "./errors.ts";

// Bodies are sent as they are given. The official client maps them to its own models, which drops fields.

export type ApiAccess = Omit<KubeconfigParts, "names">;

/** A way to an API server that the service cannot dial itself. */
export interface Tunnel {
  open(): Promise<Duplex>;
  close(): void;
}

export interface Call {
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  /** The body's media type, if it is not JSON. */
  type?: string;
  accept?: string;
  seconds?: number;
}

/** A write may have to pass admission webhooks, each of which has up to 30 seconds. */
const SECONDS = { read: 10, write: 60 };
const PAGE_SIZE = 500;
/** A small control plane is not flooded at this. A tunnel may take up one of sshd's few sessions for each. */
const MOST_CONNECTIONS = { direct: 6, tunnelled: 4 };

const pageSchema = z.object({
  items: z.array(z.unknown()).nullable(),
  metadata: z.object({ continue: z.string().optional() }),
});

/** One cluster's API. The server's certificate is always checked against the cluster's own authority. */
export class Kubernetes {
  readonly #agent: Agent;
  #secureContext: SecureContext | undefined;

  constructor(
    readonly access: ApiAccess,
    private readonly tunnel?: Tunnel,
  ) {
    const maxSockets = tunnel ? MOST_CONNECTIONS.tunnelled : MOST_CONNECTIONS.direct;
    const options = { keepAlive: true, maxSockets, rejectUnauthorized: true };
    this.#agent = tunnel ? new TunnelAgent(options, tunnel) : new Agent(options);
  }

  /** Undefined if there is no such object. */
  get<T>(path: string, schema: z.ZodType<T>, call?: Call): Promise<T | undefined> {
    return this.send("GET", path, schema, call).catch(unlessNotFound);
  }

  /** Holds one page in memory at a time. */
  async *list<T>(path: string, item: z.ZodType<T>, call: Call = {}): AsyncGenerator<T> {
    let next: string | undefined;
    do {
      const query = { ...call.query, limit: PAGE_SIZE, continue: next };
      const page = await this.send("GET", path, pageSchema, { ...call, query });
      for (const each of page.items ?? []) yield recognized(path, item, each);
      next = page.metadata.continue;
    } while (next);
  }

  /** Server-side apply. It takes over the fields that it sets, and removes those that `manager` no longer does. */
  apply<T>(
    path: string,
    object: unknown,
    schema: z.ZodType<T>,
    { manager = "slipway", dryRun = false } = {},
  ): Promise<T> {
    const query = { fieldManager: manager, force: true, dryRun: dryRun ? "All" : undefined };
    return this.send("PATCH", path, schema, { query, body: object, type: "application/apply-patch+yaml" });
  }

  /** A JSON merge patch, in which null removes a field. */
  async patch(path: string, patch: unknown): Promise<void> {
    await this.send("PATCH", path, z.unknown(), { body: patch, type: "application/merge-patch+json" });
  }

  /** With a `uid`, it is refused if the name has passed to another object. One that is gone already is no error. */
  async delete(path: string, uid?: string): Promise<void> {
    const body = { propagationPolicy: "Background", ...(uid && { preconditions: { uid } }) };
    await this.send("DELETE", path, z.unknown(), { body }).catch(unlessNotFound);
  }

  async send<T>(method: string, path: string, schema: z.ZodType<T>, call: Call = {}): Promise<T> {
    return recognized(path, schema, parseJson(await this.stream(method, path, call, text)));
  }

  /** For a reply that is not JSON. The time limit covers `read`. */
  async stream<T>(method: string, path: string, call: Call, read: (body: IncomingMessage) => Promise<T>): Promise<T> {
    const { server, user } = this.access;
    const { query = {}, body, type = "application/json", accept = "application/json" } = call;
    const { seconds = method === "GET" ? SECONDS.read : SECONDS.write } = call;
    const url = new URL(server.replace(/\/$/, "") + path);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    const payload = body === undefined ? undefined : JSON.stringify(body);
    const headers = {
      accept,
      "user-agent": "slipway",
      ...("token" in user && { authorization: `Bearer ${user.token}` }),
      ...(payload && { "content-type": type, "content-length": Buffer.byteLength(payload) }),
    };
    const signal = AbortSignal.timeout(seconds * SECOND);
    try {
      this.#secureContext ??= secureContextOf(this.access);
      const options = { method, headers, agent: this.#agent, secureContext: this.#secureContext, signal };
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request(url, options, resolve).on("error", reject).end(payload);
        // A request that is still waiting for a socket does not report that it was aborted.
        signal.addEventListener("abort", reject);
      });
      const { statusCode = 0 } = response;
      if (statusCode >= 300) throw errorFor(statusCode, await text(response), response.headers["retry-after"]);
      return await read(response);
    } catch (error) {
      throw unreachable(server, signal.aborted ? `no answer in ${seconds} seconds` : error);
    }
  }

  close(): void {
    this.#agent.destroy();
    this.tunnel?.close();
  }
}

function secureContextOf({ certificateAuthority, user }: ApiAccess): SecureContext {
  const pem = (base64: string): Buffer => Buffer.from(base64, "base64");
  // Throws if it is no certificate. No server could be verified then, so none is dialled.
  new X509Certificate(pem(certificateAuthority));
  return createSecureContext({
    ca: pem(certificateAuthority),
    ...(!("token" in user) && { cert: pem(user["client-certificate-data"]), key: pem(user["client-key-data"]) }),
  });
}

function recognized<T>(path: string, schema: z.ZodType<T>, reply: unknown): T {
  const parsed = schema.safeParse(reply);
  if (parsed.success) return parsed.data;
  throw unrecognized(path);
}

export function unlessNotFound(error: unknown): undefined {
  if (error instanceof ApiRefusal && error.status === 404) return undefined;
  throw error;
}

class TunnelAgent extends Agent {
  constructor(
    options: ConstructorParameters<typeof Agent>[0],
    private readonly tunnel: Tunnel,
  ) {
    super(options);
  }

  /** The agent counts a socket towards its limit only once it has it, so this one exists before its tunnel is open. */
  override createConnection(options: RequestOptions): Duplex {
    const opening = this.tunnel.open();
    const withTunnel = (use: (tunnel: Duplex) => unknown): void => void opening.then(use, () => undefined);
    const socket = new Duplex({
      read: () => withTunnel((tunnel) => tunnel.resume()),
      write: (chunk, _encoding, done) => withTunnel((tunnel) => tunnel.write(chunk, () => done())),
      destroy(error, done) {
        withTunnel((tunnel) => tunnel.removeAllListeners("data").resume().destroy());
        done(error);
      },
    });
    const fail = (error: Error): void => void socket.destroy(error);
    opening.then((tunnel) => {
      const end = (): boolean => socket.push(null);
      tunnel.on("data", (chunk) => socket.push(chunk) || tunnel.pause());
      tunnel.on("end", end).on("error", fail).on("close", end);
    }, fail);
    return super.createConnection({ ...options, socket } as RequestOptions) as Duplex;
  }
}
