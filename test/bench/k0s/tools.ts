/** The commands that are compared. Each gets a home of its own, and little of the caller's environment. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { addressFile } from "../../../local/embedded/home.ts";

export type Tool = "slipway" | "baseline" | "k0sctl";

export const WORKS = ["install", "no change"] as const;
export type Work = (typeof WORKS)[number];

const CLI = fileURLToPath(new URL("../../../dist/cli/main.js", import.meta.url));
const TIMEOUT_MS = 10 * 60_000;

/** Has a tool do its work in `home`, and times the process from its start to its exit. */
export async function apply(tool: Tool, work: Work, home: string): Promise<{ seconds: number; output: string }> {
  const slipwayHome = join(home, "slipway");
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    XDG_CACHE_HOME: join(home, "cache"),
    SSH_KNOWN_HOSTS: join(home, "known_hosts"),
    SLIPWAY_HOME: slipwayHome,
    // Older releases of k0sctl call out unless told not to.
    DISABLE_TELEMETRY: "true",
    DISABLE_UPGRADE_CHECK: "true",
  };
  const [program, ...args] = {
    slipway: [process.execPath, CLI, "apply", "-f", "k0sctl.yaml", "--yes"],
    baseline: ["sh", `${work}.sh`],
    k0sctl: [resolve(process.env.K0SCTL_BINARY ?? ""), "apply"],
  }[tool];

  const started = performance.now();
  const { stdout, stderr } = await promisify(execFile)(program!, args, { env, cwd: home, timeout: TIMEOUT_MS });
  const seconds = (performance.now() - started) / 1000;

  // The next command must start a service of its own.
  while (existsSync(addressFile(slipwayHome))) {
    if (performance.now() - started > TIMEOUT_MS) throw new Error("The embedded service did not end.");
    await sleep(50);
  }
  return { seconds, output: stderr + stdout };
}
