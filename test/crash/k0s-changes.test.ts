import { expect, it } from "vitest";
import { cutAtEveryWrite, sortsOf } from "../support/crash.ts";
import { at, clusterOn, NEXT, REF } from "../support/k0s.ts";
import type { World } from "../support/world.ts";

const world = { hosts: 2, fleet: { readyAfter: { polls: 0 } } };
const PAIR = ["controller", "worker"];

it("upgrades a cluster and leaves no node cordoned, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    isLong: true,
    world,
    arrange: (before) => before.api.apply(clusterOn(before, PAIR)),
    request: (during) => during.api.submit(clusterOn(during, PAIR, at(NEXT))),
    async verify({ api, fleet }) {
      expect(await api.status(REF)).toMatchObject({ phase: "Ready", outputs: { version: NEXT } });
      expect(fleet.clusters()).toMatchObject([
        { nodes: [{ ready: true, unschedulable: false, version: "v1.35.1+k0s" }] },
      ]);
    },
  });
  expect(sortsOf(cuts)).toEqual(["documents", "host", "secrets", "table"]);
});

it("removes a controller with its node, on one approval, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    isLong: true,
    world,
    async arrange(before) {
      await before.api.apply(clusterOn(before, ["controller", "controller+worker"]));
      return before.api.apply(clusterOn(before, ["controller"]));
    },
    request: ({ api }, awaiting) => api.submitApproval(awaiting),
    async verify({ api, fleet, hosts }) {
      expect((await api.status(REF)).phase).toBe("Ready");
      expect(fleet.clusters()).toMatchObject([{ members: [{ running: true }], nodes: [] }]);
      expect(fleet.clusters()[0]!.events.join()).not.toContain("quorum-lost");
      expect(hosts[1]!.exists("/etc/k0s/slipway-owner")).toBe(false);
    },
  });
  expect(sortsOf(cuts)).toEqual(["documents", "host", "table"]);
});

it("restores a backup on one approval, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    isLong: true,
    world: { ...world, hosts: 1 },
    async arrange(before) {
      const { api } = before;
      await api.apply(clusterOn(before, ["controller"]));
      await api.follow(await api.ok("POST", `/v1/tasks/backup/${REF}`));
      const [{ id: from }] = (await api.ok("GET", `/v1/backups/${REF}`)).items;
      return api.follow(await api.ok("POST", `/v1/tasks/restore/${REF}`, { from }));
    },
    request: ({ api }, awaiting) => api.submitApproval(awaiting),
    async verify({ api, fleet }) {
      expect((await api.status(REF)).phase).toBe("Ready");
      expect(fleet.clusters()).toMatchObject([{ members: [{ running: true }] }]);
      expect(fleet.clusters()[0]!.events).toContain("restore host-1");
    },
  });
  expect(sortsOf(cuts)).toEqual(["documents", "host", "secrets", "table"]);
});

it("applies new manifests, prunes the old and forgets neither, wherever the service is cut", async () => {
  const withMap = (during: World, name?: string) =>
    clusterOn(during, ["controller"], {
      manifests: name ? [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name } }] : [],
    });
  const names = ({ fleet }: World) =>
    fleet.kubernetes("GET", "/api/v1/namespaces/default/configmaps").items.map(({ metadata }) => metadata.name);
  await cutAtEveryWrite({
    isLong: true,
    world: { ...world, hosts: 1 },
    arrange: (before) => before.api.apply(withMap(before, "old")),
    request: (during) => during.api.submit(withMap(during, "new")),
    async verify(after) {
      expect(names(after)).toEqual(["new"]);
      await after.api.apply(withMap(after));
      expect(names(after)).toEqual([]);
    },
  });
});
