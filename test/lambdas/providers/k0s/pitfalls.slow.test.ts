import ssh2 from "ssh2";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { summariesOf } from "../../../support/api.ts";
import type { LoopbackHost } from "../../../support/hosts/host.ts";
import { LOOPBACK, SshServer } from "../../../support/hosts/ssh-server.ts";
import { at, CURRENT, clusterOn, idOf, k0sIn, NEXT, REF, THREE, worldWith } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

// Each of these has gone wrong for users of k0s or k0sctl.

const PAIR = ["controller", "worker"];
const TWO = ["controller", "controller"];
const emptyWorld = async (hosts: number, fleet = {}) => k0sIn(await startWorld({ hosts, fleet }));
const configOn = (host: LoopbackHost) => parse(host.read("/etc/k0s/k0s.yaml")).spec;

/** Each is a device and an address. The default route is on eth0. */
function setInterfaces(host: LoopbackHost, ...interfaces: string[]): void {
  const lines = interfaces.map((entry, index) => `${index + 2}: ${entry.replace(" ", "    inet ")}/24 scope global`);
  const script = `#!/bin/sh\nif [ "$1" = -o ]; then echo '${lines.join("\n")}'; else echo 'default dev eth0'; fi\n`;
  host.write("/usr/local/bin/ip", script, 0o755);
}

/** Runs `script` in front of the host's k0s, which is "$0.real". */
async function wrapK0s(host: LoopbackHost, script: string): Promise<void> {
  await host.run("mv /usr/local/bin/k0s /usr/local/bin/k0s.real");
  host.write("/usr/local/bin/k0s", `#!/bin/sh\n${script}\nexec "$0.real" "$@"\n`, 0o755);
}

it("reads a private config through sudo, and finds a binary that is not on the PATH", async () => {
  const roles = [{ role: "single", k0sInstallPath: "/opt/k0s/bin/k0s", ssh: { user: "deploy" } }];
  const world = await worldWith(roles);
  const before = world.hosts[0]!.snapshot();
  expect(before.files["/etc/k0s/k0s.yaml"]!.mode).toBe(0o600);
  expect([summariesOf(await world.converge(roles)), world.hosts[0]!.snapshot()]).toEqual([[], before]);
});

it("resumes an upgrade that left a host installed but stopped", async () => {
  const world = await worldWith(["controller"]);
  const host = world.hosts[0]!;
  host.write(
    "/usr/local/bin/systemctl",
    '#!/bin/sh\n[ "$1" != restart ] && PATH=${PATH#*:} exec systemctl "$@"\n',
    0o755,
  );
  expect([(await world.apply(["controller"], at(NEXT))).state, world.news()]).toEqual(["Failed", ["stop host-1"]]);
  await host.run("rm /usr/local/bin/systemctl");
  await world.converge(["controller"], at(NEXT));
  expect([world.news(), (await world.api.status(REF)).outputs.version]).toEqual([["start host-1"], NEXT]);
});

describe("a joining controller", () => {
  it("waits for the one before it, and is not taken for a member of a cluster that it founded itself", async () => {
    const world = await emptyWorld(3);
    const second = world.hosts[1]!;
    second.intercept = async (command, when) => {
      if (when === "before" && command.includes(" --force"))
        await wrapK0s(
          second,
          'for word; do shift; case $word in --token-file=*) ;; *) set -- "$@" "$word" ;; esac; done',
        );
      return undefined;
    };
    expect((await world.apply(THREE)).failure).toMatchObject({ code: "SplitCluster", host: idOf(second) });
    expect(world.hosts[2]!.snapshot().serviceStarts).toBe(0);
  });

  it("is kept out of etcd while a port is blocked in either direction", async () => {
    const world = await worldWith(["controller"], {}, { hosts: 2 });
    for (const [from, address, port, how] of [
      [0, "10.0.0.12", 2380, "drop"],
      [1, "10.0.0.11", 2380, "reject"],
      [1, "10.0.0.11", 9443, "drop"],
    ] as const) {
      const host = world.hosts[from]!;
      host.write("/etc/firewall", `${address} ${port} ${how}\n`);
      expect((await world.apply(TWO)).failure).toMatchObject({
        code: "PortBlocked",
        message: expect.stringContaining(`${idOf(host)} cannot reach ${address} on port ${port}`),
      });
      host.write("/etc/firewall", "");
    }
    expect(world.cluster()).toMatchObject({ members: { length: 1 }, tokens: [] });

    // As it really is: nothing listens there before the join.
    world.hosts[0]!.write("/etc/firewall", "10.0.0.12 2380 reject\n");
    await world.converge(TWO);
    expect(world.cluster().members).toHaveLength(2);
  });

  it("does not move the first one from the peer address that its config gave it", async () => {
    const spec = at(CURRENT, { storage: { etcd: { peerAddress: "10.1.0.11" } } });
    const world = await worldWith(["controller"], spec, { hosts: 2 });
    expect((await world.apply(TWO, spec)).failure!.message).toContain("etcd knows it as 10.1.0.11");
    expect(world.news()).toEqual([]);
    await world.converge([{ role: "controller", privateAddress: "10.1.0.11" }, "controller"]);
  });

  it("does not inherit the address of the one that it replaces", async () => {
    const spec = at(CURRENT, { api: { address: "10.0.0.11" } });
    const world = await worldWith(["controller"], spec, { hosts: 2 });
    const { failure } = await world.apply([{ role: "controller", reset: true }, "controller"], spec);
    expect([failure!.message, world.news()]).toEqual([expect.stringContaining("a host that is leaving"), []]);
  });
});

it("does not wipe the only controller, which is down, ahead of its successor", async () => {
  const spec = at(CURRENT, { storage: { type: "kine", kine: { dataSource: "mysql://db.test/k0s" } } });
  const world = await worldWith(["controller"], spec, { hosts: 2 });
  await world.hosts[0]!.run("systemctl stop k0scontroller");
  const operation = await world.apply([{ role: "controller", reset: true }, "controller"], spec);
  expect(operation).toMatchObject({ state: "Failed", failure: { message: expect.stringContaining("it is down") } });
});

it("restarts no controller while etcd has a member that the spec lacks", async () => {
  const world = await emptyWorld(3);
  await world.fleet.installByHand(THREE);
  await world.hosts[2]!.powerOff();
  const roles = [...TWO, { role: "controller", reset: true }];
  const { plan } = await world.converge(roles, {}, "?claim=adopt");
  expect(plan!.warnings.join()).toContain("is marked for reset, but is left alone");
  world.news();
  const { failure } = await world.apply(roles, at(NEXT));
  expect([failure!.message, world.news()]).toEqual([expect.stringContaining("member at 10.0.0.13"), []]);
});

describe("a host's address", () => {
  it("is not a virtual one, and stays when interfaces come and go", async () => {
    const world = await emptyWorld(1);
    const host = world.hosts[0]!;
    setInterfaces(host, "dummyvip0 10.0.0.200", "eth0 10.0.0.11", "eth0 10.0.0.100");
    await world.converge(["controller"]);
    expect(configOn(host).api.address).toBe("10.0.0.11");
    setInterfaces(host, "eth0 10.0.0.100", "eth0 10.0.0.11");
    expect(summariesOf(await world.converge(["controller"]))).toEqual([]);
  });

  it("is not the NAT address that all share, and follows privateInterface into the API and the kubelet", async () => {
    const world = await emptyWorld(2);
    for (const host of world.hosts) setInterfaces(host, "eth0 10.0.2.15", `eth1 ${host.privateAddress}`);
    expect((await world.apply(PAIR)).failure!.problems).toMatchObject([
      { message: expect.stringContaining("10.0.2.15"), remedy: expect.stringContaining("privateInterface") },
    ]);
    const { plan } = await world.converge(PAIR.map((role) => ({ role, privateInterface: "eth1" })));
    expect(JSON.stringify(plan)).toContain('{"field":"privateAddress","to":"10.0.0.12"}');
    expect(configOn(world.hosts[0]!)).toMatchObject({
      api: { address: "10.0.0.11" },
      storage: { etcd: { peerAddress: "10.0.0.11" } },
    });
    expect(world.hosts[1]!.read("/var/lib/k0s/kubelet.conf")).toContain("https://10.0.0.11:6443");
    expect(world.hosts[1]!.read("/etc/systemd/system/k0sworker.service")).toContain("--node-ip=10.0.0.12");
  });

  it("is never the name that SSH uses, which goes into the certificate", async () => {
    const { hosts } = await worldWith([{ role: "controller", ssh: { address: "localhost" } }]);
    expect(configOn(hosts[0]!).api).toMatchObject({ address: "10.0.0.11", sans: ["localhost", "10.0.0.11"] });
  });
});

describe("a worker", () => {
  it("keeps its token as it was, but dead, and restarts with it", async () => {
    const world = await worldWith(PAIR);
    expect([world.hosts[1]!.read("/etc/k0s/k0stoken"), world.cluster().tokens]).toEqual([
      expect.stringMatching(/^H4sI\S+\s*$/),
      [],
    ]);
    await world.converge(["controller", { role: "worker", installFlags: ["--debug"] }]);
    expect(world.news()).toEqual(["stop host-2", "start host-2"]);
  });

  it("is found by its name in lower case, and need not be Ready before a custom network exists", async () => {
    const custom = at(CURRENT, { network: { provider: "custom" } });
    const world = await worldWith(PAIR, custom, { fleet: { hosts: [{}, { hostname: "Node-A" }] } });
    expect(world.cluster().nodes).toMatchObject([{ name: "node-a", ready: false }]);
    expect((await world.api.status(REF)).phase).toBe("Ready");
  });
});

it("judges a reset by what it leaves, keeps its words, and wipes the other workers with their own folders", async () => {
  const world = await worldWith([...PAIR, { role: "worker", kubeletRootDir: "/srv/kubelet" }]);
  const [, stuck, noisy] = world.hosts;
  expect(noisy!.exists("/srv/kubelet")).toBe(true);
  await wrapK0s(stuck!, '[ "$1" != reset ] || { echo "device is busy" >&2; exit 1; }');
  await wrapK0s(noisy!, '[ "$1" != reset ] || { "$0.real" "$@"; exit 1; }');
  expect((await world.api.delete(REF)).failure).toMatchObject({
    host: idOf(stuck!),
    message: expect.stringContaining("device is busy"),
  });
  expect([noisy!.exists("/srv/kubelet"), noisy!.exists("/etc/k0s/slipway-owner")]).toEqual([false, false]);
});

it("asks for the type of host key that is pinned", async () => {
  const world = await emptyWorld(1);
  const gate = new SshServer(world.fleet.privateKey, async () => "drop");
  const other = ssh2.utils.generateKeyPairSync("ecdsa", { bits: 256 });
  gate.otherHostKeys = [other.private];
  await gate.open();
  onTestFinished(() => gate.close());
  const bastion = { address: LOOPBACK, port: gate.port, key: world.fleet.privateKey, hostKey: other.public.trim() };
  const preview = await world.api.preview(clusterOn(world, [{ role: "single", ssh: { bastion } }]));
  expect(preview).toMatchObject({ state: "Succeeded" });
});

describe("files", () => {
  it("for one path leave the last, and then nothing to repair", async () => {
    const roles = [{ role: "single", files: ["first", "last"].map((data) => ({ data, dst: "/opt/note" })) }];
    const world = await worldWith(roles);
    expect([world.hosts[0]!.read("/opt/note"), summariesOf(await world.converge(roles))]).toEqual(["last", []]);
  });

  it("with etcd's certificates are open to the API server's group, whatever root's umask", async () => {
    const world = await emptyWorld(1);
    const host = world.hosts[0]!;
    host.write("/usr/local/bin/sudo", '#!/bin/sh\numask 077\nPATH=${PATH#*:} exec sudo "$@"\n', 0o755);
    const certificates = { ca: "the ca", clientCert: "the cert", clientKey: "the key" };
    const externalCluster = { endpoints: ["https://127.0.0.1:1"], etcdPrefix: "edge", ...certificates };
    const spec = at(CURRENT, { storage: { type: "etcd", etcd: { externalCluster } } });
    await world.converge([{ role: "controller", ssh: { user: "deploy" } }], spec);
    const { stdout } = await host.run("stat -c '%a %g' /etc/k0s /etc/k0s/etcd /etc/k0s/etcd/client.key");
    expect(stdout).toBe("755 0\n755 0\n640 0\n");
  });
});
