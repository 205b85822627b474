/** A worker in a process of its own, as Lambda would run it. Its stores are the parent's, which counts every call. */
import { readFileSync } from "node:fs";
import { awsService } from "../../../lambdas/aws/ports.ts";
import { concurrencyQuota } from "../../../lambdas/aws/slots.ts";
import { sharingQuota } from "../../../lambdas/aws/worker.ts";
import { withUseMarks } from "../../../lambdas/engine/gc/markers.ts";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import { workerHandler } from "../../../lambdas/engine/worker.ts";
import { cloudProviders } from "../../../lambdas/handlers/cloud-providers.ts";
import { withClusterApis } from "../../../lambdas/handlers/clusters.ts";
import { machineDrivers } from "../../../lambdas/handlers/machine-drivers.ts";
import { sshProviders } from "../../../lambdas/handlers/ssh-providers.ts";
import { answerCalls } from "../../../lambdas/vendors/machines/calls.ts";
import { connect } from "./channel.ts";

let skipped = 0;
const call = connect(process, async ({ event, now }) => {
  skipped = now - Date.now();
  const before = process.cpuUsage();
  const started = performance.now();
  const result = await handler(event);
  const seconds = (performance.now() - started) / 1000;
  const { user, system } = process.cpuUsage(before);
  return { result, seconds, cpuSeconds: (user + system) / 1e6, peakBytes: peakBytes() };
});

/** Not `maxRSS`, which on Linux starts at the parent's size. */
function peakBytes(): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))![1]) * 1024;
}

/** Has the methods of the parent's port of that name. */
function remote<T>(port: string): T {
  const methods: string[] = JSON.parse(process.argv[2]!)[port];
  return Object.fromEntries(methods.map((method) => [method, (...args) => call({ port, method, args })])) as T;
}

const clock = {
  now: () => Date.now() + skipped,
  async sleep(milliseconds) {
    skipped = (await call({ port: "clock", method: "sleep", args: [milliseconds] })) - Date.now();
  },
};

// The real logger and metrics, and the weight of the SDK's clients.
const deployed = awsService(process.env).ports;
const table = remote<never>("table");
const ports = withUseMarks({
  ...deployed,
  store: createStore(table, remote("blobs"), clock),
  vault: remote("vault"),
  uploads: remote("uploads"),
  backups: remote("backups"),
  workflows: remote("workflows"),
  telemetry: {
    ...deployed.telemetry!,
    publish: (event) => call({ port: "events", method: "publish", args: [event] }),
  },
  clock,
});
const providers = {
  ...cloudProviders(process.env),
  ...sshProviders(process.env, ports, answerCalls(ports, machineDrivers(process.env))),
};
const steps = workerHandler(ports, process.env.VENDOR_ONLY ? providers : withClusterApis(ports, providers));
// With no one to ask, the quota is a new account's 10.
const handler = sharingQuota(steps, ports, table, concurrencyQuota(ports, table));
