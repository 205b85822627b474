/** Sweeps of many converged DigitalOcean clusters. See docs/operations/fleet-speed.md. */
import { randomId } from "../../../lambdas/engine/ids.ts";
import { MINUTE } from "../../support/clock.ts";
import type { World } from "../../support/world.ts";
import { median, spread } from "../statistics.ts";
import { meteredSweep } from "./meter.ts";
import { aFleetOf } from "./populate.ts";
import { verdict } from "./verdict.ts";

const ROUNDS = 3;
const MB = 1e6;

export async function measureScale() {
  const fleets = [];
  for (const clusters of [10_000, 100_000]) fleets.push(await sweepsOf(clusters, { vendorOnly: true }));
  fleets.push(await sweepsOf(10_000, { vendorOnly: false }));
  console.table(fleets.map(({ row }) => row));
  const [small, large, withHealth] = fleets;
  verdict("Seconds for 10,000", small!.seconds, 20);
  verdict("Time for 100,000, against 10,000", large!.seconds / small!.seconds, 12);
  verdict("Peak memory for 100,000, MB", large!.row["peak MB"], 256);
  verdict("Peak memory for 10,000 with health, MB", withHealth!.row["peak MB"], 256);
  verdict("Provider writes and reconcile executions", Math.max(...fleets.map(({ row }) => row.changes)), 0);
}

async function sweepsOf(clusters: number, { vendorOnly }: { vendorOnly: boolean }) {
  const { world, tokens } = await aFleetOf(clusters, { hasApis: !vendorOnly });
  const [sweeps, bare] = [[], [] as number[]];
  // The first also tidies, as one a day does. It counts for everything but the times.
  for (let round = 0; round <= ROUNDS; round++) {
    world.clock.advance(5 * MINUTE);
    sweeps.push(await meteredSweep(world, { vendorOnly }));
    if (round > 0) bare.push(await bareSweep(world, tokens));
  }
  await world.stop();
  if (!vendorOnly && sweeps.some(({ usage }) => usage.clusterRequests < 2 * clusters))
    throw new Error("A cluster was not asked.");

  const times = sweeps.slice(1).map(({ seconds }) => seconds);
  const most = (of: (sweep) => number) => Math.round(Math.max(...sweeps.map(of)));
  const row = {
    clusters,
    health: !vendorOnly,
    seconds: spread(times),
    "bare seconds": spread(bare),
    "workers' CPU, s": spread(sweeps.slice(1).map(({ usage }) => usage.cpuSeconds)),
    requests: most(({ usage }) => usage.providerRequests),
    "to clusters": most(({ usage }) => usage.clusterRequests),
    changes: most(({ providerWrites, reconciles }) => providerWrites + reconciles),
    "peak MB": most(({ peakBytes }) => peakBytes / MB),
    "longest step, s": most(({ stepSeconds }) => stepSeconds),
    "payload bytes": most(({ payloadBytes }) => payloadBytes),
    "history events": most(({ historyEvents }) => historyEvents),
  };
  return { row, seconds: median(times) };
}

/** The seconds that it takes only to list the accounts, and to read and write back every record. */
async function bareSweep({ digitalOcean, storage: { table } }: World, tokens: string[]) {
  const started = performance.now();
  for (const token of tokens) {
    const headers = { authorization: `Bearer ${token}` };
    for (let url = `${digitalOcean.url}/v2/kubernetes/clusters?per_page=200`; url; )
      url = (await (await fetch(url, { headers })).json()).links?.pages?.next;
  }
  let cursor: string | undefined;
  do {
    const { items, next } = await table.list("resources", "", cursor);
    await Promise.all(items.map((item) => table.put({ ...item, version: randomId() }, item.version)));
    cursor = next;
  } while (cursor);
  return (performance.now() - started) / 1000;
}
