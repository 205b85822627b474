import { existsSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { type FleetOptions, generateKeyPair, startHosts, startReleaseServer } from "./index.ts";
import { sshExec } from "./ssh-client.ts";

async function aHost(options?: FleetOptions) {
  const { hosts, privateKey, stop } = await startHosts(1, options);
  onTestFinished(stop);
  const host = hosts[0]!;
  const login = { host: host.address, port: host.port, username: "root", privateKey };
  return { host, login, ssh: (command: string, stdin?: string) => sshExec(login, command, stdin) };
}

describe("a loopback host", () => {
  it("describes itself", async () => {
    const { ssh } = await aHost({ hosts: [{ hostname: "Edge", architecture: "aarch64" }] });
    const { stdout } = await ssh("uname -s -n -m; ip -o -4 addr show scope global; . /etc/os-release; echo $ID");
    expect(stdout).toMatch(/^Linux Edge aarch64\n2: eth0 +inet 10\.0\.0\.11\/24 .*\ndebian\n$/);
  });

  it("records arguments that no command line showed", async () => {
    const { host, ssh } = await aHost({ recordProcesses: true });
    await ssh('sudo -n /usr/bin/basename "$(cat)"', "leaked");
    expect(host.commands.join()).not.toContain("leaked");
    expect(host.processes()).toMatch(/^sudo -n \S+ leaked$[\s\S]*^basename leaked$/m);
  });

  it("admits only its key and users, and lets only deploy sudo", async () => {
    const { login } = await aHost();
    const elevate = (username: string) => sshExec({ ...login, username }, "id -u; sudo -n id -u");
    expect(await elevate("deploy")).toMatchObject({ code: 0, stdout: "1000\n0\n" });
    expect(await elevate("nobody")).toMatchObject({ code: 1, stderr: "sudo: a password is required\n" });
    await expect(elevate("stranger")).rejects.toThrow("authentication");
    await expect(sshExec({ ...login, ...generateKeyPair() }, "true")).rejects.toThrow("authentication");
  });

  it("keeps absolute paths inside its own folder", async () => {
    const { host, ssh } = await aHost();
    const { stdout } = await ssh(`d=/opt/slipway-probe; mkdir -p "$d"/bin; cat >"$d/bin/x"; ls "$d"/bin/*`, "/etc/k0s");
    expect(stdout).toBe("/opt/slipway-probe/bin/x\n");
    expect(host.read("/opt/slipway-probe/bin/x")).toBe("/etc/k0s");
    expect(existsSync("/opt/slipway-probe")).toBe(false);
  });

  it("never runs a script with the machine's root privileges", async () => {
    const { ssh } = await aHost();
    const { stdout } = await ssh("touch /tmp/mine; ls -n /tmp/mine | awk '{ print $3 }'");
    expect(Number(stdout)).toBeGreaterThan(0);
  });

  it("has working locks and time limits", async () => {
    const { ssh } = await aHost();
    const contend = "exec 9>/run/lock/a; flock -n 9; echo $?; (exec 9>/run/lock/a; flock -n 9); echo $?";
    expect((await ssh(contend)).stdout).toBe("0\n1\n");
    expect((await ssh("exec timeout 1 sleep 30")).code).toBe(124);
  });

  it.each([
    ["before", false],
    ["after", true],
  ])("drops the connection %s a command", async (moment, hasRun) => {
    const { host, ssh } = await aHost();
    host.intercept = async (_command, when) => (when === moment ? "drop" : undefined);
    await expect(ssh("touch /etc/ran")).rejects.toThrow();
    expect(host.exists("/etc/ran")).toBe(hasRun);
    expect(host.commands).toEqual(["touch /etc/ran"]);
  });

  it("goes away, and comes back with another key", async () => {
    const { host, login, ssh } = await aHost();
    const pinned = host.hostKey;
    const hostVerifier = (key: Buffer) => pinned === `ssh-ed25519 ${key.toString("base64")}`;
    await host.setReachable(false);
    await expect(ssh("true")).rejects.toThrow("ECONNREFUSED");
    await host.setReachable(true);
    expect((await sshExec({ ...login, hostVerifier }, "true")).code).toBe(0);
    host.changeHostKey();
    await expect(sshExec({ ...login, hostVerifier }, "true")).rejects.toThrow("verification failed");
  });

  it("shows in a snapshot whether it was touched", async () => {
    const { host, ssh } = await aHost();
    const before = host.snapshot();
    await ssh("cat /etc/machine-id; systemctl is-active k0sworker");
    expect(host.snapshot()).toEqual(before);
    await ssh("touch -t 200001010000 /etc/machine-id");
    expect(host.snapshot()).not.toEqual(before);
  });
});

describe("a host's files", () => {
  it("keep the owner that chown gave them", async () => {
    const { ssh } = await aHost();
    const show = "stat -c '%s %U %G %u %g' /tmp/b";
    const { stdout, stderr } = await ssh(
      `touch /tmp/a; chown -- deploy:33 /tmp/a; mv /tmp/a /tmp/b; ${show}; touch /tmp/a; mv /tmp/a /tmp/b; ${show}; chown x /tmp/b`,
    );
    expect([stdout, stderr]).toEqual(["0 deploy www-data 1000 33\n0 root root 0 0\n", "chown: invalid user: 'x'\n"]);
  });

  it("can be unmounted unless they are busy", async () => {
    const { host, ssh } = await aHost();
    const busy = "tmpfs /var/lib/k0s/b tmpfs rw,busy 0 0\n";
    host.write("/proc/mounts", `tmpfs /var/lib/k0s/a\\040a tmpfs rw 0 0\n${busy}`);
    const { stdout, stderr } = await ssh("umount '/var/lib/k0s/a a' /var/lib/k0s/b; cat /proc/mounts");
    expect([stdout, stderr]).toEqual([busy, "umount: /var/lib/k0s/b: target is busy.\n"]);
  });
});

describe("a cluster built by hand", () => {
  it("runs under systemd and OpenRC, which pass on the environment", async () => {
    const fleet = await startHosts(3, { hosts: [{}, {}, { init: "openrc", elevation: "doas", osId: "alpine" }] });
    onTestFinished(fleet.stop);
    const [first, , alpine] = fleet.hosts;
    first!.write("/etc/systemd/system/k0scontroller.service.d/env.conf", `Environment="A=it's \\"$(x)\\" 5%%" B=2\n`);
    alpine!.write("/etc/conf.d/k0sworker", "export A='a b'\n");
    await fleet.installByHand(["controller", "controller+worker", "worker"], { version: "v1.35.1+k0s.0" });

    const node = { ready: true, version: "v1.35.1+k0s" };
    expect(fleet.clusters()).toMatchObject([{ members: { length: 2 }, nodes: [node, node], tokens: [] }]);
    expect(first!.serviceEnvironment("k0scontroller")).toEqual({ A: `it's "$(x)" 5%`, B: "2" });
    expect(alpine!.serviceEnvironment("k0sworker")).toEqual({ A: "a b" });
    expect(alpine!.read("/etc/init.d/k0sworker")).toContain(`command_args="'worker' '--data-dir=/var/lib/k0s' `);
    const { stdout } = await alpine!.run(`command -v systemctl; command -v sudo; rc-service k0sworker status
      doas -n rc-service k0sworker stop; rc-service k0sworker status; echo $?; k0s reset; ls /etc/init.d`);
    expect(stdout).toBe(" * status: started\n * status: stopped\n3\n");
  });
});

describe("the release server", () => {
  it("serves channels, binaries and their sums, or spoils them", async () => {
    const { ssh } = await aHost();
    const releases = await startReleaseServer(["v1.34.3+k0s.0", "v1.35.0-rc.1+k0s.0"]);
    onTestFinished(releases.stop);
    const download = `set -e; base=${releases.url}/v1.34.3%2Bk0s.0; name=k0s-v1.34.3+k0s.0-amd64
      curl -fsSL --retry 3 --connect-timeout 5 -o $name $base/$name
      curl -fsSL $base/sha256sums.txt | grep amd64$ | sha256sum -c - >/dev/null; sh $name version`;

    const channels = await ssh(`curl -fsSL ${releases.url}/stable.txt; curl -fsSL ${releases.url}/latest.txt`);
    expect(channels.stdout).toBe("v1.34.3+k0s.0\nv1.35.0-rc.1+k0s.0\n");
    expect((await ssh(download)).stdout).toBe("v1.34.3+k0s.0\n");
    releases.corruptBinary = true;
    expect((await ssh(download)).stderr).toContain("did NOT match");
    releases.omitSums = true;
    expect((await ssh(download)).stderr).toContain("404");
    expect((await ssh(`curl -fsSL ${releases.url.replace("127.0.0.1", "localhost")}/stable.txt`)).code).toBe(6);
  });
});
