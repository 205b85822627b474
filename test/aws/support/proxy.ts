import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { closeNow, listenOnLoopback } from "../../../local/listen.ts";

export interface AwsCall {
  /** Who signed the request, or the presigned URL. */
  accessKey: string;
  region: string;
  service: string;
  /** The API's name for it, or for S3 the HTTP method. */
  operation: string;
  path: string;
  /** The names of its parameters. */
  query: string[];
  body: string;
  status: number;
}

export type AwsProxy = Awaited<ReturnType<typeof startProxy>>;

/** Stands between SDK clients and moto, to record every call and to lose replies. */
export async function startProxy(motoUrl: string) {
  const calls: AwsCall[] = [];
  const losses = new Map<string, () => unknown>();
  const refusals = new Map<string, string>();
  let rewrite = (_call: AwsCall, content: Buffer) => content;

  const server = createServer(async (incoming, outgoing) => {
    try {
      const body = await buffer(incoming);
      const refusal = refusals.get(identify(incoming).operation);
      if (refusal) {
        refusals.delete(identify(incoming).operation);
        return void outgoing.writeHead(400).end(JSON.stringify({ __type: refusal }));
      }
      const { expect: _answered, ...headers } = incoming.headers;
      const forwarded = request(motoUrl + incoming.url, { method: incoming.method, headers, agent: false }).end(body);
      const [reply] = (await once(forwarded, "response")) as [IncomingMessage];
      const original = await buffer(reply);
      const call = { ...identify(incoming), body: body.toString(), status: reply.statusCode! };
      calls.push(call);
      const content = rewrite(call, original);
      if (content !== original) reply.headers["content-length"] = String(content.length);

      const meanwhile = losses.get(call.operation);
      if (meanwhile === undefined) return void outgoing.writeHead(call.status, reply.headers).end(content);
      losses.delete(call.operation);
      await meanwhile();
      outgoing.destroy();
    } catch {
      outgoing.destroy();
    }
  });

  return {
    url: await listenOnLoopback(server),
    calls,
    /** The next such call takes effect, `meanwhile` runs, and then the connection breaks. */
    loseNextReply: (operation: string, meanwhile: () => unknown = () => {}) => void losses.set(operation, meanwhile),
    /** The next such call gets this error, and has no effect. */
    refuseNext: (operation: string, error: string) => void refusals.set(operation, error),
    /** For a state that moto never reaches. */
    rewriteReplies(change: typeof rewrite) {
      rewrite = change;
    },
    stop: () => closeNow(server),
  };
}

function identify({ url, method, headers }: IncomingMessage) {
  const { pathname, searchParams } = new URL(url!, "http://127.0.0.1");
  const scope = searchParams.get("X-Amz-Credential") ?? /Credential=([^,]+)/.exec(headers.authorization ?? "")?.[1];
  const [accessKey = "", , region = "", service = ""] = scope?.split("/") ?? [];
  const operation = headers["x-amz-target"]?.toString().split(".").at(-1) ?? method!;
  return { accessKey, region, service, operation, path: decodeURIComponent(pathname), query: [...searchParams.keys()] };
}
