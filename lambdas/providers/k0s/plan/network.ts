import type { Problem } from "../../../../schemas/api/problem.ts";
import { networkProvider } from "../../../../schemas/kinds/k0s/config.ts";
import { familyOf, lacksAddress } from "../host/address.ts";
import { isController, runsWorkloads } from "../memo.ts";
import { isDualStack, nodeAddresses } from "./addresses.ts";
import { blocksKubeRouter, isBalancingUnspecified, nodeLocalBalancerFor } from "./defaults.ts";
import { settingsOf, type WantedHost } from "./settings.ts";
import { problemsOf, type Topology } from "./topology.ts";

// What is wrong with the network between the hosts, or would be.

export function networkRefusals(host: WantedHost, { spec, newcomers }: Topology): Problem[] {
  const { address = "" } = host;
  const hasOneAddress = nodeAddresses(settingsOf(host, spec).args).join() === address;
  return problemsOf(host, [
    [
      newcomers.includes(host) && isDualStack(spec) && hasOneAddress,
      `The cluster is dual stack, and it has no IPv${familyOf(address) === 4 ? 6 : 4} address.`,
      "Give it one, or set its privateAddress to an address of each family.",
    ],
  ]);
}

/** An address that etcd or the kubelet has to have, and that no restart can move them from. */
export function lostAddress(host: WantedHost, { spec }: Topology): string | undefined {
  const { fixed, args } = settingsOf(host, spec);
  const inUse = [fixed.privateAddress, ...nodeAddresses(args)];
  const lost = [host.address, host.otherAddress].find((ip) => ip && inUse.includes(ip) && lacksAddress(host.facts, ip));
  return lost && `${host.record.id} does not have the address ${lost}`;
}

export function networkWarnings(topology: Topology): string[] {
  const { spec, hosts, members, unreachable, version } = topology;
  const records = [...hosts, ...unreachable].map(({ record }) => record);
  const type = nodeLocalBalancerFor(hosts, version);
  const mend = type
    ? `Set spec.k0s.config.spec.network.nodeLocalLoadBalancing to { enabled: true, type: ${type} }, which restarts the hosts in turn, or give`
    : "k0s has no node-local load balancing for these hosts, so give";
  return [
    records.filter(isController).length > 1 &&
      isBalancingUnspecified(spec.k0s.config) &&
      `The controllers have no load balancer: each worker depends on one of them, and logs, exec and webhooks fail through the others. ${mend} a balancer's address in api.externalAddress.`,
    networkProvider(spec.k0s.config) === "kuberouter" &&
      records.filter(runsWorkloads).length > 1 &&
      blocksKubeRouter(hosts) &&
      `DigitalOcean's network does not carry kube-router's traffic between nodes. Build the cluster with spec.k0s.config.spec.network.provider set to calico.`,
    ...hosts.map(
      ({ record, facts }) =>
        runsWorkloads(record) &&
        facts.lacksMasquerading &&
        `firewalld on ${record.id} does not masquerade, which pods need. Run there: firewall-cmd --permanent --add-masquerade`,
    ),
    ...members.map((host) => {
      const lost = lostAddress(host, topology);
      return lost && `${lost}. Give it back, correct its privateAddress, or remove the host and add it again.`;
    }),
  ].filter((warning) => typeof warning === "string");
}
