import { describe, expect, it } from "vitest";
import { summariesOf } from "../../../support/api.ts";
import { HOST_WRITE } from "../../../support/crash.ts";
import { generateKeyPair, STAND_IN_VERSION } from "../../../support/hosts/index.ts";
import { aK0sCluster } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

const REF = "k0s/edge";
const idOf = ({ port }: { port: number }) => `127.0.0.1:${port}`;
const withConfig = (spec: object) => ({ k0s: { version: STAND_IN_VERSION, config: { spec } } });

describe("a host that cannot be used", () => {
  it.each([
    ["HostUnreachable", { port: 1 }],
    ["KeyRejected", { key: generateKeyPair().privateKey }],
    ["KeyUnusable", { key: "not a key" }],
    ["NoRoot", { user: "nobody" }],
    ["HostKeyChanged", { hostKey: generateKeyPair().publicKey }],
  ])("fails the install with %s in good time, and no host is touched", async (code, ssh) => {
    const { api, fleet, hosts } = await startWorld({ hosts: 3 });
    const before = hosts.map((host) => host.snapshot());
    const cluster = aK0sCluster(fleet, ["controller", "worker", { role: "worker", ssh }]);

    const { failure, createdAt, finishedAt } = await api.apply(cluster);
    const host = idOf(cluster.spec.hosts[2]!.ssh);
    expect(failure).toMatchObject({ code, host, message: expect.stringContaining(host), remedy: expect.any(String) });
    // By the service's own clock, on which waits are skipped but counted.
    const mayBeBooting = ["HostUnreachable", "KeyRejected"].includes(code);
    expect(Date.parse(finishedAt!) - Date.parse(createdAt)).toBeLessThan(mayBeBooting ? 180_000 : 60_000);
    expect(hosts.map((each) => each.snapshot())).toEqual(before);
    expect(await api.delete(REF)).toMatchObject({ state: "Succeeded" });
  });

  it("is refused if it belongs to another cluster, or has a k0s of someone else's", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 2 });
    await api.apply(aK0sCluster(fleet, ["controller"], {}, { name: "first" }));
    hosts[1]!.write("/var/lib/k0s/kubelet.conf", "");
    const { failure } = await api.apply(aK0sCluster(fleet, ["controller", "worker"]));
    expect(failure!.problems).toMatchObject([
      { host: idOf(hosts[0]!), message: expect.stringContaining("another cluster") },
      { host: idOf(hosts[1]!), message: expect.stringContaining("did not make") },
    ]);
  });

  it("is refused if another has the same name or address", async () => {
    const { api, fleet } = await startWorld({
      hosts: 3,
      fleet: { hosts: [{}, { hostname: "Twin" }, { hostname: "twin" }] },
    });
    const { failure } = await api.preview(
      aK0sCluster(fleet, [{ role: "controller", privateAddress: "10.0.0.12" }, "worker", "worker"]),
    );
    expect(failure!.problems!.map(({ field }) => field)).toEqual([
      "spec.hosts[2].hostname",
      "spec.hosts[1].privateAddress",
    ]);
  });

  it("is waited for while another change holds its lock", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 1 });
    const host = hosts[0]!;
    const holder = host.run(
      "exec 9>/run/slipway.lock; flock 9; : >/tmp/held; until [ -e /tmp/free ]; do sleep 0.02; done",
    );
    await expect.poll(() => host.exists("/tmp/held")).toBe(true);
    let untouchedWhileLocked = false;
    host.intercept = async (command, when) => {
      if (when === "after" && command.includes("flock") && !host.exists("/tmp/free")) {
        untouchedWhileLocked = !host.exists("/etc/k0s");
        host.write("/tmp/free", "");
        await holder;
      }
      return undefined;
    };
    expect(await api.apply(aK0sCluster(fleet, ["single"]))).toMatchObject({ state: "Succeeded" });
    expect(untouchedWhileLocked).toBe(true);
  });
});

describe("host keys", () => {
  it("are pinned by an apply, not by a preview, until the spec names a new one", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 1 });
    const host = hosts[0]!;
    const untouched = host.snapshot();
    await api.preview(aK0sCluster(fleet, ["single"]));
    expect(host.snapshot()).toEqual(untouched);
    host.changeHostKey();
    expect(await api.apply(aK0sCluster(fleet, ["single"]))).toMatchObject({ state: "Succeeded" });

    host.changeHostKey();
    const commands = host.commands.length;
    expect((await api.apply(aK0sCluster(fleet, ["single"]))).failure).toMatchObject({ code: "HostKeyChanged" });
    expect(host.commands).toHaveLength(commands);
    const accepted = aK0sCluster(fleet, [{ role: "single", ssh: { hostKey: host.hostKey } }]);
    expect(await api.apply(accepted)).toMatchObject({ state: "Succeeded" });
  });
});

describe("an update", () => {
  it("is refused if it shares no host with the stored cluster, which stays as it is", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 2 });
    await api.apply(aK0sCluster(fleet, ["single"]));
    const other = aK0sCluster(fleet, [{ role: "single", ssh: { port: hosts[1]!.port } }]);
    const { status, body } = await api.request("PUT", `/v1/resources/${REF}`, other);
    expect(status).toBe(422);
    expect(body.problems).toMatchObject([{ field: "spec.hosts", remedy: expect.stringContaining("metadata.name") }]);
    expect((await api.get(REF)).metadata.generation).toBe(1);
  });

  it("may correct the address of a cluster that was never made", async () => {
    const { api, fleet } = await startWorld({ hosts: 1 });
    await api.apply(aK0sCluster(fleet, [{ role: "single", ssh: { port: 1 } }]));
    expect(await api.apply(aK0sCluster(fleet, ["single"]))).toMatchObject({ state: "Succeeded" });
  });

  it("may correct a config that k0s refused", async () => {
    const { api, fleet } = await startWorld({ hosts: 1 });
    const { failure } = await api.apply(aK0sCluster(fleet, ["single"], withConfig({ netwrok: {} })));
    expect(failure!.message).toContain("netwrok");
    expect(await api.apply(aK0sCluster(fleet, ["single"]))).toMatchObject({ state: "Succeeded" });
  });
});

describe("unattended checks", () => {
  it("do not found a new cluster where one was wiped", async () => {
    const { api, fleet, hosts, sweep } = await startWorld({ hosts: 1 });
    await api.apply(aK0sCluster(fleet, ["single"]));
    await hosts[0]!.run("systemctl stop k0scontroller; k0s reset");
    await sweep();
    expect(await api.status(REF)).toMatchObject({ phase: "Drifted" });
    expect(fleet.clusters()).toEqual([]);

    const old = await api.kubeconfig(REF);
    expect(await api.apply(aK0sCluster(fleet, ["single"]))).toMatchObject({ state: "Succeeded" });
    expect(await api.kubeconfig(REF)).not.toBe(old);
  });

  it("take an unreachable host for a fault, not for an empty one", async () => {
    const { api, fleet, hosts, sweep } = await startWorld({ hosts: 2 });
    await api.apply(aK0sCluster(fleet, ["controller", "worker"]));
    await hosts[1]!.setReachable(false);
    await sweep();
    expect(await api.status(REF)).toMatchObject({
      phase: "Degraded",
      message: expect.stringContaining(idOf(hosts[1]!)),
    });
    expect(await api.delete(REF)).toMatchObject({ state: "Failed" });
    expect(fleet.clusters()).toHaveLength(1);
  });
});

it("forgets a cluster without stopping it, even with a host gone", async () => {
  const { api, fleet, hosts } = await startWorld({ hosts: 2 });
  await api.apply(aK0sCluster(fleet, ["controller", "worker"]));
  await hosts[1]!.setReachable(false);
  const operation = await api.requestDeletion(REF, "?orphan=true");
  expect(summariesOf(operation)).toEqual([`Take the ownership mark off ${idOf(hosts[0]!)}`]);
  expect(operation.plan!.warnings).toEqual([expect.stringContaining(idOf(hosts[1]!))]);
  expect(await api.list()).toEqual([]);
  expect(hosts[0]!.exists("/etc/k0s/slipway-owner")).toBe(false);
  expect(fleet.clusters()).toMatchObject([{ members: [{ running: true }] }]);
});

it("keeps keys, passwords, join tokens and the kubeconfig out of the store, the logs and command lines", async () => {
  const world = await startWorld({ hosts: 2 });
  const { api, fleet, hosts } = world;
  const helm = {
    repositories: [{ name: "charts", url: "https://charts.example.com", password: "marker-helm-password" }],
  };
  await api.apply(aK0sCluster(fleet, ["controller", "worker"], withConfig({ extensions: { helm } })));
  expect(hosts[0]!.read("/etc/k0s/k0s.yaml")).toContain("marker-helm-password");

  const secrets = [
    "marker-helm-password",
    fleet.privateKey.split("\n")[2]!,
    hosts[1]!.read("/etc/k0s/k0stoken").trim(),
    /token: (\S+)/.exec(await api.kubeconfig(REF))![1]!,
    /client-key-data: (\S+)/.exec(hosts[0]!.read("/var/lib/k0s/pki/admin.conf"))![1]!,
  ];
  const exposed = [
    world.everythingButSecrets(),
    JSON.stringify(await api.get(REF)),
    ...hosts.flatMap((host) => host.commands),
  ].join();
  expect(secrets.filter((secret) => exposed.includes(secret))).toEqual([]);
  expect(await world.storage.vault.list("secrets/")).toHaveLength(2);
});

it("changes a host only in commands that hold its lock", async () => {
  const { api, fleet, hosts } = await startWorld({ hosts: 1 });
  const host = hosts[0]!;
  const unlockedWrites: string[] = [];
  let before = "";
  host.intercept = (command, when) => {
    const now = JSON.stringify(host.snapshot());
    if (when === "after" && now !== before && !HOST_WRITE.test(command)) unlockedWrites.push(command);
    before = now;
    return undefined;
  };
  await api.apply(aK0sCluster(fleet, ["single"]));
  expect(await api.delete(REF)).toMatchObject({ state: "Succeeded" });
  expect(unlockedWrites).toEqual([]);
});

it("runs no program that a preview names", async () => {
  const { api, fleet, hosts } = await startWorld({ hosts: 1 });
  hosts[0]!.write("/usr/local/bin/tool", '#!/bin/sh\n: >"$HOME/ran"', 0o755);
  const naming = aK0sCluster(fleet, [{ role: "single", k0sInstallPath: "/usr/local/bin/tool" }]);
  await api.preview(naming);
  await api.apply(aK0sCluster(fleet, ["single"]));
  expect(await api.preview(naming)).toMatchObject({ state: "Failed" });
  expect(hosts[0]!.exists("/root/ran")).toBe(false);
});
