/** Sweeps of many converged DigitalOcean clusters in one account. */
import pLimit from "p-limit";
import { randomId } from "../../../lambdas/engine/ids.ts";
import { vaultName } from "../../../lambdas/engine/secrets.ts";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import { markTag } from "../../../lambdas/vendors/digitalocean/mark.ts";
import { MINUTE } from "../../support/clock.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { createWorld, type World } from "../../support/world.ts";
import { median, spread } from "../statistics.ts";
import { meteredSweep } from "./meter.ts";
import { verdict } from "./verdict.ts";

const ROUNDS = 3;
const MB = 1e6;

export async function measureScale() {
  const [small, large] = [await sweepsOf(1000), await sweepsOf(10_000)];
  console.table([small.row, large.row]);
  verdict("Provider requests for 1,000", small.row.requests, 10);
  verdict("Provider writes and reconcile executions for 1,000", small.row.writes + small.row.reconciles, 0);
  verdict("Time for 10,000, against 1,000", large.seconds / small.seconds, 12);
  verdict("Peak memory for 10,000, MB", large.row["peak MB"], 256);
  verdict("Largest payload, bytes", large.row["payload bytes"], 256 * 1024);
  verdict("History events", large.row["history events"], 25_000);
}

async function sweepsOf(clusters: number) {
  const world = await createWorld();
  await populate(world, clusters);
  const sweeps = [];
  // The first also tidies, as one a day does. It counts for everything but the time.
  for (let round = 0; round <= ROUNDS; round++) {
    world.clock.advance(5 * MINUTE);
    sweeps.push(await meteredSweep(world));
  }
  await world.stop();
  if (sweeps.some(({ usage }) => usage.clusterRequests < 2 * clusters)) throw new Error("A cluster was not asked.");

  const times = sweeps.slice(1).map(({ seconds }) => seconds);
  const most = (of: (sweep) => number) => Math.round(Math.max(...sweeps.map(of)));
  const row = {
    clusters,
    seconds: spread(times),
    requests: most(({ usage }) => usage.providerRequests),
    "requests to clusters": most(({ usage }) => usage.clusterRequests),
    writes: most(({ providerWrites }) => providerWrites),
    reconciles: most(({ reconciles }) => reconciles),
    "peak MB": most(({ peakBytes }) => peakBytes / MB),
    "longest step, s": most(({ stepSeconds }) => stepSeconds),
    "payload bytes": most(({ payloadBytes }) => payloadBytes),
    "history events": most(({ historyEvents }) => historyEvents),
  };
  return { row, seconds: median(times) };
}

/** Applies one cluster, and copies it in the store and at the provider: applying each would take hours. */
export async function populate({ api, clock, digitalOcean, env, storage }: World, clusters: number) {
  await api.ok("PUT", "/v1/credentials/digitalocean/default", { value: env.DIGITALOCEAN_TOKEN });
  await api.apply(aDoksCluster());
  const store = createStore(storage.table, storage.blobs, clock);
  const original = (await store.resources.get({ kind: "DigitalOceanCluster", name: "staging" }))!;
  const revision = await store.documents.get<object>(original.desired.revision);
  const serviceId = await store.serviceId();
  const copies = Array.from({ length: clusters - 1 }, (_, index) => ({ name: `cluster-${index}`, uid: randomId() }));
  const ids = digitalOcean.copyCluster(
    "staging",
    copies.map(({ name, uid }) => ({ name, tags: [markTag({ serviceId, resourceId: uid })] })),
  );

  const { kubernetes } = digitalOcean;
  const kubeconfig = (await storage.vault.get(vaultName.kubeconfig(original.uid)))!;
  const { tokens } = kubernetes.cluster(String(original.outputs.id)).state;
  await pLimit(16).map(copies, async ({ name, uid }, index) => {
    Object.assign(kubernetes.cluster(ids[index]!).state.tokens, tokens);
    await storage.vault.put(vaultName.kubeconfig(uid), kubeconfig.replace(String(original.outputs.id), ids[index]!));
    const digest = await store.documents.put({ ...revision, metadata: { name, labels: {} } });
    const text = JSON.stringify({ ...original, name, uid })
      .replaceAll(original.desired.revision, digest)
      .replaceAll(String(original.outputs.id), ids[index]!);
    await store.resources.update({ kind: original.kind, name }, () => JSON.parse(text));
  });
}
