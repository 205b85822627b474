import { expect, it } from "vitest";
import { editPool } from "../support/by-hand.ts";
import { MINUTE } from "../support/clock.ts";
import { cutAtEveryWrite, sortsOf } from "../support/crash.ts";
import { REF, withWeb } from "../support/digitalocean.ts";
import { startReceiver, type TestReceiver } from "../support/receivers.ts";
import { aSettings } from "../support/settings.ts";
import type { World } from "../support/world.ts";

function arrangeFor(hook: TestReceiver, prepare: (world: World) => Promise<unknown>) {
  return async (world: World) => {
    hook.taken.length = 0;
    await world.api.apply(aSettings({ notify: [{ to: "webhook", url: hook.url }] }));
    await prepare(world);
  };
}

/** A message may come twice, and then has the same ID. */
const distinctTitles = ({ taken }: TestReceiver) => [
  ...new Map(taken.map(({ headers, body }) => [headers["webhook-id"], body.data.title])).values(),
];

it("tells of one trouble and of the end of another, wherever the service is cut", async () => {
  const hook = await startReceiver();
  const cuts = await cutAtEveryWrite({
    isLong: true,
    arrange: arrangeFor(hook, async (world) => {
      await world.api.apply(withWeb(1, { drift: "report" }));
      await editPool(world, "web", { count: 2 });
      await world.sweepAfter(MINUTE);
      await editPool(world, "web", { count: 1 });
      world.digitalOcean.setClusterState("staging", "degraded");
    }),
    request: ({ sweepAfter }) => sweepAfter(MINUTE),
    verify: async () =>
      expect(distinctTitles(hook)).toEqual([`Drifted: ${REF}`, `Degraded: ${REF}`, `Resolved: Drifted: ${REF}`]),
  });
  expect(sortsOf(cuts)).toContain("table");
});

it("gives out no admin credential untold, wherever the service is cut", async () => {
  const hook = await startReceiver();
  const cuts = await cutAtEveryWrite({
    isLong: true,
    arrange: arrangeFor(hook, ({ api }) => api.apply(withWeb(1))),
    request: ({ api }) => api.kubeconfig(REF),
    verify: async () => expect(distinctTitles(hook)[0]).toBe(`Admin credential read: ${REF}`),
  });
  expect(sortsOf(cuts)).toContain("table");
});

it("tells of an overridden window and of a wait for approval, wherever the service is cut", async () => {
  const hook = await startReceiver();
  const cuts = await cutAtEveryWrite({
    isLong: true,
    arrange: arrangeFor(hook, async () => undefined),
    async request({ api }) {
      const reason = { "slipway-message": "A fire" };
      expect(
        (await api.request("PUT", `/v1/resources/${REF}?now=true`, withWeb(1, { ttl: "8h" }), reason)).status,
      ).toBe(202);
    },
    verify: async () =>
      expect(new Set(distinctTitles(hook).map((title) => title.split(":")[0]))).toEqual(
        new Set(["Window overridden", "Awaiting approval"]),
      ),
  });
  expect(sortsOf(cuts)).toContain("table");
});
