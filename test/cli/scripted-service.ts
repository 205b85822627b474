import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "vitest";
import type { Operation, ServiceInfo } from "../../schemas/api/bodies.ts";
import type { Action } from "../../schemas/api/plan.ts";
import { doks } from "./fixtures.ts";

export interface Received {
  /** `PUT /v1/...`, with its query. */
  line: string;
  headers: IncomingHttpHeaders;
  body: string;
  isWaiting: boolean;
}

/** A status to refuse with, or a body to send, or one of two ways not to answer. */
type Reply = number | object | "hang up" | "keep waiting";

export interface ScriptedService {
  url: string;
  env: Record<string, string>;
  received: Received[];
  /** Gives the replies to requests that match, in turn. The last one is repeated. */
  on(request: RegExp, ...replies: Reply[]): void;
}

/** A service that answers as it is told, for what the real one does only in a race or when it is in trouble. */
export async function scriptedService(test: TestContext, mode: ServiceInfo["mode"] = "aws"): Promise<ScriptedService> {
  const script: [RegExp, Reply[]][] = [
    [/^GET \/v1\/service$/, [{ id: "scripted", mode }]],
    [/^\w+ \/v1\/team\//, [403]],
  ];
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const line = `${request.method} ${request.url}`;
    const body = await text(request);
    const replies = script.findLast(([pattern]) => pattern.test(line))?.[1] ?? [404];
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    received.push({ line, headers: request.headers, body, isWaiting: reply === "keep waiting" });
    if (reply === "keep waiting") return;
    if (reply === "hang up") response.destroy();
    else if (typeof reply === "number") response.writeHead(reply).end();
    else response.end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.onTestFinished(() => void server.close());

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = { SLIPWAY_ENDPOINT: url, SLIPWAY_TOKEN: "token" };
  return { url, env, received, on: (request, ...replies) => void script.push([request, replies]) };
}

export function anOperation(fields: Partial<Operation> & { generation?: number; actions?: Action[] } = {}): Operation {
  const { generation = 1, actions = [], ...rest } = fields;
  return {
    id: "op",
    type: "apply",
    preview: false,
    resource: { kind: "DigitalOceanCluster", name: "a", uid: "uid", generation },
    state: "Succeeded",
    message: "Up to date",
    requestedBy: "test",
    createdAt: "2026-01-01T00:00:00Z",
    plan: { stages: [{ actions }], warnings: [] },
    steps: [],
    ...rest,
  };
}

export function aResource(status: object = {}): object {
  return {
    ...JSON.parse(doks("a")),
    metadata: { name: "a", labels: {}, uid: "uid", generation: 1, createdAt: "2026-01-01T00:00:00Z" },
    policy: { drift: "repair", protect: false },
    status: { phase: "Applying", generation: 1, message: "", outputs: {}, ...status },
  };
}
