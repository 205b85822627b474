import { describe, expect, it } from "vitest";
import { MINUTE, SkippingClock } from "../../support/clock.ts";
import { aGvc } from "../../support/controlplane.ts";
import { startWorld, type World } from "../../support/world.ts";

/** No wait of two seconds or more ends until the test says so, and so only a wake-up can move a waiter on. */
class HeldClock extends SkippingClock {
  readonly sleepers: (() => void)[] = [];

  override readonly sleep = async (milliseconds: number) => {
    if (milliseconds >= 2000) await new Promise<void>((resolve) => this.sleepers.push(resolve));
    this.advance(milliseconds);
  };

  endWaits() {
    for (const wake of this.sleepers.splice(0)) wake();
  }
}

const link = (index: number) => aGvc({}, { name: `g${index}`, dependsOn: index > 0 ? [`gvc/g${index - 1}`] : [] });
const chainOf = (length: number) => Array.from({ length }, (_, index) => link(index));
const phases = async ({ api }: World) => (await api.list()).map(({ status }) => status.phase);

/** Control Plane answers no request with this method until the result is called. */
function hold({ controlPlane }: World, method: string) {
  let release = () => {};
  const released = new Promise<undefined>((resolve) => {
    release = () => resolve(undefined);
  });
  controlPlane.intercept = (request) => (request.method === method ? released : undefined);
  return release;
}

/** The first link is being made, and all the others are asleep. */
async function waitingChain(length: number, wrap = (table: World["storage"]["table"]) => table) {
  const clock = new HeldClock();
  const world = await startWorld({ clock });
  await world.restart({ ...world.storage, table: wrap(world.storage.table) });
  const release = hold(world, "POST");
  for (const document of chainOf(length)) await world.api.submit(document);
  await expect.poll(() => clock.sleepers.length).toBe(length - 1);
  return { world, clock, release };
}

describe("a change that waits for another", () => {
  it("is woken when that ends, and its earlier run keeps the embedded service no longer", async () => {
    const { world, release } = await waitingChain(10);
    release();
    await expect.poll(() => phases(world)).toEqual(Array(10).fill("Ready"));
    expect(world.controlPlane.writes().map(({ requestBody }) => requestBody.name)).toEqual(
      chainOf(10).map((each) => each.metadata.name),
    );
    await expect.poll(() => world.runtime.workflows.isIdle).toBe(true);
  });

  it("is woken when what uses it has been deleted", async () => {
    const { world, clock, release } = await waitingChain(3);
    const { api, controlPlane } = world;
    release();
    await expect.poll(() => phases(world)).toEqual(Array(3).fill("Ready"));
    clock.endWaits();

    const releaseDeletions = hold(world, "DELETE");
    for (const name of ["g2", "g1", "g0"]) await api.submitApproval(await api.requestDeletion(`gvc/${name}`));
    await expect.poll(() => clock.sleepers.length).toBe(2);
    releaseDeletions();
    await expect.poll(() => api.list()).toEqual([]);
    const deletions = controlPlane.writes().filter(({ method }) => method === "DELETE");
    expect(deletions.map(({ path }) => path.split("/").at(-1))).toEqual(["g2", "g1", "g0"]);
  });

  it("is woken even after it has given up", async () => {
    const world = await startWorld();
    for (const index of [2, 1]) expect((await world.api.apply(link(index))).failure!.code).toBe("Blocked");
    await world.api.apply(link(0));
    await world.runtime.workflows.idle();
    expect(await phases(world)).toEqual(Array(3).fill("Ready"));
  });

  it.each([
    ["its own timer", (_world: World, clock: HeldClock) => clock.endWaits()],
    ["the sweep", (world: World) => world.runtime.workflows.startSweep({})],
  ])("goes on by %s if the wake-up is lost", async (_backstop, standIn) => {
    const { world, clock, release } = await waitingChain(2, (table) => ({
      ...table,
      list: (pk, ...rest) => (pk === "waiters" ? Promise.reject(new Error("Throttled.")) : table.list(pk, ...rest)),
    }));
    release();
    await expect.poll(() => world.logs.map(({ message }) => message)).toContain("Waiters not woken");
    expect((await phases(world))[1]).not.toBe("Ready");
    await standIn(world, clock);
    await expect.poll(() => phases(world)).toEqual(["Ready", "Ready"]);
  });

  it("is cancelled without waiting for its timer, and is not woken after that", async () => {
    const { world, clock, release } = await waitingChain(2);
    expect((await world.api.follow(await world.api.cancel("gvc/g1"))).state).toBe("Cancelled");
    release();
    clock.endWaits();
    await world.runtime.workflows.idle();
    expect(world.controlPlane.writes().map(({ requestBody }) => requestBody.name)).toEqual(["g0"]);
  });

  it("stays asleep while it is paused, and goes on once resumed", async () => {
    const { world, clock, release } = await waitingChain(2);
    await world.api.pause("gvc/g1");
    release();
    await expect.poll(() => phases(world)).toContain("Ready");
    clock.endWaits();
    await world.runtime.workflows.idle();
    expect(world.controlPlane.writes()).toHaveLength(1);
    await world.api.resume("gvc/g1");
    await expect.poll(() => phases(world)).toEqual(["Ready", "Ready"]);
  });

  it("has a whole minute's patience from when that stops, however long it has slept", async () => {
    const { world, clock, release } = await waitingChain(2);
    clock.advance(10 * MINUTE);
    await world.api.pause("gvc/g0");
    release();
    await expect.poll(() => clock.sleepers.length).toBe(2);
    expect((await world.api.status("gvc/g1")).isBusy).toBe(true);
  });

  it("has a new minute's patience after a pause", async () => {
    const clock = new HeldClock();
    const { api, runtime } = await startWorld({ clock });
    await api.submit(link(1));
    await expect.poll(() => clock.sleepers.length).toBe(1);
    await api.pause("gvc/g1");
    clock.endWaits();
    await runtime.workflows.idle();
    clock.advance(60 * MINUTE);
    await api.resume("gvc/g1");
    await expect.poll(() => clock.sleepers.length).toBe(1);
    expect((await api.status("gvc/g1")).isBusy).toBe(true);
  });

  it("costs reads in proportion to the length of a chain that is submitted at once", async () => {
    async function readsFor(length: number) {
      let reads = 0;
      const { world, release } = await waitingChain(length, (table) => ({
        ...table,
        get: (key) => table.get(key).finally(() => reads++),
        getMany: (keys) => table.getMany(keys).finally(() => (reads += keys.length)),
      }));
      release();
      await expect.poll(() => world.logs.filter(({ state }) => state === "Succeeded").length).toBe(length);
      return reads;
    }
    expect(await readsFor(40)).toBeLessThanOrEqual(2.2 * (await readsFor(20)));
  });
});
