import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { flagsOf, formatFlag, kubeletFlags } from "../../../../schemas/kinds/k0s/flags.ts";
import type { HostSpec } from "../../../../schemas/kinds/k0s/host.ts";
import type { MachineVendor } from "../../../../schemas/kinds/k0s/machine-vendors.ts";
import { groupsOf } from "../../../../schemas/kinds/k0s/machines.ts";
import { type Path, valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import type { Login } from "../../../vendors/ssh/login.ts";
import type { ClusterTarget } from "../memo.ts";
import { fullName, keyIdOf, type Machine, type MachinesMemo, scopeOf } from "./memo.ts";

// The rest of the provider sees machines as hosts like any other.

/** VXLAN takes 50 bytes of the private network's packets. */
export const VENDOR_TRAITS: Record<MachineVendor, { podMtu: number; providerId: string; hasPlacement: boolean }> = {
  hetzner: { podMtu: 1400, providerId: "hcloud", hasPlacement: true },
  digitalocean: { podMtu: 1450, providerId: "digitalocean", hasPlacement: false },
};

export function withMachinesAsHosts(target: ClusterTarget, memo: MachinesMemo): ClusterTarget {
  const { goal } = target;
  if (goal.intent !== "apply") {
    // The machines are deleted whole, or stay as they are, so nothing logs in to them.
    const hosts = target.memo?.hosts.filter(({ ssh }) => ssh.clusterKey === undefined) ?? [];
    return { ...target, memo: target.memo && { ...target.memo, hosts } };
  }
  const ready = memo.machines.filter(({ state }) => state === "ready");
  const hosts = [...ready.map((machine) => asHost(target, goal.spec, memo, machine)), ...goal.spec.hosts];
  const spec = defaultsFor(goal.spec, memo).reduce(
    (filled, [path, value]) => withValueAt(filled, ["k0s", "config", "spec", ...path], value),
    { ...goal.spec, hosts },
  );
  return { ...target, goal: { ...goal, spec } };
}

export function loginTo({ mark }: ClusterTarget, address: string, hostKey: string | undefined) {
  return { address, port: 22, user: "root", clusterKey: keyIdOf(mark), hostKey } satisfies Login;
}

function asHost(target: ClusterTarget, { machines }: K0sSpec, memo: MachinesMemo, machine: Machine): HostSpec {
  const { name, role, publicAddress = "", privateAddress, hostKey } = machine;
  const group = groupsOf(machines).find((each) => each.name === machine.pool);
  const { environment, files, hooks, noTaints, installFlags } = group ?? {};
  const host = {
    machine: name,
    role,
    ssh: loginTo(target, publicAddress, hostKey),
    hostname: role === "controller" ? undefined : fullName(scopeOf(target.name, target.mark, memo), name),
    privateAddress,
    ...{ environment, files, hooks, installFlags },
    noTaints: role === "controller+worker" ? noTaints : undefined,
  };
  if (!machines?.cloudProvider) return host;
  // Without its address, a node would have none until the manager has seen it.
  const forKubelet = [
    ...kubeletFlags(flagsOf(host)).map(formatFlag),
    `--node-ip=${privateAddress}`,
    `--provider-id=${VENDOR_TRAITS[memo.account.provider].providerId}://${machine.id}`,
  ];
  const others = flagsOf(host)
    .filter((flag) => flag.name !== "--kubelet-extra-args")
    .map(formatFlag);
  const added = ["--enable-cloud-provider", `--kubelet-extra-args=${JSON.stringify(forKubelet.join(" "))}`];
  return role === "controller" ? host : { ...host, installFlags: [...others, ...added] };
}

/** What the spec says wins. */
function defaultsFor({ k0s: { config } }: K0sSpec, memo: MachinesMemo): [Path, unknown][] {
  const given = (path: Path): unknown => valueAt(config, ["spec", ...path]);
  const { balancerAddress, choosesNetwork, account } = memo;
  const defaults: [Path, unknown][] = [];
  if (choosesNetwork && (given(["network", "provider"]) ?? "calico") === "calico") {
    defaults.push(
      [["network", "provider"], "calico"],
      [["network", "calico", "ipAutodetectionMethod"], "kubernetes-internal-ip"],
      [["network", "calico", "mtu"], VENDOR_TRAITS[account.provider].podMtu],
    );
  }
  // k0s refuses an external address beside node-local balancing.
  const isBalancedLocally = given(["network", "nodeLocalLoadBalancing", "enabled"]) === true;
  if (balancerAddress && !isBalancedLocally) defaults.push([["api", "externalAddress"], balancerAddress]);
  const sans = [given(["api", "sans"]) ?? [], balancerAddress].flat();
  return [
    ...defaults.filter(([path]) => !given(path)),
    ...(balancerAddress ? [[["api", "sans"], sans] as [Path, unknown]] : []),
  ];
}
