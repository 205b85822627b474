import { expect, it } from "vitest";
import { SIMULATOR_TOKEN } from "../../../../../local/simulators/digitalocean/index.ts";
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
  short,
  watchDeletions,
  worldWith,
} from "../../../../support/machines/cluster.ts";
import { aK0sCluster } from "../../../../support/specs.ts";
import { startWorld } from "../../../../support/world.ts";

it("rolls every controller under one reviewed plan, with never fewer than three behind the balancer", async () => {
  const world = await worldWith({ controllers: 3, workers: 0 });
  const { api, hetzner, hardware } = world;
  const [controls, early, seen] = [controlsOf(world), watchDeletions(world), new Set<string>()];
  hetzner.intercept = () => {
    const balanced = controls.balanced().map(short);
    seen.add(
      `${balanced.length >= 3} ${balanced.every((name) => membersOf(world).includes(name))} ${controls.machines().length <= 4}`,
    );
    return undefined;
  };
  const larger = aCluster({ controllers: 3, workers: 0, large: ["controllers"] });
  const { fingerprint } = await api.preview(larger);
  expect(await api.approve(await api.apply(larger, `?fingerprint=${fingerprint}`))).toMatchObject({ phase: "Ready" });
  expect([membersOf(world), early, [...seen]]).toEqual([
    ["controller-4", "controller-5", "controller-6"],
    [],
    ["true true true"],
  ]);
  expect(new Set(controls.machines().map(({ placementId }) => placementId))).toEqual(new Set([expect.any(String)]));
  expect(hardware.made).toHaveLength(6);
});

it("scales pools, and gives a lone controller company and a balancer", async () => {
  const world = await worldWith({ workers: 2 });
  const early = watchDeletions(world);
  expect(
    controlsOf(world)
      .openingsOf(nameOf(world, "controller-1"))
      .map(({ port }) => port),
  ).toEqual([22, 6443]);
  await bringUp(world, { controllers: 3, workers: 1 });
  expect([membersOf(world), early]).toEqual([["controller-1", "controller-4", "controller-5", "web-2"], []]);
  expect(machineNames(world)).toEqual(membersOf(world));
  expect(
    controlsOf(world)
      .openingsOf(nameOf(world, "controller-1"))
      .map(({ port }) => port),
  ).toEqual([22]);
  expect((await world.api.apply(aCluster({ controllers: 3, workers: 2 }))).state).toBe("Succeeded");
});

it("makes no replacement while another node is unwell", async () => {
  const world = await worldWith({ workers: 2, machines: { healing: { enabled: false } } });
  world.hardware.host("web-3").setFault("not-ready");
  const outcome = await world.api.approve(
    await world.api.apply(aCluster({ workers: 2, large: ["workers"], machines: { healing: { enabled: false } } })),
  );
  expect([outcome.failure?.message, world.hardware.made.length]).toEqual([
    expect.stringMatching(/healthy.*web-3 is not Ready/),
    3,
  ]);
});

it("repairs the firewall, and mends it first if the service's address has changed", async () => {
  const world = await worldWith({ workers: 0, machines: { allowSsh: ["203.0.113.0/24"] } });
  const controls = controlsOf(world);
  const before = controls.openingsOf(nameOf(world, "controller-1"));
  controls.openPort(10250);
  await world.sweepAfter(HOUR);
  expect(controls.openingsOf(nameOf(world, "controller-1"))).toEqual(before);

  const host = world.hardware.host("controller-1");
  await host.setReachable(false);
  world.hetzner.intercept = ({ path }, when) =>
    path.endsWith("set_rules") && when === "after" ? host.setReachable(true).then(() => undefined) : undefined;
  Object.assign(world.env, { SLIPWAY_SSH_SOURCES: "198.51.100.8" });
  await world.restart();
  await world.sweepAfter(HOUR);
  expect(controls.openingsOf(host.hostname)[0]!.sources).toContain("198.51.100.8/32");
  expect((await world.api.status(REF)).phase).toBe("Ready");
});

it("adds machines beside hosts of one's own, and takes them away again", async () => {
  const world = await startWorld({ machines: true, hosts: 1 });
  const own = aK0sCluster(world.fleet, ["controller"]);
  await world.api.apply(own);
  await bringUp(world, { machines: { controllers: undefined }, spec: { hosts: own.spec.hosts } });
  expect(membersOf(world)).toEqual(["host-1", "web-1"]);
  expect(await world.api.approve(await world.api.apply(own))).toMatchObject({ phase: "Ready" });
  expect([membersOf(world), controlsOf(world).inventory()]).toEqual([["host-1"], []]);
});

it("restores a backup on new machines when the only controller is gone", async () => {
  const world = await worldWith();
  const { api } = world;
  await api.follow(await api.ok("POST", `/v1/tasks/backup/${REF}`));
  await controlsOf(world).remove("machine", nameOf(world, "controller-1"));
  await world.sweepAfter(HOUR);
  expect((await api.apply(aCluster())).failure).toMatchObject({ code: "ControllersGone" });

  const [{ id }] = (await api.ok("GET", `/v1/backups/${REF}`)).items;
  const restored = await api.approve(await api.follow(await api.ok("POST", `/v1/tasks/restore/${REF}`, { from: id })));
  expect(restored, restored.message).toMatchObject({ state: "Succeeded", phase: "Ready" });
  expect(machineNames(world)).toEqual(["controller-3", "web-2"]);
});

it("checks the order before it makes anything", async () => {
  const world = await startWorld({
    machines: true,
    digitalOcean: { accounts: [{ token: SIMULATOR_TOKEN, dropletLimit: 10 }] },
  });
  const fieldsOf = async (machines: object, provider?: "digitalocean") => {
    const { failure } = await world.api.apply(aCluster({ provider, machines }));
    return failure?.problems?.map(({ field, message }) => (provider ? message : field));
  };
  expect(await fieldsOf({ location: "nowhere" })).toContain("spec.machines.location");
  expect(await fieldsOf({ pools: [{ name: "a", size: "cpx99", count: 1 }] })).toEqual(["spec.machines.pools[0].size"]);
  expect(await fieldsOf({ controllers: { size: "cpx22", image: "plan9" } })).toEqual([
    "spec.machines.controllers.image",
  ]);
  expect(await fieldsOf({ pools: [{ name: "a", size: "s-2vcpu-4gb", count: 10 }] }, "digitalocean")).toEqual([
    expect.stringContaining("has room for"),
  ]);
  expect([world.hetzner.writes(), world.digitalOcean.writes()]).toEqual([[], []]);

  await bringUp(world, { workers: 0 });
  expect(await fieldsOf({ location: "hel1" })).toEqual(["spec.machines.location"]);
  const orphaning = await world.api.requestDeletion(REF, "?orphan=true");
  expect([summariesOf(orphaning), orphaning.plan!.warnings, machineNames(world)]).toEqual([
    ["Forget it"],
    [expect.stringContaining("go on being billed")],
    ["controller-1"],
  ]);
});

it("replaces a lone controller, whose workers follow the API to its new address", async () => {
  const world = await worldWith();
  const { plan } = await bringUp(world, { large: ["controllers"] });
  expect([plan!.warnings, membersOf(world)]).toEqual([["The API's address changes."], ["controller-3", "web-2"]]);
  const { endpoint, machines } = (await world.api.status(REF)).outputs;
  expect(await world.api.kubeconfig(REF)).toContain(endpoint);
  expect(endpoint).toContain(machines.at(-1).publicAddress);
});

it("leaves nodes to the vendor's cloud controller, with their IDs and addresses", async () => {
  const world = await worldWith({ machines: { cloudProvider: true } });
  const { id, privateAddress } = (await world.api.status(REF)).outputs.machines.at(-1);
  const unit = world.hardware.host("web-2").read("/etc/systemd/system/k0sworker.service");
  for (const flag of ["--enable-cloud-provider", `--node-ip=${privateAddress}`, `--provider-id=hcloud://${id}`])
    expect(unit).toContain(flag);
});
