/** `npm run bench:fleet [-- PART...]`. See fleet-speed.md and change-speed.md in docs/operations/. */
import { cpus, loadavg } from "node:os";
import { BUNDLE_ENV } from "../bundle-env.ts";
import { measureAddOns } from "./add-ons.ts";
import { measureBurst } from "./burst.ts";
import { measureChain } from "./chain.ts";
import { measureClusters } from "./clusters.ts";
import { measureCost } from "./cost.ts";
import { measureCreate } from "./create.ts";
import { measureCrowd, measureCrowdOnFunctions } from "./crowd.ts";
import { bundleFunction } from "./functions.ts";
import { measureScale } from "./scale.ts";

const PARTS = {
  scale: measureScale,
  "add-ons": measureAddOns,
  burst: measureBurst,
  create: measureCreate,
  crowd: measureCrowd,
  "crowd-lambda": measureCrowdOnFunctions,
  chain: measureChain,
  cost: measureCost,
  clusters: measureClusters,
};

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
