import { createStore } from "../../lambdas/engine/store/store.ts";
import { aDoksCluster } from "./specs.ts";
import type { World } from "./world.ts";

/** A fleet to list: one staging cluster that is applied, and copies of its record, of which every other is in prod. */
export async function storeFleet({ api, clock, runtime, storage }: World, size: number) {
  await api.apply(aDoksCluster({}, { labels: { env: "staging" } }));
  await runtime.workflows.idle();
  const { resources } = createStore(storage.table, storage.blobs, clock);
  const original = (await resources.get({ kind: "DigitalOceanCluster", name: "staging" }))!;
  for (let number = 1; number < size; number++) {
    const desired = { ...original.desired, labels: { env: number % 2 ? "prod" : "staging" } };
    const copy = { ...original, name: `cluster-${number}`, desired };
    await resources.update(copy, () => copy);
  }
}
