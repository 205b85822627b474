import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { risksOf, summariesOf, workOf } from "../../../support/api.ts";
import { runCli } from "../../../support/cli.ts";
import { at, CURRENT, clusterOn, idOf, k0sIn, OLDER, REF, THREE, worldWith } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

const HOUR = 60 * 60 * 1000;
const PAIR = ["controller", "worker"];
const STORED = { kind: "K0sCluster", name: "edge" } as const;

const backupsOf = async ({ api }) => (await api.ok("GET", `/v1/backups/${REF}`)).items;
const backUp = async ({ api }) => api.follow(await api.ok("POST", `/v1/tasks/backup/${REF}`));
const restore = async ({ api }, body: object) => api.follow(await api.ok("POST", `/v1/tasks/restore/${REF}`, body));
const aConfigMap = (name: string) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });

async function backedUp(roles = PAIR, spec?: object, options?: object) {
  const world = await worldWith(roles, spec, options);
  expect(await backUp(world)).toMatchObject({ state: "Succeeded" });
  return { ...world, from: (await backupsOf(world))[0].id };
}

async function cutShort({ api, storage, from }) {
  return api.upload((await buffer(await storage.backups.open(STORED, from))).subarray(0, -200));
}

describe("a backup", () => {
  it("comes from a controller that is ready, between its hooks, and repairs nothing", async () => {
    const hooks = { backup: { before: ["echo before >>/tmp/hooks"], after: ["echo after >>/tmp/hooks"] } };
    const world = await worldWith(THREE.map((role) => ({ role, hooks })));
    await world.hosts[0]!.run("systemctl stop k0scontroller");
    world.news();
    expect(await backUp(world)).toMatchObject({ state: "Succeeded", type: "backup" });
    expect([world.news(), world.hosts[1]!.read("/tmp/hooks")]).toEqual([["backup host-2"], "before\nafter\n"]);
    expect(await backupsOf(world)).toMatchObject([{ origin: "manual", version: "v1.34.3" }]);
  });

  it("that fails keeps nothing, runs its last hooks, and leaves the cluster's status alone", async () => {
    const world = await worldWith([{ role: "single", hooks: { backup: { after: ["echo after >>/tmp/hooks"] } } }]);
    const put: typeof world.storage.backups.put = async (_ref, _id, bytes) => {
      await once(bytes, "readable");
      throw new Error("no space left");
    };
    await world.restart({ ...world.storage, backups: { ...world.storage.backups, put } });
    expect((await backUp(world)).failure).toMatchObject({
      code: "BackupNotStored",
      message: expect.stringContaining("no space left"),
      remedy: expect.stringContaining("storage can be written"),
    });
    expect(world.hosts[0]!.read("/tmp/hooks")).toBe("after\n");

    await world.restart();
    const binary = world.hosts[0]!.read("/usr/local/bin/k0s");
    const failing = 'if [ "$1" = backup ]; then echo half; echo "disk full" >&2; exit 1; fi';
    world.hosts[0]!.write("/usr/local/bin/k0s", binary.replace("\n", `\n${failing}\n`));
    expect((await backUp(world)).failure!.message).toContain("disk full");
    expect(world.hosts[0]!.read("/tmp/hooks")).toBe("after\nafter\n");
    await world.hosts[0]!.run("systemctl stop k0scontroller");
    expect((await backUp(world)).failure!.message).toContain("None of its controllers is ready");
    expect([await backupsOf(world), (await world.api.status(REF)).phase]).toEqual([[], "Ready"]);
  });

  it("is taken on schedule under any drift policy, and only scheduled ones are pruned", async () => {
    const world = await backedUp(["single"]);
    const cluster = clusterOn(world, ["single"], { backups: { every: "6h", keep: 2 } });
    await world.api.apply({ ...cluster, policy: { drift: "ignore" } });
    const [first] = await backupsOf(world);
    await world.sweep();
    expect(await backupsOf(world)).toHaveLength(2);
    for (const _tick of [1, 2]) {
      await world.clock.sleep(6 * HOUR);
      await world.sweep();
    }
    const kept = await backupsOf(world);
    expect(kept.map(({ origin }) => origin)).toEqual(["scheduled", "scheduled", "manual"]);
    expect(kept).not.toContainEqual(first);
  });

  it.each([undefined, 1])("goes by the applied keep while a change of it to %s has failed", async (lower) => {
    const keeping = (keep?: number) => ({ backups: keep && { every: "1h", keep } });
    const world = await worldWith(["controller"], keeping(2), { hosts: 2 });
    const failing = ["controller", { role: "worker", hooks: { install: { before: ["false"] } } }];
    expect(await world.apply(failing, keeping(lower))).toMatchObject({ state: "Failed" });
    for (const _hour of [1, 2]) await world.clock.sleep(HOUR).then(world.sweep);
    expect(await backupsOf(world)).toHaveLength(2);
    expect(await world.apply(PAIR, keeping(1))).toMatchObject({ state: "AwaitingApproval" });
  });

  it("is deleted for a lower keep only after approval, and unattended again from then on", async () => {
    const keeping = (keep: number) => ({ backups: { every: "1h", keep } });
    const world = await worldWith(["single"], keeping(7));
    const ids = async () => (await backupsOf(world)).map(({ id }) => id);
    const anHourOn = () => world.clock.sleep(HOUR).then(world.sweep);
    await anHourOn();
    await anHourOn();
    const before = await ids();
    expect(workOf(await world.converge(["single"], keeping(3)))).toEqual([]);

    // The plan shows the new `keep`, takes the backup that is due, and deletes one more to make room for it.
    await world.clock.sleep(HOUR);
    const awaiting = await world.apply(["single"], keeping(2));
    expect([awaiting.state, risksOf(awaiting), await ids()]).toEqual([
      "AwaitingApproval",
      ["safe", "safe", "destructive", "destructive"],
      before,
    ]);
    await world.approve(awaiting);
    const [newest, ...older] = await ids();
    expect(older).toEqual([before[0]]);
    await anHourOn();
    expect([await ids(), (await world.api.status(REF)).phase]).toEqual([[expect.any(String), newest], "Ready"]);

    // Neither a restore nor a pause in the schedule is a way around the approval.
    await world.approve(
      await restore(world, { from: (await ids())[0], resource: clusterOn(world, ["single"], keeping(1)) }),
    );
    await world.sweep();
    expect([(await ids()).length, (await world.api.status(REF)).phase]).toEqual([2, "Drifted"]);
    await world.converge(["single"]);
    expect((await world.apply(["single"], keeping(1))).state).toBe("AwaitingApproval");
  });

  it("of a deleted cluster is neither counted nor deleted by a new cluster of its name", async () => {
    const spec = { backups: { every: "1h", keep: 1 } };
    const world = await worldWith(["single"], spec);
    const [inherited] = await backupsOf(world);
    await world.api.delete(REF);
    await world.converge(["single"], spec);
    expect(await backupsOf(world)).toEqual([expect.anything(), inherited]);
    const [own] = await backupsOf(world);
    await world.approve(await restore(world, { from: own.id }));
    await world.clock.sleep(HOUR).then(world.sweep);
    expect(await backupsOf(world)).toEqual([expect.not.objectContaining({ id: own.id }), inherited]);
  });

  it("is refused for a kind that has none, and for an etcd that is not k0s's own", async () => {
    const world = await worldWith(["controller"]);
    expect((await world.api.request("POST", "/v1/tasks/backup/doks/staging")).body.detail).toContain("has no backups");
    const externalCluster = { endpoints: ["https://10.0.0.9:2379"], etcdPrefix: "edge" };
    const spec = { ...at("v1.34.3+k0s.0", { storage: { etcd: { externalCluster } } }), backups: {} };
    const { failure } = await world.api.preview(clusterOn(world, ["controller"], spec));
    expect(JSON.stringify(failure)).toContain("backs up no etcd but its own");
  });
});

describe("a restore", () => {
  it("wipes the hosts only after approval, and brings back what the backup held", async () => {
    const world = await backedUp(PAIR, { manifests: [aConfigMap("kept")] });
    const { id } = world.cluster();
    await world.converge(PAIR, { manifests: [aConfigMap("later")] });
    await world.converge(PAIR);
    world.news();

    const awaiting = await restore(world, { from: world.from });
    expect([awaiting.state, risksOf(awaiting), world.news()]).toEqual([
      "AwaitingApproval",
      ["safe", "safe", "safe", "destructive", "destructive"],
      [],
    ]);
    await world.approve(awaiting);
    expect(world.cluster()).toMatchObject({ id, applied: [expect.stringContaining("kept")], nodes: [{ ready: true }] });
    world.news();
    await world.api.reconcile(REF);
    expect([summariesOf(await world.converge(PAIR)), world.news()]).toEqual([[], []]);
  });

  it("goes onto other machines when the old ones are gone, which are not given up for a damaged archive", async () => {
    const world = await backedUp(["controller"], {}, { hosts: 2 });
    const { id } = world.cluster();
    await world.hosts[0]!.powerOff();
    const resource = clusterOn(world, [undefined, "controller"]);
    const damaged = await world.api.approve(await restore(world, { from: await cutShort(world), resource }));
    expect(damaged.message).toContain(`read the archive on ${idOf(world.hosts[1]!)}`);

    const operation = await restore(world, { from: world.from, resource });
    expect([operation.state, summariesOf(operation)]).toEqual([
      "AwaitingApproval",
      [/^Check that backup/, /^Download/, /^Check that k0s would start/, /^Give up/].map((start) =>
        expect.stringMatching(start),
      ),
    ]);
    await world.approve(operation);
    expect(world.cluster()).toMatchObject({ id, members: [{ peerAddress: "10.0.0.12", running: true }] });
  });

  it("wipes nothing for a damaged archive, an older k0s, or a protected cluster", async () => {
    const world = await backedUp(["single"]);
    const { from } = world;
    const cluster = clusterOn(world, ["single"]);
    world.news();
    const failures = [
      await world.api.approve(await restore(world, { from: await cutShort(world) })),
      await restore(world, { from, resource: clusterOn(world, ["single"], at(OLDER)) }),
      await restore(world, { from, resource: { ...cluster, policy: { protect: true } } }),
    ].map(({ message }) => message);
    expect(failures).toEqual(
      [/read the archive/, /cannot start from/, /protected/].map((words) => expect.stringMatching(words)),
    );
    expect(world.news()).toEqual([]);
    expect((await world.api.request("DELETE", `/v1/backups/${REF}/${from}`)).body.code).toBe("InUse");
    await expect(restore(world, { from, resource: cluster })).rejects.toThrow("Protected");
  });

  it("installs nothing on a fresh host for a damaged archive, however often it is tried", async () => {
    const world = k0sIn(await startWorld({ hosts: 1 }));
    const from = await world.api.upload(Buffer.from("not an archive"));
    const first = await restore(world, { from, resource: clusterOn(world, ["single"]) });
    for (const { message } of [first, await world.api.reconcile(REF)]) expect(message).toContain("read the archive");
    expect(["/usr/local/bin/k0s", "/etc/k0s"].filter((path) => world.hosts[0]!.exists(path))).toEqual([]);
  });

  it("is refused, as a backup is, where kine's database is not SQLite", async () => {
    const on = (dataSource: string) => at(CURRENT, { storage: { type: "kine", kine: { dataSource } } });
    const postgres = on("postgres://k0s:marker-password@127.0.0.1:1/k0s");
    const world = await backedUp(["single"], on("sqlite:///var/lib/k0s/db/state.db?mode=rwc"));
    await world.converge(["single"], postgres);
    world.news();
    const refusal = {
      code: "Refused",
      message: expect.stringContaining("kine.dataSource: is not an SQLite file"),
      remedy: expect.stringContaining("own tools"),
    };
    expect((await backUp(world)).failure).toMatchObject(refusal);
    expect((await restore(world, { from: world.from })).failure).toMatchObject(refusal);
    expect((await world.apply(["single"], { ...postgres, backups: {} })).failure).toMatchObject(refusal);
    expect(world.news()).toEqual([]);
    expect(world.everythingButSecrets()).not.toContain("marker-password");
  });

  it("that fails after the wipe is not turned into an empty cluster by an apply", async () => {
    const world = await backedUp(["single"]);
    const [{ id }, { from }] = [world.cluster(), world];
    const failing = clusterOn(world, [{ role: "single", hooks: { apply: { before: ["false"] } } }]);
    expect((await world.api.approve(await restore(world, { from, resource: failing }))).state).toBe("Failed");
    expect((await world.apply(["single"])).message).toContain("has not finished");
    await world.approve(await restore(world, { from }));
    expect(world.cluster().id).toBe(id);
  });

  it("keeps its backup from being pruned while it awaits approval", async () => {
    const world = await worldWith(["single"], { backups: { every: "1h", keep: 1 } });
    const [{ id: from }] = await backupsOf(world);
    const awaiting = await restore(world, { from });
    await world.clock.sleep(HOUR);
    await world.sweep();
    expect((await backupsOf(world)).map(({ id }) => id)).toEqual([expect.any(String), from]);
    await world.approve(awaiting);
  });
});

it("backs up, deletes and restores from the command line, from a file too", async () => {
  const world = await worldWith(["single"]);
  const { id } = world.cluster();
  const env = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
  const slipway = (...args: string[]) => runCli(args, { env });
  const backup = JSON.parse((await slipway("backup", "edge", "-o", "json")).stdout);
  const [archive, spec] = ["archive", "spec.json"].map((name) => join(world.storage.uploadsFolder, "..", name));
  writeFileSync(archive, await buffer(await world.storage.backups.open(STORED, backup.id)));
  writeFileSync(spec, JSON.stringify(clusterOn(world, ["single"])));

  expect((await slipway("restore", REF, "--yes")).code).toBe(3);
  await world.api.delete(REF);
  expect((await slipway("backup", "list", REF)).stdout).toContain(backup.id);
  expect((await slipway("backup", "delete", REF, backup.id, "--yes")).code).toBe(0);
  expect((await slipway("restore", "-f", spec, "--yes")).stderr).toContain("has no backups");
  expect(await slipway("restore", "-f", spec, "--from", archive, "--yes")).toMatchObject({ code: 0 });
  expect(world.cluster().id).toBe(id);
});
