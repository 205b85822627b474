import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Owner } from "../stand-in/owned-files.ts";
import { intoRoot, outOfRoot } from "./paths.ts";

export const USER_IDS = { root: 0, deploy: 1000, nobody: 65534 };
export type User = keyof typeof USER_IDS;

export interface Outcome {
  code: number;
  stdout: Buffer;
  stderr: Buffer;
}

const KILLED = 137;
const GUARD_MS = 5000;

/** Runs scripts under the real sh, as if the host's root folder were "/". */
export class Shell {
  private readonly running = new Map<ChildProcess, Promise<unknown>>();
  private isClosed = false;

  constructor(
    private readonly root: string,
    private readonly environment: Record<string, string>,
    private readonly owner: Owner | undefined,
  ) {}

  get isIdle(): boolean {
    return this.running.size === 0;
  }

  async run(script: string, user: User = "root", stdin: Readable = Readable.from([])): Promise<Outcome> {
    if (this.isClosed) throw new Error("The host has been stopped.");
    const child = spawn("/bin/sh", ["-c", intoRoot(this.root, script), "sh"], {
      ...this.owner,
      cwd: `${this.root}/root`,
      env: { ...this.environment, USER: user, HOST_UID: String(USER_IDS[user]) },
      // A process group of its own, so that close() reaches what the script started.
      detached: true,
    });
    // A script need not read its input.
    child.stdin.on("error", () => {});
    stdin.pipe(child.stdin);

    const finished = Promise.all([once(child, "close"), buffer(child.stdout), buffer(child.stderr)]);
    this.running.set(child, finished);
    const [[code], stdout, stderr] = await finished.finally(() => this.running.delete(child));
    return { code: code ?? KILLED, stdout: outOfRoot(this.root, stdout), stderr: outOfRoot(this.root, stderr) };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    // Slipway's scripts run in a session of their own, which their guard ends when it is asked to.
    for (const child of this.running.keys()) killGroup(child, "SIGTERM");
    const timer = setTimeout(() => [...this.running.keys()].map((child) => killGroup(child)), GUARD_MS);
    await Promise.allSettled(this.running.values());
    clearTimeout(timer);
  }
}

export function killGroup({ pid }: ChildProcess, signal = "SIGKILL"): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // It has just ended by itself.
  }
}
