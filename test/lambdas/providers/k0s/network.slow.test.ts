import { describe, expect, it } from "vitest";
import { changesOf } from "../../../support/api.ts";
import { AFTER_NEXT, at, CURRENT, clusterOn, idOf, k0sIn, REF, worldWith } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

const PAIR = ["controller", "worker"];
const TRIO = ["controller", "worker", "worker"];
const TWO = ["controller", "controller"];
const NODE_LOCAL = "config.spec.network.nodeLocalLoadBalancing";

async function emptyWorld(hosts: number, fleet = {}) {
  const world = k0sIn(await startWorld({ hosts, fleet }));
  const preview = (outlines, spec?: object) => world.api.preview(clusterOn(world, outlines, spec));
  const planned = async (field: string, outlines, spec?: object) =>
    changesOf(await preview(outlines, spec)).flatMap((change) => (change.field === field ? change.to : []));
  return { ...world, preview, planned };
}

const configOf = (host) => JSON.parse(host.read("/etc/k0s/k0s.yaml")).spec;
const nodeIpOf = (host, service = "k0sworker") =>
  /--node-ip=([\w.:,]+)/.exec(host.read(`/etc/systemd/system/${service}.service`))?.[1];

describe("several controllers", () => {
  it("get node-local load balancing in a new cluster, and keep it under another service", async () => {
    const world = await emptyWorld(2);
    expect(await world.planned(`${NODE_LOCAL}.enabled`, TWO)).toEqual([true]);
    await world.converge(TWO);
    for (const host of world.hosts)
      expect(configOf(host).network.nodeLocalLoadBalancing).toEqual({ enabled: true, type: "EnvoyProxy" });

    world.news();
    const other = await startWorld();
    await other.api.apply(clusterOn(world, TWO), "?claim=take-over");
    expect(await other.api.apply(clusterOn(world, TWO))).toMatchObject({ state: "Succeeded" });
    expect(world.news()).toEqual([]);
  });

  it.each([
    ["the spec turns it off", { network: { nodeLocalLoadBalancing: { enabled: false } } }],
    ["there is a balancer", { api: { externalAddress: "k8s.test" } }],
    ["there is keepalived", { network: { controlPlaneLoadBalancing: { enabled: true } } }],
  ])("get none, and no warning of it, if %s", async (_why, config) => {
    const operation = await (await emptyWorld(2)).preview(TWO, at(CURRENT, config));
    expect(JSON.stringify(operation.plan)).not.toMatch(/nodeLocalLoadBalancing|no load balancer/);
  });

  it("get Traefik for a node without Envoy, where k0s has it", async () => {
    const world = await emptyWorld(3, { hosts: [{}, {}, { architecture: "armv7l" }] });
    const roles = [...TWO, "worker"];
    expect(await world.planned(`${NODE_LOCAL}.type`, roles, at(AFTER_NEXT))).toEqual(["Traefik"]);
    expect((await world.preview(roles)).plan!.warnings).toContainEqual(expect.stringContaining("api.externalAddress"));
  });

  it("that run pods restart for it once more, when none has the old config", async () => {
    const roles = ["controller+worker", "controller+worker"];
    const withIt = (enabled: boolean) => at(CURRENT, { network: { nodeLocalLoadBalancing: { enabled } } });
    const world = await worldWith(roles, withIt(false));
    const { plan } = await world.converge(roles, withIt(true));
    expect(plan!.stages.flatMap(({ actions }) => actions).filter(({ key }) => key.startsWith("restart:"))).toHaveLength(
      4,
    );
    expect(world.news().filter((event) => event.startsWith("start"))).toEqual(
      [1, 2, 1, 2].map((n) => `start host-${n}`),
    );
  });

  it("are only told of it in a cluster that exists, whose workers restart when it is asked for", async () => {
    const world = await worldWith(PAIR, undefined, { hosts: 3 });
    const grown = [...PAIR, "controller"];
    const { plan } = await world.converge(grown);
    expect(plan!.warnings).toContainEqual(expect.stringMatching(/no load balancer.*nodeLocalLoadBalancing/));
    expect(world.news()).toEqual(["start host-3"]);

    await world.converge(grown, at(CURRENT, { network: { nodeLocalLoadBalancing: { enabled: true } } }));
    expect(world.news().slice(-2)).toEqual(["stop host-2", "start host-2"]);
  });
});

it.each([false, true])("restarts only the workers whose profile has changed (dynamic: %s)", async (dynamicConfig) => {
  const roles = [...PAIR, { role: "worker", installFlags: ["--profile=big"] }];
  const withPods = (maxPods: number) => ({
    k0s: { ...at(CURRENT, { workerProfiles: [{ name: "big", values: { maxPods } }] }).k0s, dynamicConfig },
  });
  const world = await worldWith(roles, withPods(200));
  await world.converge(roles, withPods(250));
  expect(world.hosts.slice(1).map((host) => host.snapshot().serviceStarts)).toEqual([1, 2]);
});

it("gives a new cluster on DigitalOcean the pod network that is carried there", async () => {
  const world = await emptyWorld(3);
  for (const host of world.hosts) host.write("/sys/class/dmi/id/sys_vendor", "DigitalOcean\n");
  const { plan } = await world.preview(TRIO, at(CURRENT, { network: { provider: "kuberouter" } }));
  expect(plan!.warnings).toContainEqual(expect.stringContaining("does not carry kube-router"));
  await world.converge(TRIO);
  expect(configOf(world.hosts[0]).network.provider).toBe("calico");
});

describe("a worker is not joined", () => {
  const CALICO = { network: { provider: "calico" } };
  it.each([
    [1, "10.0.0.11 6443 drop", "10.0.0.11 on port 6443", {}],
    [1, "10.0.0.11 8132 reject", "10.0.0.11 on port 8132", {}],
    [1, "k8s.test 8132 drop", "k8s.test on port 8132", { api: { externalAddress: "k8s.test" } }],
    [2, "10.0.0.12 179 drop", "10.0.0.12 on port 179", {}],
    [2, "10.0.0.12 10250 drop", "10.0.0.12 on port 10250", {}],
    [2, "10.0.0.12 4789 drop", "10.0.0.12 on UDP port 4789", CALICO],
  ])("while host %i has the rule %s", async (index, rule, place, config) => {
    const world = await emptyWorld(3);
    world.hosts[index]!.write("/etc/firewall", `${rule}\n`);
    expect((await world.apply(TRIO, at(CURRENT, config))).failure).toMatchObject({
      code: "PortBlocked",
      message: expect.stringContaining(`${idOf(world.hosts[index]!)} cannot reach ${place}`),
    });
    expect(world.cluster().nodes.map(({ name }) => name)).toEqual(["host-3"]);
  });

  it("unless the spec skips the check", async () => {
    const world = await emptyWorld(2);
    world.hosts[1]!.write("/etc/firewall", "* 8132 drop\n");
    await world.converge(PAIR, { options: { skipPortCheck: true } });
    expect(world.cluster().nodes).toHaveLength(1);
  });
});

it("warns of a firewalld that does not masquerade", async () => {
  const world = await emptyWorld(1);
  world.hosts[0]!.write("/usr/local/bin/firewall-cmd", "#!/bin/sh\necho no; exit 1\n", 0o755);
  expect((await world.preview(["single"])).plan!.warnings).toEqual([expect.stringContaining("--add-masquerade")]);
});

describe("a private address", () => {
  const [PUBLIC, PRIVATE] = [
    ["198.51.100.1", "198.51.100.2"],
    ["10.8.0.1", "10.8.0.2"],
  ];
  it.each([
    ["is used where the hosts reach each other on it", "", "", PRIVATE],
    ["is not used where the worker cannot reach it", "", "10.8.* * drop", PUBLIC],
    ["is not used where only a stranger answers at it", "10.8.* * drop", "", PUBLIC],
  ])("%s", async (_title, ...rest) => {
    const world = await emptyWorld(2);
    for (const [index, host] of world.hosts.entries()) {
      host.setAddresses(`eth0 ${PUBLIC[index]}`, `wg0 ${PRIVATE[index]}`);
      host.write("/etc/firewall", `${rest[index]}\n`);
    }
    await world.converge(PAIR);
    await world.converge(PAIR);
    expect([configOf(world.hosts[0]).api.address, nodeIpOf(world.hosts[1])]).toEqual(rest[2]);
  });

  it("in the spec stays a member's under an IPv6 balancer, and --node-ip may be no host's", async () => {
    const hosts = [
      {
        role: "controller+worker",
        privateAddress: "10.0.0.11",
        installFlags: ["--kubelet-extra-args=--node-ip=0.0.0.0"],
      },
    ];
    const world = await worldWith(hosts);
    world.hosts[0]!.setAddresses("eth0 10.0.0.11", "eth0 fd00::1");
    await world.converge(hosts, at(CURRENT, { api: { externalAddress: "fd00::99" } }));
    expect(await world.api.status(REF)).toMatchObject({ phase: "Ready" });
  });

  it("that a host has lost is drift, and an apply moves the host to its new one", async () => {
    const world = await worldWith(["single"]);
    world.hosts[0]!.setAddresses("eth0 10.0.0.101");
    await world.sweep();
    expect(await world.api.status(REF)).toMatchObject({ phase: "Drifted" });
    await world.converge(["single"]);
    const host = world.hosts[0];
    expect([configOf(host).api.address, nodeIpOf(host, "k0scontroller")]).toEqual(["10.0.0.101", "10.0.0.101"]);
  });

  it("that etcd knows a host by cannot move, so its loss makes the cluster Degraded", async () => {
    const world = await worldWith(["controller"]);
    world.hosts[0]!.setAddresses("eth0 10.0.0.101");
    await world.sweep();
    expect(await world.api.status(REF)).toMatchObject({
      phase: "Degraded",
      message: expect.stringContaining("does not have the address 10.0.0.11"),
    });
  });
});

describe("dual stack", () => {
  const dualStack = { enabled: true, IPv6podCIDR: "fd10::/108", IPv6serviceCIDR: "fd11::/108" };
  async function twinWorld() {
    const world = await emptyWorld(2);
    for (const [index, host] of world.hosts.entries())
      host.setAddresses(
        `eth0 ${host.privateAddress}`,
        "eth0 fd00::bad temporary",
        `eth0 fd00::${index + 1}`,
        "eth0 fd00::9",
      );
    return world;
  }

  it.each([
    [undefined, undefined, "10.0.0.11", "10.0.0.12,fd00::2"],
    [undefined, "fd00::9, 10.0.0.12", "10.0.0.11", "10.0.0.12,fd00::9"],
    ["IPv6", undefined, "fd00::1", "fd00::2,10.0.0.12"],
  ])("with the family %s and privateAddress %s", async (primaryAddressFamily, privateAddress, ...expected) => {
    const world = await twinWorld();
    const spec = at(CURRENT, { network: { dualStack, primaryAddressFamily } });
    await world.converge(["controller", { role: "worker", privateAddress }], spec);
    expect([configOf(world.hosts[0]).api.address, nodeIpOf(world.hosts[1])]).toEqual(expected);
  });

  it("refuses a node that lacks a family", async () => {
    const world = await emptyWorld(2);
    const { failure } = await world.apply(PAIR, at(CURRENT, { network: { dualStack } }));
    expect(failure!.message).toContain("has no IPv6 address");
  });
});
