import { describe, expect, it } from "vitest";
import { AFTER_NEXT, at, CURRENT, clusterOn, idOf, k0sIn, NEXT, REF, worldWith } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

const PAIR = ["controller", "worker"];
const IGNORING = ["controller", { role: "worker", installFlags: ["--ignore-pre-flight-checks=True"] }];
const ON_V1 = { workerProfiles: [{ name: "default", values: { failCgroupV1: false } }] };
const useCgroupV1 = (host) => host.write("/sys/fs/cgroup/memory/tasks", "");

it("stops no node for an upgrade that a worker's cgroup v1 would not survive", async () => {
  const world = await worldWith(PAIR);
  for (const host of world.hosts) useCgroupV1(host);
  const refusal = {
    code: "PreflightFailed",
    host: idOf(world.hosts[1]!),
    message: expect.stringContaining("cgroup v1"),
    remedy: expect.stringContaining("failCgroupV1"),
  };
  // k0s's own check passes in this release, and the flag means nothing to the kubelet.
  expect((await world.apply(PAIR, at(NEXT))).failure).toMatchObject(refusal);
  expect((await world.apply(IGNORING, at(NEXT))).failure).toMatchObject(refusal);
  expect(world.news()).toEqual([]);

  await world.converge(PAIR, at(NEXT, ON_V1));
  world.news();
  expect((await world.apply(PAIR, at(AFTER_NEXT, ON_V1))).failure).toMatchObject(refusal);
  expect(world.news()).toEqual([]);
  await world.converge(IGNORING, at(AFTER_NEXT, ON_V1));
});

it("refuses an old containerd drop-in, and puts a new one in place only while its host is stopped", async () => {
  const dst = "/etc/k0s/containerd.d/mirror.toml";
  const dropIn = (data: string) => [{ role: "single", files: [{ dst, data }] }];
  const world = await worldWith(dropIn("version = 2\n"), at(NEXT));
  const host = world.hosts[0]!;
  for (const data of ["version = 2\n", '[plugins."io.containerd.grpc.v1.cri"]\n']) {
    expect((await world.apply(dropIn(data), at(AFTER_NEXT))).failure).toMatchObject({
      message: expect.stringContaining(dst),
      remedy: expect.stringContaining("version 3"),
    });
  }
  expect(world.news()).toEqual([]);

  const atRestart: string[] = [];
  host.intercept = (command) => void (command.includes("control stop") && atRestart.push(host.read(dst)));
  await world.converge(dropIn("version = 3\n"), at(AFTER_NEXT));
  expect(atRestart).toEqual(["version = 2\n", "version = 3\n"]);
});

describe("a restore", () => {
  async function backedUp(roles: string[], hosts: number, spec?: object) {
    const world = await worldWith(roles, spec, { hosts });
    await world.api.follow(await world.api.ok("POST", `/v1/tasks/backup/${REF}`));
    const [{ id: from }] = (await world.api.ok("GET", `/v1/backups/${REF}`)).items;
    world.news();
    const restore = async (outlines: string[], spec?: object) => {
      const resource = clusterOn(world, outlines, spec);
      return world.api.approve(
        await world.api.follow(await world.api.ok("POST", `/v1/tasks/restore/${REF}`, { from, resource })),
      );
    };
    return { ...world, restore };
  }

  it.each([
    ["member", ["controller+worker"]],
    ["new host", ["controller+worker", "worker"]],
  ])("wipes nothing if a %s would not start", async (_sort, roles) => {
    const world = await backedUp(["controller+worker"], 2);
    const unfit = world.hosts[roles.length - 1]!;
    useCgroupV1(unfit);
    expect((await world.restore(roles, at(NEXT))).failure).toMatchObject({
      code: "PreflightFailed",
      host: idOf(unfit),
    });
    expect(world.news()).toEqual([]);
    expect(await world.restore(roles, at(NEXT, ON_V1))).toMatchObject({ state: "Succeeded" });
  });

  it.each(["kuberouter", "calico"])("of %s takes no chart's provider for the network's", async (provider) => {
    const charts = [{ name: "dns", chartname: "acme/dns", namespace: "dns", values: "provider: custom\n" }];
    const spec = at(CURRENT, { extensions: { helm: { charts } }, network: { provider } });
    const world = await backedUp(["controller"], 1, spec);
    expect(await world.restore(["controller"], spec)).toMatchObject({ state: "Succeeded" });
  });

  it("is refused under another network provider than the archive's", async () => {
    const world = await backedUp(["controller"], 1);
    await world.api.delete(REF);
    world.hosts[0]!.write("/sys/class/dmi/id/sys_vendor", "DigitalOcean\n");
    expect((await world.restore(["controller"])).failure!.message).toContain("provider set to kuberouter");
    const asBefore = at(CURRENT, { network: { provider: "kuberouter" } });
    expect(await world.restore(["controller"], asBefore)).toMatchObject({ state: "Succeeded" });
  });
});

it("stops nothing for a flag that k0s does not have", async () => {
  const world = await worldWith(["single"]);
  const { failure } = await world.apply([{ role: "single", installFlags: ["--debgu"] }], at(CURRENT));
  expect(failure!.message).toContain("unknown flag: --debgu");
  expect(world.news()).toEqual([]);
});

it.each([[PAIR], [["single"]]])("installs nothing of %j if a host would not start", async (roles) => {
  const world = k0sIn(await startWorld({ hosts: roles.length }));
  useCgroupV1(world.hosts.at(-1));
  expect((await world.apply(roles, at(AFTER_NEXT))).failure).toMatchObject({ code: "PreflightFailed" });
  expect(world.hosts.map((host) => host.snapshot().serviceStarts)).toEqual(roles.map(() => 0));
});

it("asks a new host after its own hook", async () => {
  const world = k0sIn(await startWorld({ hosts: 2 }));
  useCgroupV1(world.hosts[1]);
  const hooks = { install: { before: ["rm -r /sys/fs/cgroup/memory"] } };
  await world.converge(["controller", { role: "worker", hooks }], at(AFTER_NEXT));
  expect(world.cluster().nodes).toMatchObject([{ ready: true }]);
});
