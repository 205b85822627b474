import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";
import type { Telemetry } from "../../lambdas/engine/ports.ts";
import { folderBackups, folderBlobs, folderVault } from "../../local/embedded/adapters/folders.ts";
import { openLevelTable } from "../../local/embedded/adapters/table.ts";
import { type Runtime, startRuntime } from "../../local/embedded/runtime.ts";
import type { LocalStorage } from "../../local/embedded/storage.ts";
import {
  CPLN_TOKEN,
  type CplnSimulatorOptions,
  startControlPlaneSimulator,
} from "../../local/simulators/controlplane/index.ts";
import {
  type DoSimulatorOptions,
  SIMULATOR_TOKEN,
  startDigitalOceanSimulator,
} from "../../local/simulators/digitalocean/index.ts";
import { HETZNER_TOKEN, startHetznerSimulator } from "../../local/simulators/hetzner/index.ts";
import { Api } from "./api.ts";
import { NOWHERE } from "./cli.ts";
import { SkippingClock } from "./clock.ts";
import {
  type FleetOptions,
  STAND_IN_VERSION,
  STAND_IN_VERSIONS,
  startHosts,
  startReleaseServer,
} from "./hosts/index.ts";
import { loopbackHardware } from "./machines/hardware.ts";
import { memoryTable } from "./memory-stores.ts";

export interface WorldOptions {
  digitalOcean?: DoSimulatorOptions;
  controlPlane?: CplnSimulatorOptions;
  hosts?: number;
  /** Both vendors make machines, which are loopback hosts. */
  machines?: boolean;
  clock?: SkippingClock;
  fleet?: FleetOptions;
  telemetry?: Telemetry;
  env?: Record<string, string | undefined>;
}

/** In seconds: long enough for a wait to leave the step for the state machine, with few polls. */
const DURATIONS = {
  createCluster: 10,
  addNodes: 5,
  removeNodes: 4,
  upgrade: 10,
  deleteCluster: 4,
  leaveVpc: 20,
  staleReads: 2,
};

const CPLN_DURATIONS = { createCluster: 6, deleteCluster: 4, releaseLinks: 3 };

/** Each call lets other work in, as one over the network would. */
function startMemoryTable() {
  const calls = Object.entries(memoryTable()).map(([name, call]) => [
    name,
    (...args) => setImmediate().then(() => call(...args)),
  ]);
  return { table: Object.fromEntries(calls) as LocalStorage["table"], close: () => undefined };
}

export type World = Awaited<ReturnType<typeof createWorld>>;

/** The embedded service, with simulated providers and hosts around it, until the test ends. */
export async function startWorld(options: WorldOptions = {}) {
  const world = await createWorld(options);
  onTestFinished(world.stop);
  return world;
}

export async function createWorld(options: WorldOptions = {}) {
  const folder = mkdtempSync(join(tmpdir(), "slipway-world-"));
  const clock = options.clock ?? new SkippingClock();
  const fleet = await startHosts(options.hosts ?? 0, { now: clock.now, ...options.fleet });
  const hardware = loopbackHardware(fleet);
  const [opened, digitalOcean, controlPlane, hetzner, releases] = await Promise.all([
    process.env.TABLE === "memory" ? startMemoryTable() : openLevelTable(join(folder, "table")),
    startDigitalOceanSimulator({ now: clock.now, durations: DURATIONS, hardware, ...options.digitalOcean }),
    startControlPlaneSimulator({ now: clock.now, durations: CPLN_DURATIONS, ...options.controlPlane }),
    options.machines ? startHetznerSimulator({ now: clock.now, hardware }) : undefined,
    startReleaseServer([STAND_IN_VERSION, ...STAND_IN_VERSIONS.filter((version) => version !== STAND_IN_VERSION)]),
  ]);

  const logs: Record<string, unknown>[] = [];
  const items: string[] = [];
  const storage: LocalStorage = {
    table: {
      ...opened.table,
      put(item, version) {
        items.push(JSON.stringify(item));
        return opened.table.put(item, version);
      },
    },
    blobs: folderBlobs(join(folder, "documents")),
    vault: folderVault(join(folder, "secrets")),
    backups: folderBackups(join(folder, "backups")),
    uploadsFolder: join(folder, "uploads"),
  };
  const env = {
    DIGITALOCEAN_API_URL: digitalOcean.url,
    DIGITALOCEAN_TOKEN: SIMULATOR_TOKEN,
    CPLN_ENDPOINT: controlPlane.url,
    CPLN_TOKEN,
    HETZNER_API_URL: hetzner?.apiUrl ?? NOWHERE,
    HCLOUD_TOKEN: hetzner && HETZNER_TOKEN,
    K0S_RELEASES_URL: options.hosts || options.machines ? releases.url : NOWHERE,
    K0S_CHANNELS_URL: options.hosts || options.machines ? releases.url : NOWHERE,
    ...options.env,
  };
  const record = (message: string, fields?: object) => void logs.push({ message, ...fields });
  const log = { info: record, error: record };
  let user = "tester";
  const start = (on: LocalStorage) =>
    startRuntime({ storage: on, mode: "embedded", env, log, user, clock, telemetry: options.telemetry });
  let runtime: Runtime = await start(storage);

  const api = new Api(
    (method, path, { body, headers }) =>
      fetch(runtime.url + path, { method, body, headers: { Authorization: `Bearer ${runtime.token}`, ...headers } }),
    () => Promise.race([runtime.workflows.idle(), setTimeout(250)]),
  );

  return {
    api,
    clock,
    digitalOcean,
    controlPlane,
    hetzner: hetzner!,
    hardware,
    fleet,
    hosts: fleet.hosts,
    releases,
    storage,
    env,
    logs,
    get runtime() {
      return runtime;
    },

    /** Replaces the service, as a new Lambda would: it keeps what is stored, leases included. */
    async restart(on: LocalStorage = storage) {
      await runtime.stop();
      runtime = await start(on);
    },

    /** Requests come from this caller from now on. */
    async signIn(caller: string) {
      await runtime.workflows.idle();
      await runtime.stop();
      user = caller;
      runtime = await start(storage);
    },

    /** One tick of the schedule, and all the work that it starts. */
    async sweep() {
      await runtime.workflows.startSweep({});
      await runtime.workflows.idle();
    },

    /** A tick after that much time. */
    async sweepAfter(milliseconds: number) {
      clock.advance(milliseconds);
      await runtime.workflows.startSweep({});
      await runtime.workflows.idle();
    },

    /** Every item ever written, every document and every log line. */
    everythingButSecrets() {
      const documents = join(folder, "documents");
      const files = readdirSync(folder).includes("documents") ? readdirSync(documents) : [];
      const texts = files.map((name) => readFileSync(join(documents, name), "utf8"));
      return [...items, ...texts, ...logs.map((line) => JSON.stringify(line))].join("\n");
    },

    async stop() {
      await runtime.stop();
      await Promise.all([
        digitalOcean.stop(),
        controlPlane.stop(),
        hetzner?.stop(),
        fleet.stop(),
        releases.stop(),
        opened.close(),
      ]);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
