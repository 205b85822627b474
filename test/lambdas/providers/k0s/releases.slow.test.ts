import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { DAY, MINUTE } from "../../../support/clock.ts";
import { standInBinary } from "../../../support/hosts/index.ts";
import { at, CURRENT, k0sIn, NEXT, OLDER, REF, worldWith } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

const PAIR = ["controller", "worker"];

async function emptyWorld(hosts: number, fleet = {}) {
  const world = k0sIn(await startWorld({ hosts, fleet }));
  const running = async (version: string, ...roles: string[]) => {
    const k0sBinaryPath = await world.api.upload(standInBinary(version));
    return roles.map((role) => ({ role, k0sBinaryPath }));
  };
  return { ...world, running };
}

describe("a version", () => {
  it("without +k0s.N is k0s's first build of it", async () => {
    const world = await worldWith(["single"], at("1.34.3"));
    expect((await world.api.status(REF)).outputs.version).toBe("v1.34.3+k0s.0");
  });

  it.each([
    ["v1.23.17+k0s.0", {}, "v1.24.2 or newer"],
    ["v1.31.7+k0s.0", { kubeletRootDir: "/srv/kubelet" }, "v1.31.8 or newer"],
  ])("%s is refused before a host with %o is claimed", async (version, fields, remedy) => {
    const world = await emptyWorld(1);
    const { failure } = await world.apply([{ role: "single", ...fields }], at(version));
    expect(failure).toMatchObject({ code: "Refused", remedy: expect.stringContaining(remedy) });
    expect(world.hosts[0]!.exists("/etc/k0s")).toBe(false);
  });

  it("of 1.34 is reached only from a 1.33 whose etcd is ready for it", async () => {
    const world = await emptyWorld(1);
    await world.converge(await world.running("v1.33.8+k0s.0", "controller"), at("v1.33.8+k0s.0"));
    expect((await world.apply(["controller"], at(CURRENT))).failure!.remedy).toContain("v1.33.9");
    await world.converge(["controller"], at(OLDER));
    await world.converge(["controller"], at(CURRENT));
  });
});

describe("what differs between releases", () => {
  it("renews the kubeconfig more than once under a custom authority", async () => {
    const world = await worldWith(["single"], undefined, { fleet: { customCa: true } });
    const tokens = new Set();
    for (let renewal = 0; renewal < 2; renewal++) {
      await world.sweepAfter(190 * DAY);
      tokens.add(parse(await world.api.kubeconfig(REF)).users[0].user.token);
    }
    expect(tokens.size).toBe(2);
  });

  it("points a controller's own kubelet at a new balancer", async () => {
    const [world, version] = [await emptyWorld(1), "v1.32.4+k0s.0"];
    const hosts = await world.running(version, "controller+worker");
    await world.converge(hosts, at(version, { api: { externalAddress: "old.test" } }));
    await world.converge(hosts, at(version, { api: { externalAddress: "new.test" } }));
    expect(world.hosts[0]!.read("/var/lib/k0s/kubelet.conf")).toContain("server: https://new.test:6443");
    expect(world.cluster().nodes).toMatchObject([{ ready: true }]);
  });

  it("upgrades a worker of k0sctl's, whose token file is a comment, to v1.35.1+k0s.0", async () => {
    const world = await emptyWorld(2);
    await world.fleet.installByHand(["controller", "worker"]);
    await world.converge(PAIR, at(CURRENT), "?claim=adopt");
    await world.converge(PAIR, at(NEXT));
    expect(world.cluster().nodes).toMatchObject([{ ready: true, version: "v1.35.1+k0s" }]);
  });

  it("mends the services of v1.30.0", async () => {
    const world = await emptyWorld(2, { hosts: [{}, { init: "openrc" }] });
    await world.converge(await world.running("v1.30.0+k0s.0", ...PAIR), at("v1.30.0+k0s.0"));
    expect(world.hosts[0]!.read("/etc/systemd/system/k0scontroller.service")).toContain("RestartSec=10\n");
    expect(world.hosts[1]!.read("/etc/init.d/k0sworker")).toContain("rc_need=cgroups");
  });
});

describe("k0s's own rules", () => {
  it.each([undefined, "sqlite:///var/lib/k0s/db/state.db", "nats://"])(
    "let no second controller join kine on %s",
    async (dataSource) => {
      const world = await emptyWorld(2);
      const spec = at(CURRENT, { storage: { type: "kine", kine: { dataSource } } });
      const { failure } = await world.apply(["controller", "controller"], spec);
      expect(failure).toMatchObject({
        code: "Refused",
        message: expect.stringContaining("cannot join as a controller"),
      });
      expect(world.fleet.clusters()).toEqual([]);
    },
  );

  it("wipe an outside runtime's containers only through its socket", async () => {
    const world = await worldWith([{ role: "single", installFlags: ["--cri-socket=remote:unix:///run/crio.sock"] }]);
    expect(world.hosts[0]!.exists("/run/outside-containers")).toBe(true);
    await world.api.delete(REF);
    expect(world.hosts[0]!.exists("/run/outside-containers")).toBe(false);
  });

  it("name OpenRC's log after the binary", async () => {
    const world = await emptyWorld(1, { hosts: [{ init: "openrc" }] });
    world.hosts[0]!.setFault("crash");
    world.hosts[0]!.intercept = (command) => void (command.includes("/readyz") && world.clock.advance(MINUTE));
    const { failure } = await world.apply([{ role: "single", k0sInstallPath: "/opt/bin/k0s-edge" }]);
    expect(failure!.message).toContain("this host is set to crash");
  });
});
