import { spawn } from "node:child_process";
import { mkdir, open } from "node:fs/promises";
import { get } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { SECOND } from "../../lambdas/engine/clock.ts";
import { SlipwayError } from "../../lambdas/engine/errors.ts";
import { blamingDisk, PRIVATE_FOLDER, readIfPresent, writeWhole } from "./adapters/files.ts";
import { type Address, digestSettings, logFile, readAddress } from "./home.ts";

export const ATTACH_PATH = "/embedded/attach";

const START_TIMEOUT = 60 * SECOND;
const ANSWER_TIMEOUT = 5 * SECOND;
const POLL = 20;
/** A launch is repeated, because it also exits at once when it loses the race for the folder's lock. */
const MOST_LAUNCHES = 8;
const TRIAL_BYTES = 64 * 1024;

export interface Attachment {
  url: string;
  token: string;
  detach(): void;
}

/** Connects to the folder's service, starting one with the command `launch` if need be, and keeps it alive. */
export async function attach({ home, launch }: { home: string; launch: string[] }): Promise<Attachment> {
  const deadline = Date.now() + START_TIMEOUT;
  let launched: { hasEnded: boolean } | undefined;
  let launches = 0;
  while (Date.now() < deadline) {
    const address = await runningAt(home);
    const conflict = address && conflictingSetting(address);
    if (conflict && address.isTransient && Date.now() < deadline - ANSWER_TIMEOUT) {
      await setTimeout(POLL);
      continue;
    }
    const attachment = address && (await connect(address));
    if (attachment && !conflict) return attachment;
    if (attachment) {
      attachment.detach();
      throw new SlipwayError("SettingsDiffer", `The service of ${home} was started with another ${conflict}.`, {
        remedy: `Unset ${conflict} to use the service's, or wait until the service has ended.`,
      });
    }
    if (launched?.hasEnded !== false) {
      if (launches++ === MOST_LAUNCHES) break;
      if (launched) await requireRoom(home);
      launched = await start(home, launch).catch((error: unknown) => Promise.reject(blamingDisk(home, error)));
    }
    await setTimeout(POLL);
  }
  const logTail = ((await readIfPresent(logFile(home))) ?? "").trim().split("\n").slice(-2).join(" ");
  throw new SlipwayError("ServiceDidNotStart", `The embedded service did not start. ${logTail}`, {
    remedy: `See ${logFile(home)}, or run it in the foreground with: slipway serve`,
  });
}

/** A service that finds the disk full cannot say so in its log. */
function requireRoom(home: string): Promise<void> {
  return writeWhole(join(home, "trial"), " ".repeat(TRIAL_BYTES), async () => undefined);
}

export async function runningAt(home: string): Promise<Address | undefined> {
  const found = await readAddress(home);
  return found && isAlive(found.pid) ? found : undefined;
}

/** A command that names one account must not quietly work in another. */
function conflictingSetting({ settings, token }: Address): string | undefined {
  if (settings === undefined) return undefined;
  return Object.entries(digestSettings(process.env, token)).find(([name, digest]) => settings[name] !== digest)?.[0];
}

/** The port of a killed service may be another program's by now. */
function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function connect({ url, token }: Address): Promise<Attachment | undefined> {
  return new Promise((resolve) => {
    const options = { headers: { Authorization: `Bearer ${token}` }, agent: false, timeout: ANSWER_TIMEOUT };
    const request = get(url + ATTACH_PATH, options, (response) => {
      const detach = (): void => void request.destroy();
      response.on("error", detach);
      request.setTimeout(0);
      response.socket.unref();
      if (response.statusCode !== 200) detach();
      resolve(response.statusCode === 200 ? { url, token, detach } : undefined);
    });
    request.on("timeout", () => request.destroy()).on("error", () => resolve(undefined));
  });
}

async function start(home: string, [command = "", ...args]: string[]): Promise<{ hasEnded: boolean }> {
  await mkdir(home, PRIVATE_FOLDER);
  const log = await open(logFile(home), "a", 0o600);
  const launched = { hasEnded: false };
  const end = (): void => {
    launched.hasEnded = true;
  };
  // Detached, so that Ctrl-C ends the command and not the work.
  const env = { ...process.env, SLIPWAY_HOME: home };
  spawn(command, args, { env, detached: true, windowsHide: true, stdio: ["ignore", "ignore", log.fd] })
    .on("exit", end)
    .on("error", end)
    .unref();
  await log.close();
  return launched;
}
