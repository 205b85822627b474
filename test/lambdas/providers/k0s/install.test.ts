import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { summariesOf } from "../../../support/api.ts";
import { STAND_IN_VERSION } from "../../../support/hosts/index.ts";
import { aK0sCluster } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

const REF = "k0s/edge";
const CONTROLLER_UNIT = "/etc/systemd/system/k0scontroller.service";
const WORKER_UNIT = "/etc/systemd/system/k0sworker.service";

describe("installing k0s", () => {
  it("builds one cluster of several controllers and workers, then stays quiet, and wipes it", async () => {
    const { api, fleet, hosts, sweep } = await startWorld({ hosts: 5 });
    const throughSudo = { role: "worker", ssh: { user: "deploy" } };
    const cluster = aK0sCluster(fleet, ["controller", "controller", "controller+worker", "worker", throughSudo]);

    expect(await api.apply(cluster)).toMatchObject({ state: "Succeeded" });
    const [live, ...others] = fleet.clusters();
    expect(others).toEqual([]);
    expect(live!.members.map(({ peerAddress }) => peerAddress)).toEqual(["10.0.0.11", "10.0.0.12", "10.0.0.13"]);
    expect(live!.nodes).toMatchObject(["host-3", "host-4", "host-5"].map((name) => ({ name, ready: true })));
    expect(live!.tokens).toEqual([]);
    expect(
      hosts.flatMap(({ commands }) => commands).filter((command) => command.includes("token create")),
    ).toHaveLength(3);
    expect(await api.status(REF)).toMatchObject({ phase: "Ready", outputs: { version: STAND_IN_VERSION } });

    const before = hosts.map((host) => host.snapshot());
    const commands = hosts.map((host) => host.commands.length);
    expect(summariesOf(await api.apply(cluster))).toEqual([]);
    // One controller is also asked for its admin credential.
    expect(hosts.map((host, index) => host.commands.length - commands[index]!).sort()).toEqual([1, 1, 1, 1, 2]);
    await sweep();
    expect(hosts.map((host) => host.snapshot())).toEqual(before);

    expect(await api.delete(REF)).toMatchObject({ state: "Succeeded" });
    expect(fleet.clusters()).toEqual([]);
    expect(await api.apply(cluster)).toMatchObject({ state: "Succeeded" });
    expect(fleet.clusters()).toMatchObject([{ nodes: { length: 3 } }]);
  });

  it("installs a single host, at the channel's version, and keeps that version", async () => {
    const { api, fleet, releases } = await startWorld({ hosts: 1 });
    const cluster = aK0sCluster(fleet, ["single"], { k0s: {} });
    await api.apply(cluster);
    await api.apply(cluster);
    expect(fleet.clusters()).toMatchObject([{ members: [], nodes: [{ name: "host-1", ready: true }] }]);
    expect(releases.requests.filter((path) => path === "/stable.txt")).toHaveLength(1);
  });

  it("stores a kubeconfig with the spec's names and external address", async () => {
    const { api, fleet } = await startWorld({ hosts: 1 });
    const k0s = {
      version: STAND_IN_VERSION,
      config: { spec: { api: { externalAddress: "k8s.example.com", port: 7443 } } },
    };
    await api.apply(aK0sCluster(fleet, ["controller"], { k0s, kubeconfig: { cluster: "Edge One", user: "ops" } }));
    expect(parse(await api.kubeconfig(REF))).toMatchObject({
      "current-context": "Edge One",
      clusters: [{ name: "Edge One", cluster: { server: "https://k8s.example.com:7443" } }],
      users: [{ name: "ops", user: { token: expect.any(String) } }],
    });
  });

  it("acts on paths, names, addresses and flags", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 2 });
    const controller = {
      role: "controller+worker",
      noTaints: true,
      dataDir: "/data/k0s",
      k0sInstallPath: "/opt/bin/k0s",
    };
    const worker = {
      role: "worker",
      hostname: "Named",
      privateAddress: "10.9.9.9",
      kubeletRootDir: "/srv/kubelet",
      installFlags: ["--logging 'kubelet=$(touch /tmp/ran)'"],
    };
    expect(await api.apply(aK0sCluster(fleet, [controller, worker]))).toMatchObject({ state: "Succeeded" });

    expect(hosts[0]!.read(CONTROLLER_UNIT)).toMatch(
      /\/opt\/bin\/k0s controller .*--data-dir=\S*\/data\/k0s .*--no-taints=true/,
    );
    expect(hosts[1]!.read(WORKER_UNIT)).toMatch(
      /--node-ip=10\.9\.9\.9.*--kubelet-root-dir=\S*\/srv\/kubelet.*kubelet=\$\$\(touch/,
    );
    expect(hosts[1]!.exists("/tmp/ran")).toBe(false);
    expect(fleet.clusters()[0]!.nodes.map(({ name }) => name)).toEqual(["host-1", "named"]);

    await api.delete(REF);
    expect([hosts[0]!.exists("/data/k0s/pki"), hosts[0]!.exists("/opt/bin/k0s")]).toEqual([false, false]);
  });

  it("adds hosts without restarting the others, whatever their order", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 3 });
    await api.apply(aK0sCluster(fleet, ["controller"]));
    const grown = aK0sCluster(fleet, ["controller", "controller", "worker"]);
    grown.spec.hosts.reverse();

    expect(await api.apply(grown)).toMatchObject({ state: "Succeeded" });
    expect(fleet.clusters()).toMatchObject([{ members: { length: 2 }, nodes: { length: 1 } }]);
    expect(hosts[0]!.snapshot().serviceStarts).toBe(1);
  });

  it("starts a control plane that is entirely down, unattended", async () => {
    const { api, fleet, hosts, sweep } = await startWorld({ hosts: 3 });
    await api.apply(aK0sCluster(fleet, ["controller", "controller", "controller"]));
    for (const host of hosts) await host.run("systemctl stop k0scontroller");
    await sweep();
    expect(fleet.clusters()[0]!.members.map(({ running }) => running)).toEqual([true, true, true]);
    expect(await api.status(REF)).toMatchObject({ phase: "Ready" });
  });

  it("waits only for nodes to register when told not to wait", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 2, fleet: { readyAfter: { polls: 9 } } });
    let polls = 0;
    hosts[0]!.intercept = (request, when) => void (when === "after" && request.endsWith("/nodes/host-2") && polls++);
    await api.apply(aK0sCluster(fleet, ["controller", "worker"], { options: { wait: { enabled: false } } }));
    expect(await api.status(REF)).toMatchObject({ phase: "Ready" });
    expect(polls).toBe(1);
    expect(fleet.clusters()).toMatchObject([{ nodes: [{ ready: false }], tokens: [] }]);
  });

  it("leaves no controller's token alive when a worker fails beside the last controller", async () => {
    const { api, fleet } = await startWorld({ hosts: 4 });
    const controllers = ["controller", "controller", "controller"];
    const failing = { role: "worker", hooks: { install: { before: ["false"] } } };
    expect(await api.apply(aK0sCluster(fleet, [...controllers, failing]))).toMatchObject({ state: "Failed" });
    expect(fleet.clusters()).toMatchObject([{ members: { length: 3 }, tokens: [] }]);
  });

  it("carries on after a connection drops in the middle of each sort of command", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 2 });
    for (const host of hosts) {
      const pending = new Set([
        "slipway-draft",
        " install ",
        "token invalidate",
        "cat /var/lib/k0s/pki/admin.conf",
        "/token",
      ]);
      host.intercept = (command, when) =>
        when === "after" && [...pending].some((text) => command.includes(text) && pending.delete(text))
          ? "drop"
          : undefined;
    }
    expect(await api.apply(aK0sCluster(fleet, ["controller", "worker"]))).toMatchObject({ state: "Succeeded" });
    expect(fleet.clusters()).toMatchObject([{ nodes: [{ ready: true }], tokens: [] }]);
  });
});
