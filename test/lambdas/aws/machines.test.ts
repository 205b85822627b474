import { createServer, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { answerBatch, callOnLambda } from "../../../lambdas/aws/machines.ts";
import { TransientError } from "../../../lambdas/engine/errors.ts";
import { UnansweredError } from "../../../lambdas/vendors/http.ts";
import { type Call, driverOver } from "../../../lambdas/vendors/machines/calls.ts";
import { closeNow, listenOnLoopback } from "../../../local/listen.ts";

const SCOPE = { mark: { serviceId: "a", resourceId: "b" }, location: "fsn1", prefix: "edge-b" };

type Fault = (response: ServerResponse) => unknown;
const throttle: Fault = (response) =>
  response.writeHead(429, { "x-amzn-errortype": "TooManyRequestsException" }).end("{}");

/** A driver whose calls go to a stand-in for Lambda. The faults take the first invocations' places. */
async function overLambda(...faults: Fault[]) {
  const seen = { batches: [] as number[], mostAtOnce: 0, logs: [] as unknown[] };
  const log = { info: () => {}, error: (...line: unknown[]) => void seen.logs.push(line) };
  const answer = async ({ args: [, id] }: Call) =>
    id === "crash" ? Promise.reject(new Error("a bug")) : { result: { id } };
  let running = 0;
  const server = createServer(async (request, response) => {
    seen.mostAtOnce = Math.max(seen.mostAtOnce, ++running);
    const event = (await json(request)) as { calls: Call[] };
    seen.batches.push(event.calls.length);
    const replies = JSON.stringify(await answerBatch(answer, log, event));
    running--;
    (faults.shift() ?? (() => response.end(replies)))(response);
  });
  const endpoint = await listenOnLoopback(server);
  onTestFinished(() => closeNow(server));
  const config = { endpoint, region: "us-east-1", credentials: { accessKeyId: "dummy", secretAccessKey: "dummy" } };
  const send = callOnLambda(config, () => "the-function", { now: Date.now, sleep: async () => {} });
  const driver = driverOver(send, { provider: "hetzner", name: "default" }, SCOPE);
  return { seen, get: (id: string) => driver.get("machine", id).catch((error) => error) };
}

it("sends a step's calls in batches, one at a time, and gives each its own answer", async () => {
  const { seen, get } = await overLambda();
  const ids = Array.from({ length: 33 }, (_, index) => String(index));
  expect(await Promise.all(ids.map(get))).toEqual(ids.map((id) => ({ id })));
  expect(seen).toMatchObject({ batches: [10, 10, 10, 3], mostAtOnce: 1 });
});

it("waits for room in Lambda, and knows that nothing has run if there is none", async () => {
  const { get } = await overLambda(...Array(7).fill(throttle));
  const error = await get("1");
  expect([error.name, error instanceof TransientError, error instanceof UnansweredError]).toEqual([
    "WorkerBusy",
    true,
    false,
  ]);
  expect(await get("1")).toEqual({ id: "1" });
});

it.each<[string, Fault]>([
  ["a cut connection", (response) => response.destroy()],
  ["Lambda's own error", (response) => response.writeHead(500, { "x-amzn-errortype": "ServiceException" }).end("{}")],
  ["a timeout", (response) => response.writeHead(200, { "x-amz-function-error": "Unhandled" }).end("[{}]")],
  ["an empty reply", (response) => response.end("null")],
])("takes %s for a lost reply, and does not invoke again", async (_title, fault) => {
  const { seen, get } = await overLambda(fault);
  expect(await get("1")).toBeInstanceOf(UnansweredError);
  expect(seen.batches).toEqual([1]);
  expect(await get("2")).toEqual({ id: "2" });
});

it("keeps the answers of a batch in which one call crashes", async () => {
  const { seen, get } = await overLambda();
  expect(await Promise.all(["1", "crash"].map(get))).toEqual([{ id: "1" }, expect.any(UnansweredError)]);
  expect(seen).toMatchObject({ batches: [2], logs: [[expect.any(String), { error: "a bug" }]] });
});
