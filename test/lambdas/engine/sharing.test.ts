import { describe, expect, it } from "vitest";
import type { Ports } from "../../../lambdas/engine/ports.ts";
import { shareRead } from "../../../lambdas/engine/sharing/reads.ts";
import { takeTurn } from "../../../lambdas/engine/sharing/turns.ts";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import { DAY, HOUR, LockstepClock, SkippingClock } from "../../support/clock.ts";
import { memoryBlobs, memoryTable } from "../../support/memory-stores.ts";

/** Each call of `process` has a store of its own, as a function has, on the one table. */
function processesWith(clock: SkippingClock) {
  const [table, blobs] = [memoryTable(), memoryBlobs(new Map(), () => {})];
  return { table, process: () => ({ store: createStore(table, blobs, clock), clock }) as unknown as Ports };
}

describe("a shared read", () => {
  const terms = { key: "catalog", maxAgeSeconds: 60, patienceSeconds: 65 };

  function setUp() {
    const clock = new SkippingClock();
    const { table, process } = processesWith(clock);
    let reads = 0;
    const ask = (read = async () => ++reads, change = {}) => shareRead(process(), { ...terms, ...change }, read);
    const startKilledReader = () => new Promise<void>((started) => void ask(() => new Promise(() => started())));
    return { clock, table, ask, startKilledReader };
  }

  it("is made once for all who ask together, and its item expires", async () => {
    const { clock, table, ask } = setUp();
    expect(await Promise.all([ask(), ask(), ask()])).toEqual([1, 1, 1]);
    const { ttl } = (await table.get({ pk: "shared-reads", sk: terms.key }))!;
    expect(ttl! * 1000).toBeLessThanOrEqual(clock.now() + DAY);
  });

  it.each([
    ["it is too old", 61_000],
    ["the clock has been set back", -HOUR],
  ])("is made again once %s", async (_cause, milliseconds) => {
    const { clock, ask } = setUp();
    await ask();
    clock.advance(milliseconds);
    expect(await ask()).toBe(2);
  });

  it("keeps a failure to its reader, and holds nobody up after it", async () => {
    const { table, ask } = setUp();
    await expect(ask(() => Promise.reject(new Error("Refused.")))).rejects.toThrow("Refused.");
    expect((await table.scan()).items).toEqual([]);
  });

  it("is taken over by one of those who wait for a reader that was killed", async () => {
    const { ask, startKilledReader } = setUp();
    await startKilledReader();
    expect(await Promise.all([ask(), ask()])).toEqual([1, 1]);
  });

  it("is not waited for beyond the asker's patience", async () => {
    const { clock, ask, startKilledReader } = setUp();
    await startKilledReader();
    const askedAt = clock.now();
    expect(await ask(undefined, { patienceSeconds: 1 })).toBe(1);
    expect(clock.now() - askedAt).toBeLessThan(10_000);
  });
});

describe("turns", () => {
  it("come so many at once and then at intervals, for each key apart, and fill up again", async () => {
    const clock = new LockstepClock();
    const { process } = processesWith(clock);
    const secondsUntilTurn = async (key = "account") =>
      ((await takeTurn(process(), { key, atOnce: 2, everySeconds: 5 })) - clock.now()) / 1000;

    const waits = await Promise.all(Array.from({ length: 4 }, () => secondsUntilTurn()));
    expect(waits.sort((a, b) => a - b)).toEqual([0, 0, 5, 10]);
    expect(await secondsUntilTurn("another")).toBe(0);
    await clock.sleep(20_000);
    expect([await secondsUntilTurn(), await secondsUntilTurn(), await secondsUntilTurn()]).toEqual([0, 0, 5]);
  });
});
