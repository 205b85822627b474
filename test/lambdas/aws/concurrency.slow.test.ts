import { setTimeout } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import * as z from "zod";
import { createApi } from "../../../lambdas/api/app.ts";
import { withoutOverlap } from "../../../lambdas/aws/overlap.ts";
import { concurrencyQuota, withSlots } from "../../../lambdas/aws/slots.ts";
import type { Ports } from "../../../lambdas/engine/ports.ts";
import { DONE, type Provider } from "../../../lambdas/engine/provider.ts";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import { type StepEvent, workerHandler } from "../../../lambdas/engine/worker.ts";
import { cloudProviders } from "../../../lambdas/handlers/cloud-providers.ts";
import { folderUploads } from "../../../local/embedded/adapters/uploads.ts";
import { LocalWorkflows } from "../../../local/embedded/adapters/workflows.ts";
import { Api } from "../../support/api.ts";
import { HOUR, MINUTE } from "../../support/clock.ts";
import { aDoksCluster, aK0sCluster } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

const SUCCEEDED = { state: "Succeeded" };
const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 60_000 });

/** Holds whoever passes, while it is shut. */
function aGate() {
  let release = () => {};
  let opened = Promise.resolve();
  const held: string[] = [];
  return {
    held,
    shut() {
      opened = new Promise((resolve) => {
        release = resolve;
      });
    },
    open: () => release(),
    async pass(name: string) {
      held.push(name);
      await opened;
      held.splice(held.indexOf(name), 1);
    },
  };
}

/** A service whose API and workers share a Lambda quota, and whose k0s clusters take as long as the test likes. */
async function startAccount(quota: number) {
  const { storage, clock, env, fleet } = await startWorld({ hosts: 1 });
  const [installing, looking] = [aGate(), aGate()];
  const installed = new Set<string>();
  const calls: string[] = [];
  const install = {
    key: "install",
    summary: "Install",
    risk: "safe" as const,
    changes: [],
    input: {},
    timeoutSeconds: 9000,
  };
  const k0s: Provider = {
    memoSchema: z.unknown(),
    async observe([target]) {
      await looking.pass(target!.name);
      return [{ presence: installed.has(target!.name) ? "present" : "absent", facts: {} }];
    },
    plan: ({ name }) => ({ stages: installed.has(name) ? [] : [{ actions: [install] }], memo: {}, outputs: {} }),
    actor: ({ name }) => ({
      async act(_input, { checkpoint }) {
        calls.push(name);
        await installing.pass(name);
        if (!checkpoint) return { status: "waiting", retryAfterSeconds: 2.3, note: "Draining", checkpoint: "drained" };
        installed.add(name);
        return DONE;
      },
    }),
  };

  let running = 0;
  const deferred = new Set<string>();
  const crashes: unknown[] = [];
  const invoke = async (event: StepEvent) => {
    running++;
    const result = await worker(event).finally(() => running--);
    if (event.step === "act" && event.input.worker === "ssh" && (result as { waitSeconds: number }).waitSeconds) {
      deferred.add(event.input.operationId);
    }
    return result;
  };
  // Waits pass no time, or those who wait for a slot would outlast its holder.
  const workflows = new LocalWorkflows(
    invoke,
    () => setTimeout(50),
    (error) => crashes.push(error),
  );
  const ports: Ports = {
    ...storage,
    mode: "aws",
    clock,
    workflows,
    log: { info() {}, error: (message) => void crashes.push(message) },
    store: createStore(storage.table, storage.blobs, clock),
    uploads: folderUploads(storage.uploadsFolder, String),
    askWorker: (_worker, input) => invoke({ step: "answer", input }) as never,
    presetCredential: () => env.DIGITALOCEAN_TOKEN,
  };
  const steps = workerHandler(ports, { ...cloudProviders(env), K0sCluster: k0s });
  const slotted = withSlots(steps, ports, storage.table, async () => quota);
  const worker = withoutOverlap(slotted, ports, storage.table);
  const app = createApi(ports, {}, () => "tester");
  const api = new Api(async (method, path, { body }) => {
    while (running >= quota && installing.held.length < quota) await setTimeout(5);
    return running >= quota ? new Response("Throttled", { status: 503 }) : app.request(path, { method, body });
  });
  onTestFinished(async () => {
    workflows.stop();
    for (const gate of [installing, looking]) gate.open();
    await workflows.idle();
  });

  const cluster = (name: string) => aK0sCluster(fleet, ["single"], {}, { name });
  async function submit(count: number) {
    const operations = [];
    for (let index = 0; index < count; index++) operations.push(await api.submit(cluster(`edge-${index}`)));
    return operations;
  }
  return {
    api,
    ports,
    storage,
    clock,
    workflows,
    worker,
    installing,
    installed,
    looking,
    calls,
    deferred,
    crashes,
    cluster,
    submit,
  };
}

describe("ten long k0s operations", () => {
  it("leave a new account's API, previews and sweep their turn, and all finish", async () => {
    const { api, workflows, installing, deferred, crashes, cluster, submit, clock } = await startAccount(10);
    await api.apply(cluster("settled"));
    deferred.clear();
    installing.shut();
    const operations = await submit(10);
    await eventually(() => installing.held.length + deferred.size).toBe(10);

    expect(await api.list()).toHaveLength(11);
    expect(installing.held).toHaveLength(4);
    for (const other of [cluster("new"), aDoksCluster()]) expect(await api.preview(other)).toMatchObject(SUCCEEDED);
    const { checkedAt } = await api.status("k0s/settled");
    clock.advance(MINUTE);
    await workflows.startSweep({});
    await eventually(async () => (await api.status("k0s/settled")).checkedAt).not.toBe(checkedAt);

    installing.open();
    for (const operation of operations) expect(await api.follow(operation)).toMatchObject(SUCCEEDED);
    expect(crashes).toEqual([]);
  });

  it("all run at once under the usual quota", async () => {
    const { installing, submit } = await startAccount(1000);
    installing.shut();
    await submit(10);
    await eventually(() => installing.held).toHaveLength(10);
  });
});

describe("with one slot for changes on hosts", () => {
  it("a change that has begun is finished before the next begins", async () => {
    const { workflows, installing, deferred, calls, submit } = await startAccount(4);
    installing.shut();
    await submit(4);
    await eventually(() => installing.held.length + deferred.size).toBe(4);
    installing.open();
    await workflows.idle();
    expect(calls.filter((name, index) => name !== calls[index - 1])).toHaveLength(4);
  });

  async function oneWaiting() {
    const account = await startAccount(4);
    const { installing, deferred, submit } = account;
    installing.shut();
    const operations = await submit(2);
    await eventually(() => installing.held.length + deferred.size).toBe(2);
    const waiter = operations.find(({ id }) => deferred.has(id))!;
    return { ...account, waiter, name: waiter.resource.name };
  }

  it("one that waits can be cancelled or paused at once", async () => {
    const { api, waiter, name, calls } = await oneWaiting();
    const state = async () => (await api.ok("GET", `/v1/operations/${waiter.id}`)).state;
    await api.pause(`k0s/${name}`);
    await eventually(state).toBe("Paused");
    await api.resume(`k0s/${name}`);
    await api.cancel(`k0s/${name}`);
    await eventually(state).toBe("Cancelled");
    expect(calls).not.toContain(name);
  });

  it("one that has waited for minutes looks again before it acts", async () => {
    const { api, waiter, name, calls, clock, installed, installing } = await oneWaiting();
    installed.add(name);
    clock.advance(5 * MINUTE);
    installing.open();
    expect(await api.follow(waiter)).toMatchObject(SUCCEEDED);
    expect(calls).not.toContain(name);
  });

  it("one that waits keeps its lease, and takes the slot of a function that never ends", async () => {
    const { api, ports, installing, name, clock } = await oneWaiting();
    clock.advance(15 * MINUTE);
    const lease = async () => (await ports.store.resources.get({ kind: "K0sCluster", name }))!.active!.lease.expiresAt;
    await eventually(lease).toBeGreaterThan(clock.now() + 15 * MINUTE);
    expect([await api.status(`k0s/${name}`), installing.held.length]).toMatchObject([{ phase: "Applying" }, 1]);
    clock.advance(6 * MINUTE);
    await eventually(() => installing.held).toContain(name);
  });
});

describe("a sweep that is held up by hosts", () => {
  async function heldUp(quota: number) {
    const account = await startAccount(quota);
    const { workflows, looking, submit, worker } = account;
    await submit(2);
    await workflows.idle();
    looking.shut();
    await workflows.startSweep({});
    await eventually(() => looking.held).toHaveLength(2);
    const nominated = async () =>
      ((await worker({ step: "scan", input: {} })) as { batches: { worker: string }[] }).batches.filter(
        (batch) => batch.worker === "ssh",
      );
    return { ...account, nominated };
  }

  it("is not joined there by the next, until it has ended", async () => {
    const { workflows, looking, nominated } = await heldUp(1000);
    expect(await nominated()).toEqual([]);
    looking.open();
    await workflows.idle();
    expect(await nominated()).toHaveLength(2);
  });

  it("is not waited for without end", async () => {
    const { clock, nominated } = await heldUp(1000);
    clock.advance(21 * MINUTE);
    expect(await nominated()).toHaveLength(2);
  });

  it("has a further check come back later once the slots are taken", async () => {
    const { worker } = await heldUp(4);
    const input = { worker: "ssh", kind: "K0sCluster", names: ["other"] } as const;
    await expect(worker({ step: "check", input })).rejects.toMatchObject({ name: "WorkersBusy" });
  });
});

it("does not leave a cluster Ready whose check never ran, and trusts the next that does", async () => {
  const { api, workflows, worker, cluster, clock } = await startAccount(10);
  await api.apply(cluster("edge"));
  await workflows.idle();
  const fail = (code: string, madeAt: number) =>
    worker({
      step: "checkFailed",
      input: { worker: "ssh", kind: "K0sCluster", names: ["edge", "gone"], madeAt, error: { Error: code } },
    });
  clock.advance(MINUTE);
  await fail("WorkersBusy", clock.now());
  // It has been checked since this batch was made.
  await fail("Sandbox.Timedout", clock.now() - 10 * MINUTE);
  expect(await api.status("k0s/edge")).toMatchObject({ phase: "Ready" });
  await fail("Lambda.TooManyRequestsException", clock.now());
  expect(await api.status("k0s/edge")).toMatchObject({ phase: "Degraded", failure: { code: "CheckCrashed" } });
  clock.advance(MINUTE);
  await workflows.startSweep({});
  await workflows.idle();
  expect(await api.status("k0s/edge")).toMatchObject({ phase: "Ready" });
});

it("takes the quota for a new account's until Lambda answers, and then follows it", async () => {
  const { ports, storage, clock } = await startAccount(10);
  const answers = [() => Promise.reject(new Error("Denied")), async () => 1000, async () => 2000];
  const cloud = concurrencyQuota(ports, storage.table, () => answers.shift()!());
  const ssh = concurrencyQuota(ports, storage.table);
  const seen = [];
  for (const time of [0, 2 * MINUTE, 2 * MINUTE, HOUR]) {
    clock.advance(time);
    seen.push(await cloud(), await ssh());
  }
  expect(seen).toEqual([10, 10, 1000, 1000, 1000, 1000, 2000, 2000]);
});
