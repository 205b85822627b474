import { describe, expect, it } from "vitest";
import { summariesOf, workOf } from "../../../support/api.ts";
import { MINUTE } from "../../../support/clock.ts";
import { at, CURRENT, REF, THREE, worldWith } from "../../../support/k0s.ts";

const addressesOf = ({ cluster }) =>
  cluster()
    .members.map(({ peerAddress }) => peerAddress)
    .sort();
const isWiped = (host) => !host.exists("/var/lib/k0s") && !host.exists("/etc/k0s/slipway-owner");

describe("a worker that is to go", () => {
  it.each([
    ["left out", undefined],
    ["marked for reset", { role: "worker", reset: true }],
  ])("is drained, deleted and wiped after approval, when %s", async (_how, outline) => {
    const world = await worldWith(["controller", "worker", "worker"]);
    const roles = ["controller", "worker", outline];
    const awaiting = await world.apply(roles);
    expect([awaiting.state, world.news()]).toEqual(["AwaitingApproval", []]);
    await world.approve(awaiting);
    expect([world.news(), isWiped(world.hosts[2])]).toEqual([
      ["drain host-3", "stop host-3", "delete-node host-3"],
      true,
    ]);
    await world.hosts[2]!.powerOff();
    expect([summariesOf(await world.converge(roles)), (await world.api.status(REF)).phase]).toEqual([[], "Ready"]);
  });

  it("is not wiped while a volume is mounted in its folder (pitfall: erased volumes)", async () => {
    const world = await worldWith(["controller", "worker"]);
    world.hosts[1]!.write("/proc/mounts", "/dev/sdb /var/lib/k0s/kubelet/pods/1/volumes/data ext4 rw,busy 0 0\n");
    const { failure } = await world.api.approve(await world.apply(["controller"]));
    expect([failure!.message, isWiped(world.hosts[1])]).toEqual([expect.stringContaining("still in use"), false]);
  });

  it("has its volumes found however its folder is spelled", async () => {
    const world = await worldWith(["controller", { role: "worker", dataDir: "/data/k0s/" }]);
    world.hosts[1]!.write("/proc/mounts", "/dev/sdb /data/k0s/kubelet/pods/1/volumes/data ext4 rw,busy 0 0\n");
    const { failure } = await world.api.approve(await world.apply(["controller"]));
    expect(failure!.message).toContain("still in use");
  });

  it("is not the same machine at a new address", async () => {
    const world = await worldWith(["controller", "worker"]);
    const operation = await world.converge(["controller", { role: "worker", ssh: { address: "localhost" } }]);
    expect([workOf(operation), world.news()]).toEqual([[], []]);
  });
});

describe("a controller", () => {
  it("is replaced with the new one in first, and its workers are taken along (pitfall: it stays in etcd)", async () => {
    const world = await worldWith([...THREE, "worker"], {}, { hosts: 5 });
    await world.approve(await world.apply([undefined, "controller", "controller", "worker", "controller"]));
    expect(world.news()).toEqual([
      "start host-5",
      "stop host-4",
      "start host-4",
      "leave 10.0.0.11",
      "stop host-1",
      "delete-controlnode host-1",
    ]);
    expect([addressesOf(world), isWiped(world.hosts[0])]).toEqual([["10.0.0.12", "10.0.0.13", "10.0.0.15"], true]);
    expect([(await world.api.status(REF)).phase, world.cluster().nodes]).toMatchObject(["Ready", [{ ready: true }]]);
  });

  it("that is dead is removed without being reached, before its successor joins", async () => {
    const world = await worldWith(THREE, {}, { hosts: 4 });
    await world.hosts[2]!.powerOff();
    world.news();
    const awaiting = await world.apply(["controller", "controller", undefined, "controller"]);
    expect(awaiting.plan!.warnings.join()).toContain("is not wiped");
    await world.approve(awaiting);
    expect(world.news()).toEqual(["leave 10.0.0.13", "delete-controlnode host-3", "start host-4"]);
  });

  it("whose join was cut off leaves etcd before it is wiped", async () => {
    const world = await worldWith(["controller"], {}, { hosts: 2 });
    world.hosts[1]!.intercept = (command) => {
      if (!command.includes("rm -f /etc/k0s/slipway-joining")) return undefined;
      world.clock.advance(5 * MINUTE);
      return "drop";
    };
    await world.apply(["controller", "controller"]);
    world.hosts[1]!.intercept = undefined;
    await world.approve(await world.apply(["controller"]));
    expect(addressesOf(world)).toEqual(["10.0.0.11"]);
  });

  it("leaves etcd under the peer address that its config gave it", async () => {
    const spec = at(CURRENT, { storage: { etcd: { peerAddress: "10.1.0.11" } } });
    const world = await worldWith(["controller"], spec, { hosts: 2 });
    await world.approve(await world.apply([{ role: "controller", reset: true }, "controller"]));
    expect(addressesOf(world)).toEqual(["10.0.0.12"]);
  });

  it("stays if the quorum needs it", async () => {
    const world = await worldWith(THREE);
    await world.hosts[1]!.powerOff();
    const { failure } = await world.apply(["controller", "controller"]);
    expect([failure!.message, addressesOf(world).length]).toEqual([expect.stringContaining("cost the quorum"), 3]);
  });

  it("that was wiped joins again once its old member may go (pitfall: it never rejoins)", async () => {
    const world = await worldWith(THREE);
    await world.hosts[2]!.run("systemctl stop k0scontroller; k0s reset");
    world.news();
    await world.sweep();
    expect([(await world.api.status(REF)).phase, world.news()]).toEqual(["Drifted", []]);
    await world.approve(await world.apply(THREE));
    expect(world.news()).toEqual(["leave 10.0.0.13", "start host-3"]);
  });
});
