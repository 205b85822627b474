/** Runs a tick of the schedule on cold workers, with all the work that it starts, and counts what AWS would bill. */
import { setTimeout } from "node:timers/promises";
import { StateMachine } from "aws-local-stepfunctions";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import { folderUploads } from "../../../local/embedded/adapters/uploads.ts";
import { reconcileDefinition } from "../../../state-machines/reconcile.ts";
import { sweepDefinition } from "../../../state-machines/sweep.ts";
// For the polyfill that the interpreter needs.
import "../../../local/embedded/adapters/interpreter.ts";
import type { World } from "../../support/world.ts";
import { startFunctions } from "./functions.ts";

const ARNS = { cloud: "arn:aws:lambda:local:0:function:cloud", ssh: "arn:aws:lambda:local:0:function:ssh" };
/** AWS records three events for a Lambda call, beside the state's entry and exit. */
const EVENTS_PER_CALL = 3;

export const noUsage = () => ({
  transitions: 0,
  invocations: 0,
  stepSeconds: 0,
  cpuSeconds: 0,
  readUnits: 0,
  writeUnits: 0,
  objectReads: 0,
  objectWrites: 0,
  secretCalls: 0,
  events: 0,
  logBytes: 0,
  providerRequests: 0,
  clusterRequests: 0,
});
export type Usage = ReturnType<typeof noUsage>;

/** Lambda gives a whole core at 1,769 MB, and a worker has 512. */
export const secondsOnLambda = ({ stepSeconds, cpuSeconds }: Usage) => stepSeconds + cpuSeconds * (1769 / 512 - 1);

/** How long each sort of call is held back, in milliseconds. */
export type Latency = Record<"table" | "object" | "secret" | "provider" | "cluster" | "host", number>;

const SORTS = { table: "table", blobs: "object", uploads: "object", backups: "object", vault: "secret" };

interface Options {
  latency?: Latency;
  /** No cluster's own API is asked. */
  vendorOnly?: boolean;
}

export async function meteredSweep(world: World, { latency, vendorOnly }: Options = {}) {
  const { digitalOcean, controlPlane, clock, storage } = world;
  const clusterLogs = [digitalOcean.kubernetes.requests, controlPlane.kubernetes.requests];
  for (const log of [digitalOcean.requests, controlPlane.requests, ...clusterLogs]) log.length = 0;
  const usage = noUsage();
  const most = { peakBytes: 0, payloadBytes: 0, historyEvents: 0, stepSeconds: 0, invocationsAtOnce: 0 };
  const executions: Promise<unknown>[] = [];
  let reconciles = 0;

  const ports = {
    ...storage,
    uploads: folderUploads(storage.uploadsFolder, () => ""),
    events: { publish: () => undefined },
    clock: { sleep: (milliseconds: number) => clock.sleep(milliseconds).then(clock.now) },
    workflows: {
      startSweep: (input: object) => void executions.push(execute(sweepDefinition(ARNS), input)),
      startReconcile(input: object) {
        reconciles++;
        executions.push(execute(reconcileDefinition(ARNS), input));
      },
    },
  };
  const restore = latency && slowDown(world, latency);
  const env = { ...world.env, VENDOR_ONLY: vendorOnly ? "1" : "" };
  const functions = startFunctions(ports, env, async ({ port, method, args }) => {
    if (latency && port in SORTS) await setTimeout(latency[SORTS[port]]);
    const result = await ports[port][method](...args);
    count(usage, port, method, method === "put" ? args[0] : result);
    return result;
  });
  let running = 0;

  async function execute(definition, input: object) {
    let events = 0;
    const step = (name: string) => async (event) => {
      most.invocationsAtOnce = Math.max(most.invocationsAtOnce, ++running);
      const { result, seconds, cpuSeconds, peakBytes } = await functions.invoke(name, { event, now: clock.now() });
      running--;
      usage.invocations++;
      usage.stepSeconds += seconds;
      usage.cpuSeconds += cpuSeconds;
      events += EVENTS_PER_CALL;
      most.peakBytes = Math.max(most.peakBytes, peakBytes);
      most.payloadBytes = Math.max(most.payloadBytes, JSON.stringify(result).length);
      most.stepSeconds = Math.max(most.stepSeconds, seconds);
      // Beside calls that take real time, a skipped wait would be repeated far more often than on AWS.
      await (latency ? setTimeout : clock.sleep)((result?.waitSeconds ?? 0) * 1000);
      return JSON.parse(JSON.stringify(result));
    };
    const handlers = new Proxy({}, { get: (_, state: string) => step(state.endsWith("SSH") ? "ssh" : "cloud") });
    const overrides = { taskResourceLocalHandlers: handlers, waitTimeOverrides: { Wait: 0 } };
    const execution = new StateMachine(definition, { validationOptions: { noValidate: true } }).run(input, {
      overrides,
    });
    // The start and the end are billed too.
    usage.transitions += 2;
    for await (const { type } of execution.eventLogs) {
      events++;
      if (type === "StateEntered") usage.transitions++;
    }
    most.historyEvents = Math.max(most.historyEvents, events);
    await execution.result;
  }

  const [started, since] = [performance.now(), clock.now()];
  ports.workflows.startSweep({});
  for (const execution of executions) await execution;
  const seconds = (performance.now() - started) / 1000;
  const log = await functions.stop();
  restore?.();
  await requireAllChecked(world, since);

  usage.logBytes = log.length;
  usage.providerRequests = digitalOcean.requests.length + controlPlane.requests.length;
  usage.clusterRequests = clusterLogs.flat().length;
  const metrics = [...log.matchAll(/"Metrics":\[\{"Name":"(\w+)"/g)].map(([, name]) => name!);
  return {
    usage,
    ...most,
    seconds,
    reconciles,
    metrics,
    providerWrites: digitalOcean.writes().length + controlPlane.writes().length,
  };
}

/** Returns what undoes it. A host's own work on a command counts towards the time. */
function slowDown({ digitalOcean, controlPlane, hosts }: World, latency: Latency) {
  const slow = (server: { intercept?: unknown }, milliseconds: (request: string) => number) => {
    const began = new Map<unknown, Promise<undefined>>();
    server.intercept = (request, when) =>
      when === "before" ? void began.set(request, setTimeout(milliseconds(request))) : began.get(request);
    return server;
  };
  const servers = [
    ...[digitalOcean, controlPlane].flatMap((vendor) => [
      slow(vendor, () => latency.provider),
      slow(vendor.kubernetes, () => latency.cluster),
    ]),
    ...hosts.map((host) => slow(host, (request) => (/^[A-Z]+ \//.test(request) ? latency.cluster : latency.host))),
  ];
  return () => {
    for (const server of servers) server.intercept = undefined;
  };
}

function count(usage: Usage, port: string, method: string, value: unknown) {
  if (port === "table") {
    const units = (item: unknown, size: number) => Math.ceil(JSON.stringify(item ?? "").length / size);
    if (method === "put" || method === "delete") usage.writeUnits += units(value, 1024);
    else for (const item of method === "getMany" ? (value as object[]) : [value]) usage.readUnits += units(item, 4096);
  } else if (port === "vault") {
    // A write looks first.
    usage.secretCalls += ["get", "has", "list"].includes(method) ? 1 : 2;
  } else if (port === "events") usage.events++;
  else if (["blobs", "uploads", "backups"].includes(port))
    usage[["get", "find", "has", "open"].includes(method) ? "objectReads" : "objectWrites"]++;
}

/** A sweep that skipped resources, or could not read them, would be quick and cheap. */
async function requireAllChecked({ storage, clock }: World, since: number) {
  const { resources } = createStore(storage.table, storage.blobs, clock);
  let cursor: string | undefined;
  do {
    const { items, next } = await resources.list({ cursor });
    const other = items.find(({ status }) => status.phase !== "Ready" || (status.checkedAt ?? 0) < since);
    if (other) throw new Error(`The sweep did not find ${other.name} Ready: ${other.status.message}`);
    cursor = next;
  } while (cursor);
}
