import { expect, it } from "vitest";
import { Batcher } from "../../../lambdas/engine/sweep/batches.ts";

const k0s = (name: string, workers?: number) => ({
  kind: "K0sCluster",
  name,
  desired: {},
  outputs: workers === undefined ? {} : { controllers: 1, workers },
});
const doks = (name: string, credential: string) => ({
  kind: "DigitalOceanCluster",
  name,
  desired: { credential: { name: credential } },
});
const addOn = (name: string, within: string) => ({ kind: "AddOn", name, desired: { relations: { within } } });

it.each([
  ["fills a batch with 30 hosts", [k0s("a", 14), k0s("b", 14), k0s("c", 0)], ["ssh: a b", "ssh: c"]],
  ["gives a large cluster its own", [k0s("a", 1), k0s("large", 40), k0s("b", 1)], ["ssh: a b", "ssh: large"]],
  ["takes one of unknown size for large", [k0s("a", 1), k0s("new"), k0s("b", 1)], ["ssh: a b", "ssh: new"]],
  ["keeps credentials apart", [doks("a", "one"), doks("b", "two"), doks("c", "one")], ["cloud: a c", "cloud: b"]],
  [
    "keeps a cluster's add-ons together, and puts clouds first",
    [addOn("a", "k0s/edge"), addOn("b", "doks/x"), addOn("c", "doks/y"), addOn("d", "doks/x")],
    ["cloud: b d c", "ssh: a"],
  ],
])("%s", async (_, resources, expected) => {
  const batcher = new Batcher();
  for (const resource of resources) batcher.add(resource);
  const batches = await batcher.finish({ store: {}, clock: { now: () => 0 } });
  expect(batches.map(({ worker, names }) => `${worker}: ${names.join(" ")}`)).toEqual(expected);
});
