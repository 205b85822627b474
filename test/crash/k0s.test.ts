import { expect, it } from "vitest";
import { cutAtEveryWrite, sortsOf } from "../support/crash.ts";
import { aK0sCluster } from "../support/specs.ts";

const REF = "k0s/edge";
const ROLES = ["controller", "controller+worker", "worker"];
const world = { hosts: ROLES.length };

it("builds exactly one cluster of all its hosts, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    world,
    isLong: true,
    request: ({ api, fleet }) => api.submit(aK0sCluster(fleet, ROLES)),
    async verify({ api, fleet, hosts, storage, everythingButSecrets }, cut) {
      // A token whose ID was never stored is known to nobody, and can only run out.
      const [left, ...more] = fleet.clusters()[0]!.tokens;
      if (cut && left && more.length === 0 && !new RegExp(`\\b${left.id}\\b`).test(everythingButSecrets()))
        fleet.expireTokens();
      expect(await api.status(REF)).toMatchObject({ phase: "Ready" });
      expect(fleet.clusters()).toMatchObject([
        {
          members: [{ running: true }, { running: true }],
          nodes: [
            { name: "host-2", ready: true },
            { name: "host-3", ready: true },
          ],
          tokens: [],
        },
      ]);
      const authority = Buffer.from(hosts[0]!.read("/var/lib/k0s/pki/ca.crt")).toString("base64");
      expect(await api.kubeconfig(REF)).toContain(authority);
      expect(await storage.vault.list("kubeconfigs/")).toHaveLength(1);
      expect(await storage.vault.list("secrets/")).toHaveLength(1);
    },
  });
  expect(sortsOf(cuts)).toEqual(["documents", "host", "secrets", "table"]);
});

it("joins a third controller and a worker side by side, wherever the service is cut", async () => {
  const roles = ["controller", "controller", "controller", "worker"];
  await cutAtEveryWrite({
    world: { hosts: roles.length },
    isLong: true,
    arrange: ({ api, fleet }) => api.apply(aK0sCluster(fleet, roles.slice(0, 2))),
    request: ({ api, fleet }) => api.submit(aK0sCluster(fleet, roles)),
    async verify({ api, fleet }) {
      expect(await api.status(REF)).toMatchObject({ phase: "Ready" });
      const members = roles.slice(0, 3).map(() => ({ running: true }));
      expect(fleet.clusters()).toMatchObject([{ members, nodes: [{ name: "host-4", ready: true }] }]);
    },
  });
});
