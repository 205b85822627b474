import { chmod, mkdir, rm } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ClassicLevel } from "classic-level";
import { MINUTE, SECOND } from "../../lambdas/engine/clock.ts";
import { SlipwayError } from "../../lambdas/engine/errors.ts";
import { startSandbox } from "../simulators/index.ts";
import { blamingDisk, hasCode, PRIVATE_FOLDER, writeWhole } from "./adapters/files.ts";
import { fileLog } from "./adapters/log.ts";
import { type Address, addressFile, digestSettings, logFile, type Mode, readAddress, settleMode } from "./home.ts";
import { isCopy, pauseOfCopy, renewIdentity } from "./identity.ts";
import { type Runtime, startRuntime } from "./runtime.ts";
import { openStorage } from "./storage.ts";

const SWEEP_INTERVAL = 5 * MINUTE;
const IDLE_POLL = 25;
/** How long a service that a command started waits for that command. */
const FIRST_CLIENT_GRACE = 10 * SECOND;
/** A service that has just lost its last client needs a moment to let go of the folder. */
const LOCK_PATIENCE = 2 * SECOND;

export interface ServeOptions {
  home: string;
  env: NodeJS.ProcessEnv;
  port?: number | undefined;
  sandbox?: boolean | undefined;
  /** Runs no schedule, and ends when there are neither clients nor work. */
  untilIdle?: boolean | undefined;
  /** Receives notices for whoever runs the service, such as that the disk is full. */
  tell?: (news: string) => void;
}

export interface Service {
  url: string;
  token: string;
  mode: Mode;
  stop(): Promise<void>;
  stopped: Promise<void>;
}

/** Serves a folder, as the only process that does. */
export async function serve(options: ServeOptions): Promise<Service> {
  const { home, env, port, sandbox = false, untilIdle = false, tell } = options;
  const cleanups: (() => unknown)[] = [];
  let markStopped: () => void = () => undefined;
  const stopped = new Promise<void>((resolve) => {
    markStopped = resolve;
  });
  const stop = async (): Promise<void> => {
    const pending = cleanups.splice(0).reverse();
    for (const cleanup of pending) await cleanup();
    if (pending.length > 0) markStopped();
  };

  try {
    await mkdir(home, PRIVATE_FOLDER);
    await chmod(home, PRIVATE_FOLDER.mode);
    cleanups.push((await lock(home, untilIdle ? 0 : LOCK_PATIENCE)).release);

    const mode = await settleMode(home, sandbox);
    const simulated = mode === "sandbox" ? await startSandbox(home) : undefined;
    if (simulated) cleanups.push(simulated.stop);
    let onRecovery: (() => void) | undefined;
    const storage = await openStorage(home, {
      onFault: ({ message, remedy }) => tell?.(`${message} ${remedy}`),
      onRecovery() {
        tell?.(`${home} can be written again.`);
        onRecovery?.();
      },
    });
    cleanups.push(storage.close);

    const log = fileLog(logFile(home));
    const runtime = await startRuntime({
      storage,
      mode,
      env: simulated?.env ?? env,
      log,
      user: localUser(env),
      port,
      isShortLived: untilIdle,
    });
    cleanups.push(runtime.stop);
    // A sandbox's clusters are inside it, and are copied with it.
    if (!simulated) await pauseIfCopy(home, runtime, tell);
    // Renewed every minute, so that a backup taken while the service runs is recognised as a copy when it is restored.
    if (!simulated && !untilIdle) {
      const renew = (): Promise<void> => renewIdentity(home).catch(() => undefined);
      const renewals = setInterval(renew, MINUTE);
      cleanups.splice(-1, 0, renew, () => clearInterval(renewals));
    }
    await runtime.resumeAbandonedWork();
    onRecovery = runtime.resumeWhenIdle;
    if (untilIdle) await runtime.startDueChores();

    const { url, token } = runtime;
    const settings = simulated ? undefined : digestSettings(env, token);
    const address: Address = { url, token, pid: process.pid, isTransient: untilIdle, settings };
    await writeWhole(addressFile(home), JSON.stringify(address));
    const withdraw = (): Promise<void> => rm(addressFile(home), { force: true }).catch(() => undefined);
    const timer = untilIdle ? stopWhenIdle(runtime, stop) : sweepOnSchedule(runtime);
    // The port closes first, and at once, so that no client attaches to a service that has decided to end.
    cleanups.splice(-1, 0, withdraw);
    cleanups.push(() => clearInterval(timer));
    return { url, token, mode, stop, stopped };
  } catch (error) {
    await stop();
    if (!hasCode(error, "EADDRINUSE")) throw blamingDisk(home, error);
    throw new SlipwayError("PortTaken", `Port ${port} is in use.`, { remedy: "Choose another, or leave --port out." });
  }
}

async function lock(home: string, patience: number): Promise<{ release(): Promise<void> }> {
  const deadline = Date.now() + patience;
  for (;;) {
    const held = await tryLock(home);
    if (held) return held;
    if (Date.now() >= deadline) break;
    await setTimeout(IDLE_POLL);
  }
  const address = await readAddress(home);
  throw new SlipwayError("AlreadyServed", `Another process serves ${home}${address ? ` at ${address.url}` : ""}.`, {
    remedy: `Commands use that one by themselves. To replace it, stop it first${address ? ` (process ${address.pid})` : ""}.`,
  });
}

/** Pauses before it renews the identity, so that a crash in between cannot leave a copy running. */
async function pauseIfCopy(home: string, { pause }: Runtime, tell: ServeOptions["tell"]): Promise<void> {
  if (await isCopy(home)) await pause.update("service", () => pauseOfCopy(Date.now()));
  await renewIdentity(home);
  const reason = (await pause.get("service"))?.reason;
  if (reason) tell?.(`The whole service is paused. ${reason}`);
}

function sweepOnSchedule({ workflows }: Runtime): NodeJS.Timeout {
  const sweep = (): Promise<void> => workflows.startSweep({});
  void sweep();
  return setInterval(sweep, SWEEP_INTERVAL);
}

function stopWhenIdle({ clients, workflows }: Runtime, stop: () => Promise<void>): NodeJS.Timeout {
  const startedAt = Date.now();
  return setInterval(() => {
    const awaitsFirstClient = clients.ever === 0 && Date.now() - startedAt < FIRST_CLIENT_GRACE;
    if (!awaitsFirstClient && clients.present === 0 && workflows.isIdle) void stop();
  }, IDLE_POLL);
}

function localUser(env: NodeJS.ProcessEnv): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run as an ID that has no account.
    return env.USER ?? "local";
  }
}

/**
 * Locks a folder, or returns undefined if another process has. Node has no file locks of its own, so this opens an
 * empty LevelDB for its lock, which the system releases however the process ends: it is never stale.
 */
export async function tryLock(home: string): Promise<{ release(): Promise<void> } | undefined> {
  const lock = new ClassicLevel(join(home, "lock"));
  try {
    await lock.open();
    return { release: () => lock.close() };
  } catch (error) {
    if (error instanceof Error && hasCode(error.cause, "LEVEL_LOCKED")) return undefined;
    throw error;
  }
}
