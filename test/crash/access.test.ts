import { expect, it } from "vitest";
import { accessIn, identitiesIn, kubeconfigFor, revoke, statusFor, storedGrants } from "../support/access.ts";
import { HOUR } from "../support/clock.ts";
import { cutAtEveryWrite, sortsOf } from "../support/crash.ts";
import { addCluster } from "../support/kubernetes/index.ts";
import type { World } from "../support/world.ts";

const REF = "doks/staging";

let cluster: Awaited<ReturnType<typeof addCluster>>;
let kubeconfig: string;

async function arrange(world: World) {
  cluster = await addCluster(world);
}

async function arrangeAccess(world: World) {
  await arrange(world);
  kubeconfig = await kubeconfigFor(world.api, REF);
}

async function expectTidy(world: World) {
  await world.sweepAfter(2 * HOUR);
  expect([await identitiesIn(cluster), await storedGrants(world)]).toEqual([[], []]);
}

it("makes no identity that a revocation would miss, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    arrange,
    request: ({ api }) => kubeconfigFor(api, REF),
    async verify(world) {
      expect(await revoke(world.api, { person: "tester" })).toMatchObject([{ state: "Revoked" }]);
      expect(await identitiesIn(cluster)).toEqual([]);
    },
  });
  expect(sortsOf(cuts)).toEqual(["cluster", "table"]);
});

it("finishes a revocation, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    arrange: arrangeAccess,
    request: ({ api }) => revoke(api, { person: "tester" }),
    async verify(world) {
      expect(await accessIn(world.api)).toMatchObject([{ state: "Revoked" }]);
      expect(await statusFor(kubeconfig, "/api/v1/pods")).toBe(401);
      await expectTidy(world);
    },
  });
  expect(sortsOf(cuts)).toEqual(["cluster", "table"]);
});

it("tidies a lapsed identity, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    arrange: arrangeAccess,
    request: ({ sweepAfter }) => sweepAfter(2 * HOUR),
    verify: expectTidy,
  });
  expect(sortsOf(cuts)).toContain("cluster");
});
