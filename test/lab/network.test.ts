import { expect, it } from "vitest";
import { inNetworkOf, setFirewall } from "./firewall.ts";
import { bootHosts, type LabHost } from "./hosts.ts";
import { BRIDGE } from "./layout.ts";
import { type Outline, startOperator } from "./operator.ts";
import { sh } from "./processes.ts";

const APPLY = "apply -f k0sctl.yaml --yes";

it("leaves out a private network that the hosts do not share", async () => {
  const lab = await bootHosts(2);
  // Each host's eth0 gets a first address that is not private, and its wg0 leads nowhere.
  await sh(`ip address add 198.18.0.254/24 dev ${BRIDGE}`);
  for (const [index, host] of lab.hosts.entries()) {
    await inNetworkOf(
      host,
      `ip address flush dev eth0
      ip address add 198.18.0.${index + 1}/24 dev eth0; ip address add ${host.address}/24 dev eth0
      ip link add wg0 type veth peer name veth0; ip link set wg0 up; ip link set veth0 up
      ip address add 172.30.0.${index + 1}/24 dev wg0
      ip route add default via 198.18.0.254`,
    );
  }
  const { slipway } = await startOperator(lab, [
    { role: "controller", address: "198.18.0.1" },
    { role: "worker", address: "198.18.0.2" },
  ]);
  await slipway(APPLY);
  const nodes = await lab.kubectl(await slipway("kubeconfig lab"), ["get", "nodes", "-o", "json"]);
  expect(JSON.parse(nodes).items[0].status.addresses).toContainEqual({ type: "InternalIP", address: "198.18.0.2" });
});

it("joins no worker behind a blocked port", async () => {
  const lab = await bootHosts(3);
  const [controller, first, second] = lab.hosts as [LabHost, LabHost, LabHost];
  const { slipway, readyNodes } = await startOperator(lab, [
    { role: "controller" },
    { role: "worker" },
    { role: "worker" },
  ]);
  await setFirewall(controller, `ip saddr ${first.address} tcp dport 6443 reject`);
  await setFirewall(second, "tcp dport 10250 drop");
  const refusal = await slipway(APPLY, 1);
  expect(refusal).toContain(`${first.address} cannot reach ${controller.address} on port 6443`);
  expect(refusal).toContain(`${first.address} cannot reach ${second.address} on port 10250`);
  expect((await controller.run("k0s kubectl get nodes --no-headers")).stdout).toBe("");

  for (const host of [controller, second]) await setFirewall(host, "");
  await slipway(APPLY);
  expect(await readyNodes()).toEqual([first.hostname, second.hostname]);
});

it("tries VXLAN's port, and has k0s hand its default balancer to workers", async () => {
  const lab = await bootHosts(3);
  const [first, , worker] = lab.hosts as [LabHost, LabHost, LabHost];
  const enabling = lab.installFlags.controller.map((flag) => flag.replace("network-provider,", ""));
  const outlines: Outline[] = [
    { role: "controller+worker", labFlags: [...enabling, ...lab.installFlags.worker] },
    { role: "controller", labFlags: enabling },
    { role: "worker" },
  ];
  const { slipway } = await startOperator(lab, outlines, { config: { network: { provider: "calico" } } });
  await setFirewall(worker, "udp dport 4789 drop");
  expect(await slipway(APPLY, 1)).toContain(`${first.address} cannot reach ${worker.address} on UDP port 4789`);

  // No pod starts here, so with real k0s a worker would wait for its balancer for ever.
  if (!lab.isReal) {
    await setFirewall(worker, "");
    await slipway(APPLY);
    return;
  }
  const profiles = "k0s kubectl -n kube-system get configmap -l k0s.k0sproject.io/worker-profile=default -o yaml";
  expect((await first.run(profiles)).stdout).toMatch(/nodeLocalLoadBalancing: .*"enabled":true,"type":"EnvoyProxy"/);
});
