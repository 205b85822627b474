import type { IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import type { Method } from "../schemas/api/route.ts";

export interface HttpRequest {
  method: Method;
  url: URL;
  headers: Record<string, string>;
  body: string | undefined;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

const CONNECT_TIMEOUT_MS = 10_000;

/** Follows no redirect. `fetch` would do, but starting it takes a third of a short command's time. */
export async function exchange({ method, url, headers, body }: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
  return await new Promise((resolve, reject) => {
    // Some firewalls refuse a request that names no agent.
    const all = { "user-agent": "slipway", ...headers, ...length };
    const sent = request(url, { method, headers: all, signal, timeout: CONNECT_TIMEOUT_MS }, (reply) => {
      text(reply).then((body) => resolve({ status: reply.statusCode ?? 0, headers: reply.headers, body }), reject);
    });
    sent.on("timeout", () => {
      if (sent.socket?.connecting) sent.destroy(Object.assign(new Error("No connection."), { code: "ETIMEDOUT" }));
    });
    sent.on("error", reject).end(body);
  });
}
