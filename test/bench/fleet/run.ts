/** `npm run bench:fleet [-- scale|burst|cost|clusters]`. See docs/operations/fleet-speed.md. */
import { cpus, loadavg } from "node:os";
import { BUNDLE_ENV } from "../bundle-env.ts";
import { measureBurst } from "./burst.ts";
import { measureClusters } from "./clusters.ts";
import { measureCost } from "./cost.ts";
import { bundleFunction } from "./functions.ts";
import { measureScale } from "./scale.ts";

const PARTS = { scale: measureScale, burst: measureBurst, cost: measureCost, clusters: measureClusters };

Object.assign(process.env, BUNDLE_ENV);
await bundleFunction();
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) {
  if (!(name in PARTS)) throw new Error(`Choose from: ${Object.keys(PARTS).join(", ")}.`);
  console.info(
    `\n${name}: ${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]!.toFixed(1)}`,
  );
  await PARTS[name]();
}
