/** Runs a tick of the schedule on a cold worker, with all the work that it starts, and counts what AWS would bill. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { StateMachine } from "aws-local-stepfunctions";
import { build } from "esbuild";
import { folderUploads } from "../../../local/embedded/adapters/uploads.ts";
import { reconcileDefinition } from "../../../state-machines/reconcile.ts";
import { sweepDefinition } from "../../../state-machines/sweep.ts";
// For the polyfill that the interpreter needs.
import "../../../local/embedded/adapters/interpreter.ts";
import type { World } from "../../support/world.ts";
import { BUNDLE_ENV } from "../bundle-env.ts";
import { connect } from "./channel.ts";

const FUNCTION = join(mkdtempSync(join(tmpdir(), "slipway-bench-")), "function.cjs");
process.on("exit", () => rmSync(dirname(FUNCTION), { recursive: true }));
const ARNS = { cloud: "arn:aws:lambda:local:0:function:cloud", ssh: "arn:aws:lambda:local:0:function:ssh" };
/** AWS records three events for a Lambda call, beside the state's entry and exit. */
const EVENTS_PER_CALL = 3;

export const noUsage = () => ({
  transitions: 0,
  invocations: 0,
  cpuSeconds: 0,
  tableCalls: 0,
  readUnits: 0,
  writeUnits: 0,
  objectReads: 0,
  objectWrites: 0,
  secretCalls: 0,
  events: 0,
  logBytes: 0,
  providerRequests: 0,
  clusterRequests: 0,
  hostCommands: 0,
});
export type Usage = ReturnType<typeof noUsage>;

export async function bundleFunction() {
  const entryPoints = [fileURLToPath(new URL("function.ts", import.meta.url))];
  const options = {
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    external: ["cpu-features", "*.node"],
  } as const;
  await build({ ...options, entryPoints, outfile: FUNCTION, minifyWhitespace: true, logLevel: "error" });
}

export async function meteredSweep(world: World) {
  const { digitalOcean, controlPlane, hosts, clock, storage } = world;
  const clusterLogs = [digitalOcean.kubernetes.requests, controlPlane.kubernetes.requests];
  for (const log of [
    digitalOcean.requests,
    controlPlane.requests,
    ...clusterLogs,
    ...hosts.map(({ commands }) => commands),
  ])
    log.length = 0;
  const usage = noUsage();
  const most = { peakBytes: 0, payloadBytes: 0, historyEvents: 0, stepSeconds: 0 };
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
  const methods = Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, Object.keys(port)]));
  // With 512 MB, Lambda gives the heap about this much.
  const child = fork(FUNCTION, [JSON.stringify(methods)], {
    env: { ...BUNDLE_ENV, ...world.env },
    execArgv: ["--max-old-space-size=460"],
    serialization: "advanced",
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const log = text(child.stdout!);
  const invoke = connect(child, async ({ port, method, args }) => {
    const result = await ports[port][method](...args);
    count(usage, port, method, JSON.stringify(method === "put" ? args[0] : (result ?? "")).length);
    return result;
  });

  async function execute(definition, input: object) {
    let events = 0;
    const step = async (event) => {
      const started = performance.now();
      const { result, cpuSeconds, peakBytes } = await invoke<Record<string, never>>({ event, now: clock.now() });
      usage.invocations++;
      usage.cpuSeconds += cpuSeconds;
      events += EVENTS_PER_CALL;
      most.peakBytes = Math.max(most.peakBytes, peakBytes);
      most.payloadBytes = Math.max(most.payloadBytes, JSON.stringify(result).length);
      most.stepSeconds = Math.max(most.stepSeconds, (performance.now() - started) / 1000);
      await clock.sleep((result?.waitSeconds ?? 0) * 1000);
      return JSON.parse(JSON.stringify(result));
    };
    const overrides = { taskResourceLocalHandlers: new Proxy({}, { get: () => step }), waitTimeOverrides: { Wait: 0 } };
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
  child.disconnect();
  child.kill();
  await once(child, "exit");
  await requireAllChecked(world, since);

  usage.logBytes = (await log).length;
  usage.providerRequests = digitalOcean.requests.length + controlPlane.requests.length;
  usage.clusterRequests = clusterLogs.flat().length;
  usage.hostCommands = hosts.reduce((sum, { commands }) => sum + commands.length, 0);
  const metrics = [...(await log).matchAll(/"Metrics":\[\{"Name":"(\w+)"/g)].map(([, name]) => name!);
  return {
    usage,
    ...most,
    seconds,
    reconciles,
    metrics,
    providerWrites: digitalOcean.writes().length + controlPlane.writes().length,
  };
}

function count(usage: Usage, port: string, method: string, bytes: number) {
  if (port === "table") {
    usage.tableCalls++;
    if (method === "put" || method === "delete") usage.writeUnits += Math.ceil(bytes / 1024);
    else usage.readUnits += Math.ceil(bytes / 4096);
  } else if (port === "vault") {
    // A write looks first.
    usage.secretCalls += ["get", "has", "list"].includes(method) ? 1 : 2;
  } else if (port === "events") usage.events++;
  else if (["blobs", "uploads", "backups"].includes(port))
    usage[["get", "find", "has", "open"].includes(method) ? "objectReads" : "objectWrites"]++;
}

/** A sweep that skipped resources, or could not read them, would be quick and cheap. */
async function requireAllChecked({ api }: World, since: number) {
  let cursor = "";
  do {
    const { items, next } = await api.ok("GET", `/v1/resources${cursor && `?cursor=${cursor}`}`);
    const other = items.find(({ status }) => status.phase !== "Ready" || Date.parse(status.checkedAt) < since);
    if (other) throw new Error(`The sweep did not find ${other.metadata.name} Ready: ${other.status.message}`);
    cursor = next;
  } while (cursor);
}
