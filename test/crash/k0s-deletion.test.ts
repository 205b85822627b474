import { expect, it } from "vitest";
import { cutAtEveryWrite, sortsOf } from "../support/crash.ts";
import { aK0sCluster } from "../support/specs.ts";

const REF = "k0s/edge";
const ROLES = ["controller", "controller+worker", "worker"];
const world = { hosts: ROLES.length };

it("wipes every host and forgets the cluster, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    world,
    isLong: true,
    async arrange({ api, fleet }) {
      await api.apply(aK0sCluster(fleet, ROLES));
      return api.requestDeletion(REF);
    },
    request: ({ api }, awaiting) => api.submitApproval(awaiting),
    async verify({ api, fleet, hosts, storage }) {
      expect(await api.list()).toEqual([]);
      expect(fleet.clusters()).toEqual([]);
      // `k0s reset` itself writes containerd.toml.
      const leftovers = hosts.flatMap((host) =>
        Object.keys(host.snapshot().files).filter((path) => /k0s(?!\/containerd)/.test(path)),
      );
      expect(leftovers).toEqual([]);
      expect(await storage.vault.list("kubeconfigs/")).toEqual([]);
    },
  });
  expect(sortsOf(cuts)).toEqual(["documents", "host", "secrets", "table"]);
});
