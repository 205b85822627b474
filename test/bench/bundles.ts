/** How long each Lambda bundle takes to load, clients and routes included: `npm run bench:bundles`. */
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { loadavg } from "node:os";
import { resolve } from "node:path";
import { BUNDLE_ENV } from "./bundle-env.ts";
import { median, spread } from "./statistics.ts";

const RUNS = 21;
const LONGEST_MEDIAN_MS = 150;
const LOAD = "const start = performance.now(); require(process.argv[1]); console.log(performance.now() - start)";

const node = (...args: string[]) => execFileSync(process.execPath, args, { env: BUNDLE_ENV, encoding: "utf8" });
const bundles = readdirSync("dist/lambdas").map((name) => ({
  name,
  path: resolve(`dist/lambdas/${name}/index.cjs`),
  times: [] as number[],
}));
const bareStarts: number[] = [];

// In turns, so that a busy moment falls on all alike.
for (let run = 0; run < RUNS; run++) {
  const start = performance.now();
  node("-e", "");
  bareStarts.push(performance.now() - start);
  for (const { path, times } of bundles) times.push(Number(node("-e", LOAD, path)));
}

console.table(
  bundles.map(({ name, path, times }) => ({
    bundle: name,
    KiB: Math.round(statSync(path).size / 1024),
    "ms, median and range": spread(times, 0),
    "times Node alone": Number((median(times) / median(bareStarts)).toFixed(1)),
  })),
);
console.log(`Node alone starts and exits in ${spread(bareStarts, 0)} ms.`);
console.log(`Load average over the last minute: ${loadavg()[0]!.toFixed(1)}`);

for (const { name } of bundles.filter(({ times }) => median(times) > LONGEST_MEDIAN_MS)) {
  console.error(`The ${name} bundle takes over ${LONGEST_MEDIAN_MS} ms to load.`);
  process.exitCode = 1;
}
