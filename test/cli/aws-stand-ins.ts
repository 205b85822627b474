import { createHash, createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import type { TestContext } from "vitest";

export const REGION = "eu-west-1";
export const SESSION = {
  AWS_ACCESS_KEY_ID: "ASIATEST",
  AWS_SECRET_ACCESS_KEY: "not/a+secret",
  AWS_SESSION_TOKEN: "session/token==",
};

export interface Gateway {
  url: string;
  env: Record<string, string>;
  /** The requests whose signatures were good, as `PUT /v1/...`. */
  verified: string[];
  /** The most polls of operations that were under way at once. */
  polls: { most: number };
}

interface Rules {
  deny?: RegExp;
  /** Statuses for the first requests. */
  throttle?: number[];
  retryAfter?: string;
  /** How far its clock is from this machine's. */
  skewMinutes?: number;
  /** Answers to give in the service's place, by path. */
  replies?: Record<string, { status: number; body: object }>;
}

/** What an HTTP API does in front of a service: checks signatures, denies routes and throttles. It never says why. */
export async function gatewayTo(
  test: TestContext,
  service: { url: string; token: string },
  { deny, throttle = [], retryAfter = "0", skewMinutes = 0, replies = {} }: Rules = {},
): Promise<Gateway> {
  const verified: string[] = [];
  const polls = { now: 0, most: 0 };
  const url = await listen(test, async (request, response) => {
    const { method, url: path = "" } = request;
    const body = await text(request);
    const refuse = (status: number, message: string) =>
      void response.writeHead(status, { "retry-after": retryAfter }).end(JSON.stringify({ message }));

    response.setHeader("apigw-requestid", "Ab12=");
    response.setHeader("date", new Date(Date.now() + skewMinutes * 60_000).toUTCString());
    if (skewMinutes || signatureFault(request, body, "execute-api")) return refuse(403, "Forbidden");
    verified.push(`${method} ${path}`);
    const throttled = throttle.shift();
    if (throttled) return refuse(throttled, STATUS_CODES[throttled]!);
    if (deny?.test(`${method} ${path}`)) return refuse(403, "Forbidden");
    const canned = replies[path];
    if (canned) return void response.writeHead(canned.status).end(JSON.stringify(canned.body));

    if (path.startsWith("/v1/operations/")) {
      polls.most = Math.max(polls.most, ++polls.now);
      // As long as a function takes, so that polls can pile up.
      await setTimeout(50);
      polls.now--;
    }
    const passed = Object.entries(request.headers).filter(([name]) => /^(if-|content-type)/.test(name));
    const headers = { ...Object.fromEntries(passed), authorization: `Bearer ${service.token}` };
    const reply = await fetch(service.url + path, { method, headers, body: body || undefined });
    const content = await reply.text();
    const isAboutItself = /^\/v1(\/team)?\/service$/.test(path);
    response.writeHead(reply.status).end(isAboutItself ? content.replace('"embedded"', '"aws"') : content);
  });
  const AWS_ENDPOINT_URL = await cloudFormationWith(test, {});
  return { url, verified, polls, env: { ...SESSION, AWS_REGION: REGION, AWS_ENDPOINT_URL, SLIPWAY_ENDPOINT: url } };
}

type Output = { OutputKey: string; OutputValue: string; Description?: string };

/** Answers DescribeStacks, and gives its own URL. */
export function cloudFormationWith(test: TestContext, stacks: Record<string, Output[]>): Promise<string> {
  const tag = (name: string, content: string) => `<${name}>${content}</${name}>`;
  const member = (output: Output) =>
    tag(
      "member",
      Object.entries(output)
        .map(([name, value]) => tag(name, value))
        .join(""),
    );

  return listen(test, async (request, response) => {
    const body = await text(request);
    const refuse = (status: number, code: string, message: string) =>
      void response
        .writeHead(status)
        .end(tag("ErrorResponse", tag("Error", tag("Code", code) + tag("Message", message))));
    const fault = signatureFault(request, body, "cloudformation");
    if (fault) return refuse(403, fault.includes("expired") ? "ExpiredToken" : "SignatureDoesNotMatch", fault);
    const outputs = stacks[new URLSearchParams(body).get("StackName") ?? ""];
    if (!outputs) return refuse(400, "ValidationError", "Stack does not exist");
    const stack = tag("member", tag("Outputs", outputs.map(member).join("")));
    response.end(tag("DescribeStacksResponse", tag("DescribeStacksResult", tag("Stacks", stack))));
  });
}

/** Signature Version 4 from node:crypto alone, so that it shares no mistake with the signer. */
function signatureFault({ method, url = "", headers }: IncomingMessage, body: string, service: string) {
  const parts = /^AWS4-HMAC-SHA256 Credential=(\w+)\/\S+, ?SignedHeaders=(\S+), ?Signature=(\w+)$/.exec(
    headers.authorization ?? "",
  );
  if (!parts) return "Missing Authentication Token";
  const [, keyId, signedHeaders = "", signature] = parts;
  const token = headers["x-amz-security-token"];
  if (token === "expired") return "The security token included in the request is expired";
  if (keyId !== SESSION.AWS_ACCESS_KEY_ID || token !== SESSION.AWS_SESSION_TOKEN) {
    return "The security token included in the request is invalid.";
  }

  const hash = (data: string) => createHash("sha256").update(data).digest("hex");
  const encode = (part: string) =>
    encodeURIComponent(part).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const [path = "", query = ""] = url.split("?");
  const pairs = query.split("&").map((pair) => pair.split("=").map(decodeURIComponent).map(encode).join("="));
  const names = signedHeaders.split(";");
  const canonical = [
    method,
    path.split("/").map(encode).join("/"),
    pairs.sort().join("&"),
    names.map((name) => `${name}:${String(headers[name]).trim()}\n`).join(""),
    signedHeaders,
    hash(body),
  ].join("\n");

  const date = String(headers["x-amz-date"]);
  const scope = [date.slice(0, 8), REGION, service, "aws4_request"];
  const toSign = ["AWS4-HMAC-SHA256", date, scope.join("/"), hash(canonical)].join("\n");
  const expected = [...scope, toSign].reduce<Buffer>(
    (key, data) => createHmac("sha256", key).update(data).digest(),
    Buffer.from(`AWS4${SESSION.AWS_SECRET_ACCESS_KEY}`),
  );
  const isGood = names.includes("host") && expected.toString("hex") === signature;
  return isGood ? undefined : "The request signature we calculated does not match the signature you provided.";
}

async function listen(test: TestContext, listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
