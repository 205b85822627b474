import { afterAll, expect, it, vi } from "vitest";
import { DAY, HOUR, MINUTE } from "../../support/clock.ts";
import { holdNext, REF, webCount, withWeb, worldWith } from "../../support/digitalocean.ts";
import { pool } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

vi.stubEnv("TABLE", "disk");
afterAll(() => vi.unstubAllEnvs());

const ONE_POOL = { nodePools: [pool("web", 2)] };

it("accepts a request once, even if its write is sent again after the operation has ended", async () => {
  const world = await worldWith(ONE_POOL);
  const { api, storage } = world;
  let isLost = true;
  const put: typeof storage.table.put = async (item, version) => {
    if (item.pk === "resources" && isLost) {
      isLost = false;
      await storage.table.put(item, version);
      await world.sweep();
      await api.apply(withWeb(1));
    }
    return await storage.table.put(item, version);
  };
  await world.restart({ ...storage, table: { ...storage.table, put } });

  const operation = await api.apply(withWeb(3));
  expect(operation).toMatchObject({ state: "Succeeded", resource: { generation: 2 } });
  expect(webCount(world)).toBe(1);
});

it.each(["running", "failed"])(
  "needs a new approval for a %s deletion that is cancelled and sent again",
  async (state) => {
    const world = await worldWith(ONE_POOL);
    const { api, digitalOcean, storage } = world;
    const awaiting = await api.requestDeletion(REF);
    const look = holdNext(world, "GET");
    const approved = await api.submitApproval(awaiting);
    await look.reached;
    if (state === "failed") {
      digitalOcean.failNext({ method: "DELETE", with: 403 });
      look.release();
      expect((await api.follow(approved)).state).toBe("Failed");
      // No execution starts, so the cancellation is still queued when the deletion comes again.
      world.runtime.workflows.stop();
    }

    await api.cancel(REF);
    const again = await api.ok("DELETE", `/v1/resources/${REF}`);
    look.release();
    await world.runtime.workflows.idle();
    await world.restart(storage);
    await world.sweep();
    expect([(await api.follow(again)).state, digitalOcean.clusters().length]).toEqual(["AwaitingApproval", 1]);
  },
);

it("gives new notice when a countdown that was suspended goes on after its end", async () => {
  const world = await startWorld();
  const { api, digitalOcean } = world;
  await api.approve(await api.apply(withWeb(1, { ttl: "8h" })));
  await world.sweepAfter(7 * HOUR);
  expect((await api.apply(withWeb(1, { ttl: "30d" }))).state).toBe("AwaitingApproval");
  await world.sweepAfter(DAY);

  await api.follow(await api.cancel(REF));
  await world.runtime.workflows.idle();
  await world.sweepAfter(5 * MINUTE);
  expect(digitalOcean.clusters()).toHaveLength(1);
  await world.sweepAfter(HOUR);
  expect(digitalOcean.clusters()).toEqual([]);
});
