import { expect, it } from "vitest";
import { cutAtEveryWrite, sortsOf } from "../support/crash.ts";
import {
  aCluster,
  bringUp,
  controlsOf,
  machineNames,
  membersOf,
  nameOf,
  REF,
  sweeps,
  watchDeletions,
} from "../support/machines/cluster.ts";
import type { World } from "../support/world.ts";

const scenario = { world: { machines: true }, isLong: true, thinning: 4 };

async function expectOnly(world: World, names: string[], made: number) {
  const things = controlsOf(world).inventory();
  expect((await world.api.status(REF)).phase).toBe("Ready");
  expect([machineNames(world), membersOf(world), world.hardware.made.length, things]).toEqual([
    names,
    names,
    made,
    [...new Set(things)],
  ]);
}

it("makes each thing once, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    ...scenario,
    arrange: ({ api }) => api.apply(aCluster({ workers: 0 })),
    request: ({ api }, waiting) => api.submitApproval(waiting),
    verify: (world) => expectOnly(world, ["controller-1"], 1),
  });
  expect(sortsOf(cuts)).toEqual(["documents", "host", "provider", "secrets", "table"]);
});

it("replaces a machine, and deletes none that is a member", async () => {
  let early: string[];
  await cutAtEveryWrite({
    ...scenario,
    async arrange(world) {
      await bringUp(world);
      early = watchDeletions(world);
      return world.api.apply(aCluster({ large: ["workers"] }));
    },
    request: ({ api }, waiting) => api.submitApproval(waiting),
    async verify(world) {
      await expectOnly(world, ["controller-1", "web-3"], 3);
      expect(early).toEqual([]);
    },
  });
});

it("heals a machine once", async () => {
  await cutAtEveryWrite({
    ...scenario,
    async arrange(world) {
      await bringUp(world, { workers: 2 });
      await controlsOf(world).remove("machine", nameOf(world, "web-2"));
      await sweeps(world, 1);
    },
    request: (world) => sweeps(world, 1),
    async verify(world) {
      await world.sweep();
      await expectOnly(world, ["controller-1", "web-3", "web-4"], 4);
    },
  });
});

it("leaves nothing in the account", async () => {
  await cutAtEveryWrite({
    ...scenario,
    async arrange(world) {
      await bringUp(world, { workers: 0 });
      return world.api.requestDeletion(REF);
    },
    request: ({ api }, waiting) => api.submitApproval(waiting),
    async verify(world) {
      expect([
        controlsOf(world).inventory(),
        await world.api.list(),
        await world.storage.vault.list("ssh-keys/"),
      ]).toEqual([[], [], []]);
    },
  });
});
