import { createServer, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { statusOf } from "../../../lambdas/api/problems.ts";
import { askOnLambda } from "../../../lambdas/aws/ask.ts";
import { ask } from "../../../lambdas/engine/access/questions.ts";
import type { Ports } from "../../../lambdas/engine/ports.ts";
import { closeNow, listenOnLoopback } from "../../../local/listen.ts";

const QUESTION = { topic: "address", input: { kind: "K0sCluster", name: "edge" } } as const;

/** Asks the SSH worker, on a stand-in for Lambda. */
async function asking(respond: (response: ServerResponse) => void, signal = new AbortController().signal) {
  const calls: unknown[] = [];
  const server = createServer(async (request, response) => {
    calls.push([request.url, JSON.parse(await text(request))]);
    respond(response);
  });
  const endpoint = await listenOnLoopback(server);
  onTestFinished(() => closeNow(server));
  const config = { endpoint, region: "us-east-1", credentials: { accessKeyId: "dummy", secretAccessKey: "dummy" } };
  const ports = { askWorker: askOnLambda(config, (worker) => `the-${worker}`) } as Ports;
  return { calls, outcome: await ask(ports, "ssh", QUESTION, signal).catch((error) => error) };
}

it("passes a question to the worker's function, and its answer back", async () => {
  expect(await asking((response) => response.end('{"output":{"server":"here"}}'))).toEqual({
    calls: [["/2015-03-31/functions/the-ssh/invocations", { step: "answer", input: QUESTION }]],
    outcome: { server: "here" },
  });
});

it("has the client ask again when Lambda is full, and does not wait for room itself", async () => {
  const { calls, outcome } = await asking((response) =>
    response.writeHead(429, { "x-amzn-errortype": "TooManyRequestsException" }).end("{}"),
  );
  expect([outcome.name, statusOf(outcome), calls.length]).toEqual(["WorkerBusy", 503, 2]);
});

it("does not take a crash for an answer, or quote it", async () => {
  const { outcome } = await asking((response) =>
    response.writeHead(200, { "x-amz-function-error": "Unhandled" }).end('{"output":"a secret"}'),
  );
  expect(outcome).toEqual(new Error("The ssh worker crashed, and its log says why."));
});

it("stops waiting for a worker when the request's time is up", async () => {
  const time = new AbortController();
  expect((await asking(() => time.abort(), time.signal)).outcome).toMatchObject({ name: "NoAnswer" });
});
