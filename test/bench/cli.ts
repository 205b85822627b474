/** How long short commands take, from starting Node to its exit: `npm run bench:cli`. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { TokenCache } from "../../cli/kubeconfig/cache.ts";
import { CLI, NOWHERE, spawnCli } from "../support/cli.ts";
import { median, spread } from "./statistics.ts";

const RUNS = 21;
const LONGEST_MEDIAN_MS = 300;
const [NODE, PLUGIN, GET] = ["Node alone", "the exec plugin, from its cache", "get, on a running service"];
/** As multiples of Node's own start. */
const SLOWEST = { [PLUGIN]: 1.5, [GET]: 4 };

// No service is there, so the plugin fails unless it answers from its cache. The sizes are those of a real cluster's.
const request = ["kubeconfig", "doks/staging", "--exec-credential", "0123456789ab", "--endpoint", NOWHERE];
const home = mkdtempSync(join(tmpdir(), "slipway-bench-"));
const env = { HOME: home, SLIPWAY_HOME: home, KUBERNETES_EXEC_INFO: "x".repeat(1700) };
const cached = { reply: "x".repeat(1300), since: Date.now(), until: Date.now() + 3600_000 };

const cases = Object.entries({
  [NODE]: ["-e", ""],
  [PLUGIN]: [CLI, ...request],
  "--help": [CLI, "--help"],
  "completing a flag": [CLI, "__complete", "slipway apply --"],
  "validate -f examples/doks.yaml": [CLI, "validate", "-f", "examples/doks.yaml"],
  "validate -f examples": [CLI, "validate", "-f", "examples"],
  [GET]: [CLI, "get"],
}).map(([name, args]) => ({ name, args, times: [] as number[] }));

const slipway = (...args: string[]) => execFileSync(process.execPath, [CLI, ...args], { env, stdio: "pipe" });
const service = spawnCli(["serve", "--sandbox"], { env });
const exited = once(service, "exit");
try {
  await Promise.race([once(service.stdout, "data"), exited]);
  // With no service there, the next command would start a real one.
  if (service.exitCode !== null) throw new Error("The sandbox did not start.");
  slipway("apply", "-f", "examples/doks.yaml", "--yes");
  if (!slipway("get").includes("Ready")) throw new Error("The sandbox lists no cluster.");

  // In turns, so that a busy moment falls on all alike.
  for (let run = 0; run < RUNS; run++) {
    // For another process, as it is for each new kubectl.
    new TokenCache(request, env).write(0, cached);
    for (const { args, times } of cases) {
      const start = performance.now();
      execFileSync(process.execPath, args, { env, stdio: "pipe" });
      times.push(performance.now() - start);
    }
  }
} finally {
  service.kill();
  await exited;
  rmSync(home, { recursive: true });
}

const ratioOf = (times: number[]) => median(times) / median(cases[0]!.times);
console.table(
  cases.map(({ name, times }) => ({
    name,
    "ms, median and range": spread(times, 0),
    "times Node alone": Number(ratioOf(times).toFixed(2)),
  })),
);
console.log(`Load average over the last minute: ${loadavg()[0]!.toFixed(1)}`);

for (const { name, times } of cases) {
  const isLong = median(times) > LONGEST_MEDIAN_MS;
  const isSlow = ratioOf(times) > (SLOWEST[name] ?? Infinity);
  if (isLong) console.error(`${name} takes over ${LONGEST_MEDIAN_MS} ms.`);
  if (isSlow) console.error(`${name} takes over ${SLOWEST[name]} times as long as Node alone.`);
  if (isLong || isSlow) process.exitCode = 1;
}

await import("./files.ts");
