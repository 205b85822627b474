/** The benchmark's parts. run.ts starts this inside the lab's namespaces, which take away whatever a failure leaves. */
import { cpus, loadavg } from "node:os";
import { compare } from "./compare.ts";
import { measureDelays } from "./delays.ts";
import { readOptions } from "./options.ts";
import { ROUND_TRIP_MS } from "./relay.ts";
import { report } from "./report.ts";

const COMPARISONS = {
  real: { controllers: 1, workers: 3 },
  "stand-in": { controllers: 3, workers: 27 },
};

const options = readOptions();
const { K0S_BINARY = "" } = process.env;
console.info(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]!.toFixed(1)}`);

for (const part of options.parts) {
  // The lab chooses its k0s by this variable.
  process.env.K0S_BINARY = part === "stand-in" ? "" : K0S_BINARY;
  if (part === "delays") {
    await measureDelays(options.rounds);
    continue;
  }
  const { controllers, workers } = COMPARISONS[part];
  const size = { controllers, workers: options.workers ?? workers };
  console.info(`\n${part} k0s, ${size.controllers} + ${size.workers} hosts, ${ROUND_TRIP_MS} ms of added round trip`);
  report(await compare(size, options), size);
}
