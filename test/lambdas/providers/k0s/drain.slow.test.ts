import { expect, it } from "vitest";
import { at, REBUILT, REF, worldWith } from "../../../support/k0s.ts";
import { addPod, PODS } from "./pods.ts";

const PAIR = ["controller", "worker"];
const upgrade = (drain: object = {}) => ({ ...at(REBUILT), options: { drain } });
const SCRATCH = { volumes: [{ name: "scratch", emptyDir: {} }] };

it("evicts nothing while its options forbid one pod, and leaves static pods and those of DaemonSets", async () => {
  const world = await worldWith(PAIR);
  const evicted = [
    addPod(world, "bare"),
    addPod(world, "scratch", { owner: "ReplicaSet", spec: SCRATCH }),
    addPod(world, "done", { spec: { ...SCRATCH, restartPolicy: "Never" } }),
  ];
  const kept = [
    addPod(world, "agent", { owner: "DaemonSet" }),
    addPod(world, "static", { annotations: { "kubernetes.io/config.mirror": "1" } }),
  ];
  for (const [option, words] of [
    ["force", "cordoned: pod default/bare would not be made again, which needs force"],
    ["deleteEmptyDirData", "cordoned: pod default/scratch has an emptyDir volume, which needs deleteEmptyDirData"],
    ["ignoreDaemonSets", "cordoned: pod default/agent belongs to a DaemonSet"],
  ]) {
    const { failure } = await world.apply(PAIR, upgrade({ [option!]: false }));
    expect(failure).toMatchObject({ code: "DrainFailed", message: expect.stringContaining(words!) });
    expect(failure!.message).not.toContain("default/done");
    expect(evicted.map((isThere) => isThere())).toEqual([true, true, true]);
  }
  await world.converge(PAIR, upgrade({ gracePeriod: "1m" }));
  expect([...evicted, ...kept].map((isThere) => isThere())).toEqual([false, false, false, true, true]);
  expect(world.cluster().evictions).toContain("bare 60");
});

it("waits for a budget and for a pod to stop, up to its timeout, and names what holds it up", async () => {
  const world = await worldWith(PAIR);
  world.fleet.failDrain("host-2");
  const stuck = addPod(world, "stuck", { finalizers: ["example.com/hold"] });
  const started = world.clock.now();
  const { failure } = await world.apply(PAIR, upgrade({ timeout: "20s" }));
  expect(failure!.message).toMatch(/held-host-2: Cannot evict pod .* budget.*stuck: it has yet to stop/);
  expect(world.clock.now() - started).toBeGreaterThanOrEqual(20_000);
  expect(world.cluster().nodes).toMatchObject([{ unschedulable: true, version: "v1.34.3+k0s" }]);

  world.fleet.failDrain("host-2", false);
  await world.converge(PAIR, upgrade({ timeout: "20s", skipWaitForDeleteTimeout: "5s" }));
  expect([stuck(), (await world.api.status(REF)).outputs.version]).toEqual([true, REBUILT]);
});

it("does not chase a pod that comes back to the cordoned node", async () => {
  const world = await worldWith(PAIR);
  const isThere = addPod(world, "tolerant");
  world.hosts[0]!.intercept = (request, when) => {
    if (when === "before" || request !== `POST ${PODS}/tolerant/eviction`) return;
    // Creation times are in whole seconds.
    world.clock.advance(1000);
    addPod(world, "tolerant");
  };
  await world.converge(PAIR, upgrade({ timeout: "4s" }));
  expect(isThere()).toBe(true);
});
