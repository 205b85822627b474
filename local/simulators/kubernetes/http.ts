import type { IncomingMessage, ServerResponse } from "node:http";
import type { TLSSocket } from "node:tls";
import { parse } from "yaml";
import { parseJson } from "../../../schemas/values/json.ts";
import type { SimulatedReply } from "../reply.ts";
import type { ClusterRequest } from "./api/call.ts";

/** `target` is the path and the query. The listener has to ask for client certificates, if they are to count. */
export function requestOf(incoming: IncomingMessage, body: Buffer, target = incoming.url ?? "/"): ClusterRequest {
  const { pathname, searchParams } = new URL(target, "https://127.0.0.1");
  const socket = incoming.socket as TLSSocket;
  const subject = socket.authorized ? socket.getPeerCertificate().subject : undefined;
  return {
    method: incoming.method ?? "GET",
    path: pathname.replace(/(?<=.)\/$/, ""),
    query: Object.fromEntries(searchParams),
    headers: incoming.headers,
    body: decode(body.toString(), incoming.headers["content-type"]),
    certified: subject && { name: `${subject.CN}`, groups: [subject.O ?? []].flat() },
  };
}

function decode(text: string, mediaType = ""): unknown {
  return parseJson(text) ?? (mediaType.includes("yaml") ? parse(text, { logLevel: "silent" }) : undefined);
}

export function sendReply(response: ServerResponse, { status, body, headers }: SimulatedReply): void {
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

/** Whether it would change something or mint a token. */
export function isWrite({ method, query }: Pick<ClusterRequest, "method" | "query">): boolean {
  return method !== "GET" && !query.dryRun;
}
