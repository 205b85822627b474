import { createApi } from "../../../lambdas/api/app.ts";
import { startRun } from "../../../lambdas/engine/dispatch.ts";
import { withUseMarks } from "../../../lambdas/engine/gc/markers.ts";
import type { ExecutionState } from "../../../lambdas/engine/loop/execution.ts";
import type { Ports, RolloutRun, RunInput, SweepStart } from "../../../lambdas/engine/ports.ts";
import type { Providers } from "../../../lambdas/engine/provider.ts";
import type { RolloutExecutionState } from "../../../lambdas/engine/rollouts/advance.ts";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import type { SweepRound } from "../../../lambdas/engine/sweep/scan.ts";
import { type StepEvent, workerHandler } from "../../../lambdas/engine/worker.ts";
import { cloudProviders } from "../../../lambdas/handlers/cloud-providers.ts";
import { withClusterApis } from "../../../lambdas/handlers/clusters.ts";
import { machineDrivers } from "../../../lambdas/handlers/machine-drivers.ts";
import { sshProviders } from "../../../lambdas/handlers/ssh-providers.ts";
import { answerCalls } from "../../../lambdas/vendors/machines/calls.ts";
import { CPLN_TOKEN } from "../../../local/simulators/controlplane/index.ts";
import { SIMULATOR_TOKEN } from "../../../local/simulators/digitalocean/index.ts";
import { Api } from "../../support/api.ts";
import { MINUTE } from "../../support/clock.ts";
import { memoryBlobs, memoryTable, memoryVault } from "../../support/memory-stores.ts";
import { callers, type Network } from "./network.ts";
import type { Dice, Scheduler } from "./scheduler.ts";
import type { Witness } from "./witness.ts";

/** As the state machines' tasks have. */
const STEP_RETRIES = 4;

interface Surroundings {
  scheduler: Scheduler;
  dice: Dice;
  network: Network;
  witness: Witness;
  releasesUrl: string;
}

export type Service = ReturnType<typeof startService>;

/** The real API and step handlers. The state machines are followed here, because their interpreter waits in real time. */
export function startService({ scheduler, dice, network, witness, releasesUrl }: Surroundings) {
  const { digitalOcean, controlPlane, documents, secrets, disclosed } = witness;
  const table = memoryTable((key, item) => witness.onStored(key, item));
  const blobs = memoryBlobs(documents, (content) => disclosed.push(content));
  const log = (message: string, fields?: object) => void disclosed.push(JSON.stringify({ message, ...fields }));
  let executions = 0;

  const execute = (work: () => Promise<void>) => {
    executions++;
    work()
      .catch(() => scheduler.note("  an execution has failed"))
      .finally(() => executions--);
  };
  const start = async (work: () => Promise<void>) => {
    if (network.strikes("start", "an execution does not start")) throw new Error("Step Functions is unavailable.");
    await network.carry("start", async () => execute(work));
  };

  const newPorts = () =>
    withUseMarks({
      mode: "aws",
      clock: scheduler,
      log: { info: log, error: log },
      store: createStore(network.around("table", table), network.around("documents", blobs), scheduler),
      uploads: { list: async () => [] as string[] },
      vault: network.around("secrets", memoryVault(secrets)),
      telemetry: { count() {}, publish: async (event) => log("event", event) },
      presetCredential: ({ provider }) => (provider === "digitalocean" ? SIMULATOR_TOKEN : CPLN_TOKEN),
      workflows: {
        startReconcile: (input) => start(() => reconcile(input)),
        startSweep: (input) => start(() => sweep(input)),
        startRollout: (input) => start(() => rollOut(input)),
      },
    } as Ports);
  const providers = cloudProviders({ DIGITALOCEAN_API_URL: digitalOcean.url, CPLN_ENDPOINT: controlPlane.url });
  const drivers = machineDrivers({ DIGITALOCEAN_API_URL: digitalOcean.url, HETZNER_API_URL: "http://127.0.0.1:1" });

  function coldStart() {
    const ports = newPorts();
    const releases = { K0S_RELEASES_URL: releasesUrl, K0S_CHANNELS_URL: releasesUrl };
    const all = withClusterApis(ports, { ...providers, ...sshProviders(releases, ports, answerCalls(ports, drivers)) });
    const worker = workerHandler(ports, withCallsNamed(all, scheduler));
    return { ports, worker, app: createApi(ports, providers, () => "operator") };
  }
  const warm: ReturnType<typeof coldStart>[] = [];

  /** As on Lambda, an instance serves one invocation at a time, and a kill takes its store's queues with it. */
  async function invoke<T>(who: Parameters<Network["invoke"]>[0], work: (instance: (typeof warm)[0]) => Promise<T>) {
    const instance = warm.pop() ?? coldStart();
    const result = await network.invoke(who, () => work(instance));
    warm.push(instance);
    return result;
  }

  async function task<Result>(step: string, input: object): Promise<Result> {
    const { operationId, runId } = input as Partial<RunInput>;
    const name = operationId ? `${step} ${witness.nameOf(operationId)} ${witness.nameOf(runId!, "run")}` : step;
    disclosed.push(JSON.stringify(input));
    for (let retries = 0; ; retries++) {
      const isLast = retries === STEP_RETRIES;
      try {
        const result = await invoke({ name, operationId, runId }, ({ worker }) => worker({ step, input } as StepEvent));
        if (isLast || !network.strikes("event", `${name} is called again`)) return result as Result;
      } catch (error) {
        if (isLast) throw error;
      }
      await scheduler.sleep(dice.upTo(1000 * 2 ** retries));
    }
  }

  async function reconcile(input: RunInput): Promise<void> {
    const name = witness.nameOf(input.operationId);
    if (network.strikes("event", `${name} is started twice`)) {
      execute(async () => {
        await scheduler.sleep(dice.upTo(dice.pick(50, 5000, 30 * MINUTE)));
        await invoke({ name: "duplicate" }, ({ ports }) => startRun(ports, input.operationId));
      });
    }
    let turn = await task<ExecutionState>("claim", input);
    while (turn.next !== "stop") {
      if (dice.chance(0.2) && network.strikes("event", `${name} stalls`)) await scheduler.sleep(dice.upTo(40 * MINUTE));
      await scheduler.sleep(turn.waitSeconds * 1000);
      const before = turn;
      turn = await task<ExecutionState>(turn.next, turn).catch((error: Error) =>
        before.next === "finish"
          ? Promise.reject(error)
          : task<ExecutionState>("abort", { ...before, error: { Error: error.name } }),
      );
      if (before.next === "finish") return;
    }
  }

  async function sweep(input: SweepStart): Promise<void> {
    const round = await task<SweepRound>("scan", input);
    await Promise.allSettled(round.batches.map((batch) => task("check", batch)));
  }

  async function rollOut(input: RolloutRun): Promise<void> {
    for (let turn = await task<RolloutExecutionState>("advanceRollout", input); turn.more; ) {
      await scheduler.sleep(turn.waitSeconds * 1000);
      await Promise.allSettled(turn.batches.map((batch) => task("check", batch)));
      turn = await task<RolloutExecutionState>("advanceRollout", turn);
    }
  }

  const api = new Api(
    async (method, path, { body, headers }) => {
      const name = `${method} ${path}`;
      const response = await invoke({ name, standing: witness.order.standing() }, async ({ app }) =>
        app.request(path.split("#")[0]!, { method, body, headers }),
      ).catch(() => new Response("The gateway got no answer.", { status: 504 }));
      await witness.onReply(name, response.clone());
      return response;
    },
    () => scheduler.sleep(5000),
  );

  return {
    api,
    /** One tick of the schedule. */
    tick: () => execute(() => sweep({})),
    async idle() {
      for (let polls = 1; executions > 0; polls++) {
        await scheduler.sleep(5000);
        // An operation may be waiting for one that only a sweep will start.
        if (polls % 360 === 0) execute(() => sweep({}));
      }
    },
  };
}

/** Lets the witness tell which call of which action a request to a provider belongs to. */
function withCallsNamed(providers: Providers, scheduler: Scheduler): Providers {
  const entries = Object.entries(providers).map(([kind, provider]) => {
    const actor: typeof provider.actor = (...args) => {
      const real = provider.actor(...args);
      return {
        ...real,
        act(input, attempt) {
          const { invocation } = callers.getStore()!;
          const action = JSON.stringify(input);
          const since = invocation.calls.get(action) ?? invocation.startedAt;
          const call = { action, since, isFirst: attempt.elapsedSeconds === 0 };
          return callers
            .run({ invocation, call }, () => real.act(input, attempt))
            .finally(() => invocation.calls.set(action, scheduler.turn));
        },
      };
    };
    return [kind, { ...provider, actor }];
  });
  return Object.fromEntries(entries);
}
