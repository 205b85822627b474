/** 100 new clusters under one token's rate limit. See docs/operations/change-speed.md. */
import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import { systemClock } from "../../../lambdas/engine/clock.ts";
import { LocalWorkflows } from "../../../local/embedded/adapters/workflows.ts";
import { SIMULATOR_TOKEN, startDigitalOceanSimulator } from "../../../local/simulators/digitalocean/index.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { createWorld } from "../../support/world.ts";
import { startFunctions } from "./functions.ts";
import { READY_AT_ONCE, readyTimes, startServed } from "./served.ts";
import { verdict } from "./verdict.ts";

const CLUSTERS = 100;
const REQUESTS_EACH = 8;
const LAMBDA_QUOTA = 10;
const documents = Array.from({ length: CLUSTERS }, (_, index) => aDoksCluster({}, { name: `team-${index}` }));

/** The baseline mostly sleeps, so it runs alongside, on a simulator of its own. */
async function secondsOfBareRequests() {
  const { url, stop } = await startDigitalOceanSimulator();
  const started = Date.now();
  for (let admitted = 0; admitted < CLUSTERS * REQUESTS_EACH; ) {
    const reply = await fetch(`${url}/v2/account`, { headers: { Authorization: `Bearer ${SIMULATOR_TOKEN}` } });
    await reply.text();
    if (reply.ok) admitted++;
    else await setTimeout(Number(reply.headers.get("retry-after")) * 1000);
  }
  return stop().then(() => (Date.now() - started) / 1000);
}

async function report(seconds: number[], requests: { status: unknown }[], baseline: Promise<number>) {
  const sorted = seconds.toSorted((a, b) => a - b);
  const marks = [1, 25, 50, 75, 100].map((count) => `${count}: ${sorted[count - 1]!.toFixed(0)}`);
  console.info(`Seconds until so many were Ready: ${marks.join(", ")}`);
  const refused = requests.filter(({ status }) => status === 429).length;
  console.info(`Requests that the rate limit refused: ${refused}`);
  verdict("Other requests for each, with its polls", (requests.length - refused) / CLUSTERS, REQUESTS_EACH);
  const bare = await baseline;
  console.info(`Seconds of ${CLUSTERS * REQUESTS_EACH} bare requests: ${bare.toFixed(0)}`);
  verdict("Times as long as those", sorted.at(-1)! / bare, 1.5);
}

export async function measureCrowd() {
  const { api, apply, digitalOcean, cpuSeconds, stop } = await startServed();
  const baseline = secondsOfBareRequests();
  const [started, cpuBefore] = [Date.now(), cpuSeconds()];
  await apply(documents);
  verdict("Seconds of the service's CPU for each", (cpuSeconds() - cpuBefore) / CLUSTERS, 0.3);
  const times = await readyTimes(api, CLUSTERS);
  const [requests, cpuAfter] = [[...digitalOcean.requests], cpuSeconds()];
  await apply([aDoksCluster({}, { name: "alone" })]);
  console.info(`Seconds of the service's CPU for one more, alone: ${(cpuSeconds() - cpuAfter).toFixed(2)}`);
  await stop();
  await report(
    times.map((time) => (time - started) / 1000),
    requests,
    baseline,
  );
}

/** Steps run in processes that share only the stores, and take turns as they do in a new account. */
export async function measureCrowdOnFunctions() {
  const world = await createWorld({ clock: systemClock as never, digitalOcean: READY_AT_ONCE });
  const { api, storage, digitalOcean, runtime, env } = world;
  await api.ok("PUT", "/v1/credentials/digitalocean/default", { value: SIMULATOR_TOKEN });
  const limit = pLimit(LAMBDA_QUOTA);
  const step = async (event) => (await limit(() => functions.invoke("cloud", { event, now: Date.now() }))).result;
  const workflows = new LocalWorkflows(step, undefined, console.error);
  runtime.workflows.startReconcile = (input) => workflows.startReconcile(input);
  const ports = {
    ...storage,
    uploads: {},
    events: { publish: () => undefined },
    clock: { sleep: (milliseconds: number) => setTimeout(milliseconds).then(Date.now) },
    workflows: { startReconcile: runtime.workflows.startReconcile },
  };
  const functions = startFunctions(ports, env, async ({ port, method, args }) => ports[port][method](...args));

  const baseline = secondsOfBareRequests();
  const started = Date.now();
  await Promise.all(documents.map((document) => api.submit(document)));
  await workflows.idle();
  const times = await readyTimes(api, CLUSTERS);
  await Promise.all([functions.stop(), world.stop()]);
  await report(
    times.map((time) => (time - started) / 1000),
    digitalOcean.requests,
    baseline,
  );
}
