import type { ReceiverView, TestResult } from "../../../schemas/api/notify-routes.ts";
import { MAIN_WORKER } from "../../../schemas/workers.ts";
import { iso, SECOND } from "../clock.ts";
import { SlipwayError, toFailure } from "../errors.ts";
import type { Ports } from "../ports.ts";
import { missingSecret, vaultName } from "../secrets.ts";
import { withResult } from "./deliver.ts";
import { isNotice, testMessage } from "./messages.ts";
import { send } from "./receivers/send.ts";
import { publicSignature } from "./receivers/webhook.ts";
import { newRecord, type Receiver, receiversIn } from "./records.ts";
import { readReceivers, readRoutes } from "./routes.ts";
import { wakeNotifier } from "./wake.ts";

/** API Gateway gives up after 29 seconds, and says nothing of why. */
const PATIENCE = 26 * SECOND;

export interface TestQuestion {
  topic: "notifyTest";
  input: { caller: string };
}

export async function listReceivers(ports: Ports): Promise<ReceiverView[]> {
  const views = (await readReceivers(ports)).map(async ({ receiver, routes, record }) => ({
    to: receiver.to,
    routes: routes.map(({ index }) => index),
    failure: (await firstMissingSecret(ports, receiver)) ?? record.backoff?.failure,
    openIncidents: record.incidents.filter(({ event }) => !isNotice(event)).length,
    waitingMessages: record.outbox.length,
    deliveredAt: iso(record.deliveredAt),
    failingSince: iso(record.backoff?.since),
    signature: await publicSignature(ports.vault, receiver),
  }));
  return Promise.all(views);
}

async function firstMissingSecret({ vault }: Ports, receiver: Receiver): Promise<TestResult["failure"]> {
  for (const name of [receiver.url, receiver.routingKey, receiver.signingKey]) {
    if (name && !(await vault.has(vaultName.secret(name)))) return toFailure(missingSecret(name));
  }
  return undefined;
}

/** The API cannot read the receivers' secrets, so a worker sends the test. */
export async function requestTest(ports: Ports, caller: string): Promise<TestResult[]> {
  const signal = AbortSignal.timeout(PATIENCE);
  const answer = await ports.askWorker(MAIN_WORKER, { topic: "notifyTest", input: { caller } }, signal);
  if ("output" in answer) return answer.output as TestResult[];
  throw new SlipwayError(answer.failure.code, answer.failure.message, answer.failure);
}

/** A result counts as any attempt's does: a failure shows in `doctor`, and a success lets waiting messages go. */
export async function testReceivers(ports: Ports, { caller }: TestQuestion["input"]): Promise<TestResult[]> {
  const { store, clock } = ports;
  const tests = (await readRoutes(ports)).map(async ({ receiver, routes }) => {
    const message = testMessage(caller, clock.now());
    const fault = await send(ports, receiver, message);
    const record = await receiversIn(store).update(receiver.id, (stored = newRecord(receiver)) =>
      withResult(stored, message, fault, clock.now()),
    );
    if (!fault && record?.outbox.length) await wakeNotifier(ports);
    return { to: receiver.to, routes: routes.map(({ index }) => index), failure: fault?.failure };
  });
  return Promise.all(tests);
}
