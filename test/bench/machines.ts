/** `npm run bench:machines`. See docs/operations/k0s-speed.md. */
import { cpus, loadavg } from "node:os";
import { SkippingClock } from "../support/clock.ts";
import { aCluster } from "../support/machines/cluster.ts";
import { createWorld } from "../support/world.ts";
import { verdict } from "./fleet/verdict.ts";

/** About what real k0s takes to serve, and a Node to turn Ready. */
const READY_SECONDS = 10;

async function measure(workers: number) {
  const clock = new SkippingClock({ realShare: 1 });
  const world = await createWorld({ machines: true, clock, fleet: { readyAfter: { seconds: READY_SECONDS } } });
  const waiting = await world.api.apply(aCluster({ controllers: 3, workers }));
  const started = performance.now();
  const { state, message } = await world.api.approve(waiting);
  if (state !== "Succeeded") throw new Error(message);
  const seconds = (performance.now() - started) / 1000;
  const made = world.hetzner.requests.splice(0).length;
  await world.sweep();
  const { length: swept } = world.hetzner.requests;
  console.info(`3 + ${workers}: ${seconds.toFixed(1)} s and ${made} vendor requests, then ${swept} a sweep`);
  await world.stop();
  return { seconds, swept };
}

console.info(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]!.toFixed(1)}`);
const [small, large] = [await measure(3), await measure(30)];
verdict("3 + 30 against 3 + 3", large.seconds / small.seconds, 1.3);
verdict("Vendor requests a sweep", Math.max(small.swept, large.swept), 5);
