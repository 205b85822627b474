import { expect, it } from "vitest";
import { summariesOf } from "../../../../support/api.ts";
import { HOUR } from "../../../../support/clock.ts";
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
  worldWith,
} from "../../../../support/machines/cluster.ts";
import type { World } from "../../../../support/world.ts";

const kill = (world: World, name: string) => controlsOf(world).powerOff(nameOf(world, name), { forGood: true });
const restarts = ({ hetzner }: World) => hetzner.writes().filter(({ path }) => /poweron|reset/.test(path)).length;

it("replaces a dead worker and a dead controller by sweeps alone, up to its cap", async () => {
  const events: { machine?: string }[] = [];
  const telemetry = { count() {}, publish: async (event) => void events.push(event) };
  const world = await worldWith({ controllers: 3, workers: 2 }, { telemetry });
  const early = watchDeletions(world);

  await kill(world, "web-4");
  await sweeps(world, 2);
  expect([restarts(world), world.hardware.made.length]).toEqual([1, 5]);
  await sweeps(world, 1);
  await kill(world, "controller-1");
  await sweeps(world, 3);
  expect(membersOf(world)).toEqual(["controller-2", "controller-3", "controller-7", "web-5", "web-6"]);
  expect([machineNames(world), early, (await world.api.status(REF)).phase]).toEqual([membersOf(world), [], "Ready"]);
  expect(events.flatMap(({ machine }) => machine ?? [])).toEqual(["web-4", "controller-1"]);
  expect((await world.api.history(REF))[0]!.message).toContain("Retire controller-1, which has died");

  // A third has to wait for the hour to pass. Its address may be a stranger's by then, and is not dialled.
  world.hardware.onDestroy = undefined;
  await controlsOf(world).remove("machine", nameOf(world, "web-5"));
  await sweeps(world, 1);
  expect((await world.api.status(REF)).phase).toBe("Degraded");
  await sweeps(world, 1);
  expect([(await world.api.status(REF)).message, world.hardware.made.length]).toEqual([
    expect.stringContaining("Apply it again to: Retire web-5"),
    7,
  ]);
  await world.sweepAfter(HOUR);
  expect([membersOf(world).slice(-2), world.hardware.strangers]).toEqual([["web-6", "web-8"], []]);
});

it("restarts what a restart cures, and replaces nothing that may be alive", async () => {
  const world = await worldWith({ controllers: 1, workers: 3 });
  const { api, hardware } = world;
  await controlsOf(world).powerOff(nameOf(world, "web-2"));
  await sweeps(world, 3);
  await hardware.hang("web-3");
  await sweeps(world, 3);
  expect([restarts(world), (await api.status(REF)).phase]).toEqual([2, "Ready"]);

  // Only the service is cut off: from one machine, and then from all.
  for (const name of ["web-2", "controller-1"]) {
    await hardware.host(name).setReachable(false);
    await sweeps(world, 3);
  }
  for (const name of ["web-2", "controller-1"]) await hardware.host(name).setReachable(true);

  await api.pause(REF);
  await kill(world, "web-2");
  await sweeps(world, 3);
  await kill(world, "web-3");
  await api.resume(REF);
  await sweeps(world, 4);
  expect((await api.status(REF)).message).toContain("2 of 4 machines are unhealthy");
  expect([restarts(world), hardware.made.length]).toEqual([2, 4]);
});

it("replaces nothing without a quorum", async () => {
  const world = await worldWith({ controllers: 3, workers: 2 });
  for (const name of ["controller-2", "controller-3"]) await kill(world, name);
  await sweeps(world, 4);
  expect([(await world.api.status(REF)).message, world.hardware.made.length]).toEqual([
    expect.stringContaining("no quorum"),
    5,
  ]);
});

it("leaves a machine that is gone to an approved apply if healing is off, and outlasts setbacks once it is on", async () => {
  const outline = { machines: { healing: { enabled: false } } };
  const world = await worldWith(outline);
  await controlsOf(world).remove("machine", nameOf(world, "web-2"));
  await sweeps(world, 3);
  expect([(await world.api.status(REF)).phase, world.hardware.made.length]).toEqual(["Drifted", 2]);
  const waiting = await world.api.apply(aCluster(outline));
  expect([waiting.state, summariesOf(waiting)[0]]).toEqual(["AwaitingApproval", "Retire web-2, whose machine is gone"]);
  expect([(await world.api.approve(waiting)).phase, membersOf(world)]).toEqual(["Ready", ["controller-1", "web-3"]]);

  // Backups go on while healing waits for capacity.
  await bringUp(world, { workers: 2, spec: { backups: { every: "1h" } } });
  const { api, hardware } = world;
  const controls = controlsOf(world);
  const backups = async () => (await api.ok("GET", `/v1/backups/${REF}`)).items.length;
  controls.setSoldOut(["cpx22"]);
  await controls.remove("machine", nameOf(world, "web-3"));
  await sweeps(world, 2);
  const before = await backups();
  await world.sweepAfter(HOUR);
  expect(await backups()).toBe(before + 1);

  // Its successor is lost before it has joined.
  controls.setSoldOut([]);
  hardware.onBoot = (host) => void host.setFault("crash");
  await world.sweepAfter(HOUR);
  hardware.onBoot = undefined;
  await controls.remove("machine", nameOf(world, "web-5"));
  await world.sweepAfter(HOUR);
  expect([membersOf(world), machineNames(world)]).toEqual(Array(2).fill(["controller-1", "web-4", "web-6"]));
});

it("replaces nothing when the dead machine is one of two", async () => {
  const world = await worldWith();
  await kill(world, "web-2");
  await sweeps(world, 4);
  expect([(await world.api.status(REF)).message, world.hardware.made.length]).toEqual([
    expect.stringContaining("1 of 2 machines are unhealthy"),
    2,
  ]);
});
