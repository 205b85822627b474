import { expect, it } from "vitest";
import { editPool } from "../../../support/by-hand.ts";
import { DAY, HOUR, MINUTE, SkippingClock } from "../../../support/clock.ts";
import { REF, webCount } from "../../../support/digitalocean.ts";
import { aMember, planRollout, rollOut } from "../../../support/rollouts.ts";
import { putInForce } from "../../../support/settings.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";
import { startWorld, type World } from "../../../support/world.ts";

const prod = (count: number, spec?: object, env = "prod") =>
  aDoksCluster({ nodePools: [pool("web", count)], ...spec }, { labels: { env } });
const SATURDAY = { where: "env=prod", opens: "0 2 * * SAT", for: "4h" };

/** On a Tuesday at noon, with a cluster of three nodes. */
async function worldWith(settings: object, spec?: object) {
  const clock = new SkippingClock();
  const tuesday = (Math.floor(clock.now() / (7 * DAY)) + 1) * 7 * DAY + 5 * DAY;
  clock.advance(tuesday + 12 * HOUR - clock.now());
  const world = await startWorld({ clock });
  await world.api.apply(prod(3, spec));
  await putInForce(world, settings);
  const after = (days: number, hours: number) => new Date(tuesday + days * DAY + hours * HOUR).toISOString();
  return { world, api: world.api, after };
}

const sweepAt = (world: World, time: string, offset = 0) =>
  world.sweepAfter(Date.parse(time) + offset - world.clock.now());

it("holds a disruptive change until it opens, and nothing that is safe", async () => {
  const { world, api, after } = await worldWith({ windows: [SATURDAY] });
  const windowOpensAt = after(4, 2);
  expect(await api.apply(prod(4))).toMatchObject({ state: "Succeeded" });
  expect((await api.preview(prod(2))).plan).toMatchObject({
    windowOpensAt,
    warnings: [expect.stringContaining("T02:00Z")],
  });
  expect(await api.apply(prod(2))).toMatchObject({ state: "AwaitingWindow" });
  expect(await api.reconcile(REF)).toMatchObject({ state: "AwaitingWindow" });

  await editPool(world, "web", { count: 3 });
  await sweepAt(world, windowOpensAt, -10 * MINUTE);
  expect(await api.status(REF)).toMatchObject({ phase: "AwaitingWindow", windowOpensAt });
  expect(webCount(world)).toBe(4);
  const scaling = await api.ok("POST", `/v1/tasks/scale/${REF}`, { pools: { web: 1 }, hold: "1h", mayShrink: true });
  expect((await api.follow(scaling)).failure).toMatchObject({ code: "Guarded" });

  // A window that no sweep saw is missed.
  await sweepAt(world, windowOpensAt, 4 * HOUR);
  expect([await api.status(REF), webCount(world)]).toMatchObject([{ windowOpensAt: after(11, 2) }, 4]);
  await sweepAt(world, after(11, 2));
  expect([(await api.status(REF)).phase, webCount(world)]).toEqual(["Ready", 2]);
});

it("lets work that has begun run to its end", async () => {
  const { world, api, after } = await worldWith({ windows: [SATURDAY] });
  await api.approve(
    await api.apply(prod(3, { version: "1.34", nodePools: [pool("web", 2, { size: "s-4vcpu-8gb" })] })),
  );
  expect((await api.status(REF)).phase).toBe("AwaitingWindow");
  await sweepAt(world, after(4, 6), -5000);
  expect(await api.status(REF)).toMatchObject({ phase: "Ready" });
  expect(world.clock.now()).toBeGreaterThan(Date.parse(after(4, 6)));
});

it("is overridden with a reason, for that change alone", async () => {
  const { world, api } = await worldWith({ windows: [SATURDAY] });
  await api.apply(prod(2));
  const path = `/v1/resources/${REF}?now=true`;
  expect((await api.request("PUT", path, prod(2))).body.problems).toMatchObject([
    { field: "now", message: "needs a reason" },
  ]);
  await api.follow((await api.request("PUT", path, prod(2), { "Slipway-Message": "Outage" })).body);
  expect(webCount(world)).toBe(2);
  expect((await api.history(REF)).slice(0, 2)).toMatchObject([
    { state: "Succeeded", skipsWindow: true, requestedBy: "tester", reason: { message: "Outage" } },
    { state: "Superseded" },
  ]);
  expect((await api.delete(REF)).state).toBe("AwaitingWindow");
});

it("goes by the labels and the settings that are in force", async () => {
  const { world, api } = await worldWith({ windows: [SATURDAY, { where: "env=dev", opens: "* * * * *", for: "1h" }] });
  const moved = await api.apply(prod(2, {}, "dev"));
  expect(moved.message).toBe("Needs approval: Free it from the window for env=prod");
  expect((await api.approve(moved)).state).toBe("AwaitingWindow");
  await putInForce(world, {});
  await world.sweep();
  expect(webCount(world)).toBe(2);
});

it("can be a cluster's own", async () => {
  const maintenancePolicy = { day: "thursday", startTime: "04:30" };
  const { world, api, after } = await worldWith({ windows: [{ opens: "maintenancePolicy" }] }, { maintenancePolicy });
  await api.apply(prod(2, { maintenancePolicy }));
  expect((await api.status(REF)).windowOpensAt).toBe(after(2, 4.5));
  await sweepAt(world, after(2, 8));
  expect(webCount(world)).toBe(2);
});

it("holds up no dependent, and then goes before those that wait for it too", async () => {
  const { world, api, after } = await worldWith({ windows: [SATURDAY] });
  const dependent = (count: number) => ({ ...aMember("a-dependent", [pool("web", count)]), dependsOn: [REF] });
  await api.apply(prod(2));
  expect(await api.apply(dependent(2))).toMatchObject({ state: "Succeeded" });
  expect(await api.apply(dependent(1))).toMatchObject({ state: "AwaitingWindow" });
  world.digitalOcean.requests.length = 0;
  await sweepAt(world, after(4, 2));
  await world.sweep();
  expect(world.digitalOcean.writes().flatMap(({ requestBody }) => requestBody?.count ?? [])).toEqual([2, 1]);
});

it("holds a pruning and a rollout's wave, without failing them", async () => {
  const { world, api, after } = await worldWith({ windows: [{ ...SATURDAY, opens: "0 14 * * *" }] });
  await api.apply(aDoksCluster({}, { name: "old" }), "?set=fleet");
  await api.apply(prod(2), "?set=fleet");
  const pruning = await api.approve(await api.requestDeletion("doks/old", "?set=fleet"));
  expect(pruning).toMatchObject({ state: "AwaitingWindow", message: `Waits for the window of ${REF}` });
  await sweepAt(world, after(0, 14));
  await sweepAt(world, after(0, 19));
  expect((await api.list()).map(({ status }) => status.phase)).toEqual(["Ready", "Ready"]);

  expect(await rollOut(api, await planRollout(api, [prod(1)], "100%"))).toMatchObject({ state: "Succeeded" });
  expect(Date.parse((await api.history(REF))[0]!.createdAt)).toBeGreaterThanOrEqual(Date.parse(after(1, 14)));
});
