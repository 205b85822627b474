import { expect, it } from "vitest";
import { cutAtEveryWrite, sortsOf } from "../support/crash.ts";
import { REF, webCount, withWeb } from "../support/digitalocean.ts";

it("scales a pool and holds it, wherever the service is cut", async () => {
  const cuts = await cutAtEveryWrite({
    isLong: true,
    arrange: ({ api }) => api.apply(withWeb(3)),
    // Downwards, since that is what a sweep would undo if the hold were lost.
    request: ({ api }) => api.ok("POST", `/v1/tasks/scale/${REF}`, { pools: { web: 1 }, hold: "12h", mayShrink: true }),
    async verify(world) {
      await world.sweep();
      expect(await world.api.status(REF)).toMatchObject({ phase: "Ready", holds: [{ pool: "web", count: 1 }] });
      expect(webCount(world)).toBe(1);
    },
  });
  expect(sortsOf(cuts)).toEqual(["documents", "provider", "table"]);
});
