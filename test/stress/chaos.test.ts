import { describe, expect, it, vi } from "vitest";
import { startControlPlaneSimulator } from "../../local/simulators/controlplane/index.ts";
import { startDigitalOceanSimulator } from "../../local/simulators/digitalocean/index.ts";
import type { Adapters } from "../ports/adapters.ts";
import { tableSuite } from "../ports/table.ts";
import { STAND_IN_VERSION, startHosts, startReleaseServer } from "../support/hosts/index.ts";
import { memoryTable } from "../support/memory-stores.ts";
import { carryKubernetes } from "./chaos/clusters.ts";
import { carrySsh } from "./chaos/hosts.ts";
import { callers, Network } from "./chaos/network.ts";
import { Dice, Scheduler } from "./chaos/scheduler.ts";
import { startService } from "./chaos/service.ts";
import { Story } from "./chaos/story.ts";
import { Witness } from "./chaos/witness.ts";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 15);
const K0S_EVERY = 5;

const timers = vi.hoisted(() => ({}) as Pick<Scheduler, "sleep">);
// The store's backoff and the journal's pacing are in real time, which no seed could repeat.
vi.mock("node:timers/promises", async (original) => ({
  ...(await original<object>()),
  setTimeout: (delay: number, _value: unknown, options?: { signal: AbortSignal }) =>
    timers.sleep(delay, options?.signal),
}));

async function play(seed: number) {
  const scheduler = new Scheduler();
  const dice = new Dice(seed);
  const { now } = scheduler;
  // Real shells make a run with hosts take many times as long.
  const hosts = seed % K0S_EVERY === 0 ? 2 : 0;
  const lag = () => ({ lists: dice.pick(0, 5, 20), reads: dice.pick(0, 0, 3) });
  const [digitalOcean, controlPlane, fleet, releases] = await Promise.all([
    startDigitalOceanSimulator({
      now,
      lag: lag(),
      durations: { createCluster: 10, addNodes: 5, removeNodes: 4, deleteCluster: 4, leaveVpc: 8 },
      // DigitalOcean must not be what stops a second pool or cluster.
      quirks: { uniquePoolNames: dice.chance(0.5), clusterNamesUniquePer: "region" },
    }),
    startControlPlaneSimulator({ now, lag: lag(), durations: { createCluster: 6, deleteCluster: 4, releaseLinks: 3 } }),
    startHosts(hosts),
    startReleaseServer([STAND_IN_VERSION]),
  ]);
  const network = new Network(scheduler, dice);
  const witness = new Witness(scheduler, digitalOcean, controlPlane, fleet);
  const freeSsh = carrySsh(network, witness);
  const freeKubernetes = carryKubernetes(network, witness);

  const real = { fetch, random: Math.random };
  timers.sleep = scheduler.sleep;
  Math.random = dice.next;
  globalThis.fetch = (url, init) => {
    const [method, { pathname, search }] = [init?.method ?? "GET", new URL(String(url))];
    return network.request(`${callers.getStore()?.invocation.name}: ${method} ${pathname}`, async () => {
      const isWrite = method === "GET" ? /\/(credentials|-kubeconfig)$/.test(pathname) : !pathname.endsWith("/-query");
      if (isWrite && search !== "?dryRun=true") witness.onProviderWrite(method, pathname);
      // Node keeps each origin's connection pool for good, and with it the context, which would hold the whole run.
      const response = await callers.run(undefined as never, real.fetch, url, { ...init, signal: null });
      return new Response((await response.text()) || null, response);
    });
  };
  try {
    const service = startService({ scheduler, dice, network, witness, releasesUrl: releases.url });
    await scheduler.run(() => new Story(scheduler, dice, network, service, witness).tell());
  } catch (error) {
    witness.require(false, "The run", String((error as Error).stack));
  } finally {
    globalThis.fetch = real.fetch;
    Math.random = real.random;
    freeSsh();
    freeKubernetes();
    // The timers of requests hold on to the run for a while, too.
    witness.disclosed.length = 0;
    await Promise.all([digitalOcean.stop(), controlPlane.stop(), fleet.stop(), releases.stop()]);
  }
  return { violations: witness.violations, steps: scheduler.steps };
}

describe("the table in memory", () => tableSuite(() => ({ table: memoryTable() }) as Adapters));

it("takes the same steps whenever a seed is run", async () => {
  const stepsOf = async () => (await play(1)).steps.map((step) => step.replace(/op-\w+|[0-9a-f-]{12,}/g, "ID"));
  expect(await stepsOf()).toEqual(await stepsOf());
});

it.each(Array.from({ length: RUNS }, (_, index) => SEED + index))("keeps the guarantees with seed %i", async (seed) => {
  const { violations, steps } = await play(seed);
  if (violations.length > 0) process.stderr.write(`${steps.map((step) => `[${seed}] ${step}`).join("\n")}\n`);
  expect(violations, `SEED=${seed} RUNS=1 npm run test:stress -- chaos`).toEqual([]);
});
