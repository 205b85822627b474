/** How long the commands that need no service take, from starting Node to its exit: `npm run bench:cli`. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { TokenCache } from "../../cli/kubeconfig/cache.ts";
import { CLI, NOWHERE } from "../support/cli.ts";
import { median } from "./statistics.ts";

const RUNS = 21;
const LONGEST_MEDIAN_MS = 300;
/** As a multiple of Node's own start. */
const SLOWEST_PLUGIN = 1.5;

// No service is there, so the plugin fails unless it answers from its cache. The sizes are those of a real cluster's.
const request = ["kubeconfig", "doks/staging", "--exec-credential", "0123456789ab", "--endpoint", NOWHERE];
const env = { HOME: mkdtempSync(join(tmpdir(), "slipway-bench-")), KUBERNETES_EXEC_INFO: "x".repeat(1700) };
const cached = { reply: "x".repeat(1300), since: Date.now(), until: Date.now() + 3600_000 };

const cases = Object.entries({
  "Node alone": ["-e", ""],
  "the exec plugin, from its cache": [CLI, ...request],
  "--help": [CLI, "--help"],
  "completing a flag": [CLI, "__complete", "slipway apply --"],
  "validate -f examples/doks.yaml": [CLI, "validate", "-f", "examples/doks.yaml"],
  "validate -f examples": [CLI, "validate", "-f", "examples"],
}).map(([name, args]) => ({ name, args, times: [] as number[] }));

// In turns, so that a busy moment falls on all alike.
for (let run = 0; run < RUNS; run++) {
  // For another process, as it is for each new kubectl.
  new TokenCache(request, env).write(0, cached);
  for (const { args, times } of cases) {
    const start = performance.now();
    execFileSync(process.execPath, args, { env, stdio: "pipe" });
    times.push(Number((performance.now() - start).toFixed(1)));
  }
}
rmSync(env.HOME, { recursive: true });
console.table(cases.map(({ name, times }) => ({ name, "median ms": median(times), fastest: Math.min(...times) })));
console.log(`Load average over the last minute: ${loadavg()[0]!.toFixed(1)}`);

for (const { name } of cases.filter(({ times }) => median(times) > LONGEST_MEDIAN_MS)) {
  console.error(`${name} takes over ${LONGEST_MEDIAN_MS} ms.`);
  process.exitCode = 1;
}

const ratio = median(cases[1]!.times) / median(cases[0]!.times);
console.log(`The exec plugin takes ${ratio.toFixed(2)} times as long as Node alone, and may take ${SLOWEST_PLUGIN}.`);
if (ratio > SLOWEST_PLUGIN) process.exitCode = 1;

await import("./files.ts");
