import { expect, it } from "vitest";
import { AFTER_NEXT, at, CURRENT, idOf, k0sIn, NEXT, worldWith } from "../../../support/k0s.ts";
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

it("refuses an old containerd drop-in, and takes one that the same change rewrites", async () => {
  const dropIn = (data: string) => [{ role: "single", files: [{ dst: "/etc/k0s/containerd.d/mirror.toml", data }] }];
  const world = await worldWith(dropIn("version = 2\n"), at(NEXT));
  expect((await world.apply(dropIn("version = 2\n"), at(AFTER_NEXT))).failure).toMatchObject({
    message: expect.stringContaining("/etc/k0s/containerd.d/mirror.toml"),
    remedy: expect.stringContaining("version 3"),
  });
  expect(world.news()).toEqual([]);
  await world.converge(dropIn("version = 3\n"), at(AFTER_NEXT));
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
