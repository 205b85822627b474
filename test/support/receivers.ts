import { createServer, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { closeNow, listenOnLoopback } from "../../local/listen.ts";
import type { Api } from "./api.ts";

/** In every receiver's URL, so that a test can look for leaks. */
export const URL_TOKEN = "T0PSECRETPATH";

export interface Received {
  headers: IncomingHttpHeaders;
  text: string;
  body: ReturnType<typeof JSON.parse>;
}

export type TestReceiver = Awaited<ReturnType<typeof startReceiver>>;

/** Takes any message on loopback, until the test ends. `answer` may refuse one with a status, or keep it waiting. */
export async function startReceiver() {
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const received = { headers: request.headers, text: raw, body: JSON.parse(raw) };
    receiver.attempts.push(received);
    const status = await receiver.answer(received);
    if (status < 300) receiver.taken.push(received);
    response.writeHead(status, { Location: `${receiver.url}/moved` }).end(receiver.url);
  });
  const receiver = {
    url: `${await listenOnLoopback(server)}/${URL_TOKEN}`,
    attempts: [] as Received[],
    taken: [] as Received[],
    answer: (_received: Received): number | Promise<number> => 202,
    /** A webhook's titles since the last call. */
    news: (): string[] => receiver.taken.splice(0).map(({ body }) => body.data.title),
  };
  onTestFinished(() => closeNow(server));
  return receiver;
}

export async function storeSecret(api: Api, secretRef: string, value: string) {
  await api.ok("PUT", `/v1/secrets/${secretRef}`, { value });
  return { secretRef };
}
