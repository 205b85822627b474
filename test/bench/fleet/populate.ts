/** Large fleets of converged DigitalOcean clusters. */
import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import { randomId } from "../../../lambdas/engine/ids.ts";
import { vaultName } from "../../../lambdas/engine/secrets.ts";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import { markTag } from "../../../lambdas/vendors/digitalocean/mark.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { createWorld, type World } from "../../support/world.ts";
import { withLeanStores } from "./stores.ts";

/** A token may make 5,000 requests an hour, and twelve sweeps of this many take 612 of them. */
const PER_ACCOUNT = 10_000;

/** `hasApis` gives each cluster a Kubernetes API that its stored kubeconfig opens. */
export async function aFleetOf(clusters: number, { hasApis = true } = {}) {
  const world = await withLeanStores(await createWorld());
  const tokens: string[] = [];
  const names: string[] = [];
  for (let left = clusters; left > 0; left -= PER_ACCOUNT) {
    const [credential, token] = [`account-${tokens.length}`, `dop_v1_${randomId()}`];
    world.digitalOcean.addToken({ token, uuid: randomUUID() });
    await world.api.ok("PUT", `/v1/credentials/digitalocean/${credential}`, { value: token });
    tokens.push(token);
    names.push(...(await fill(world, credential, Math.min(left, PER_ACCOUNT), hasApis)));
  }
  return { world, tokens, names };
}

/** Applies one cluster, and copies it in the store and at the provider: applying each would take hours. */
async function fill({ api, clock, digitalOcean, storage }: World, credential: string, count: number, hasApis: boolean) {
  const [first, ...others] = Array.from({ length: count }, (_, index) => `${credential}-cluster-${index}`);
  await api.apply(aDoksCluster({ credential }, { name: first }));
  const store = createStore(storage.table, storage.blobs, clock);
  const original = (await store.resources.get({ kind: "DigitalOceanCluster", name: first! }))!;
  const revision = await store.documents.get<object>(original.desired.revision);
  const serviceId = await store.serviceId();
  const copies = others.map((name) => ({ name, uid: randomId() }));
  const ids = digitalOcean.copyCluster(
    first!,
    copies.map(({ name, uid }) => ({ name, tags: [markTag({ serviceId, resourceId: uid })] })),
  );

  const { kubernetes } = digitalOcean;
  const kubeconfig = (await storage.vault.get(vaultName.kubeconfig(original.uid)))!;
  const { tokens } = kubernetes.cluster(String(original.outputs.id)).state;
  await pLimit(16).map(copies, async ({ name, uid }, index) => {
    if (hasApis) {
      Object.assign(kubernetes.cluster(ids[index]!).state.tokens, tokens);
      await storage.vault.put(vaultName.kubeconfig(uid), kubeconfig.replace(String(original.outputs.id), ids[index]!));
    }
    const digest = await store.documents.put({ ...revision, metadata: { name, labels: {} } });
    const text = JSON.stringify({ ...original, name, uid })
      .replaceAll(original.desired.revision, digest)
      .replaceAll(String(original.outputs.id), ids[index]!);
    await store.resources.update({ kind: original.kind, name }, () => JSON.parse(text));
  });
  return [first!, ...others];
}

export async function applyReady({ api }: World, resource) {
  const { phase, message } = await api.apply(resource);
  if (phase !== "Ready") throw new Error(`${resource.metadata.name} is not Ready: ${message}`);
}
