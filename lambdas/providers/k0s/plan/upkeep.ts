import { isKubeconfigDue } from "../../../engine/provider.ts";
import { accountOf, kubeconfigSource } from "../break-glass.ts";
import { action, type HostAction } from "./actions.ts";
import type { Restart } from "./restarts.ts";
import { serverUrl } from "./settings.ts";
import { remainingController, type Topology } from "./topology.ts";

export function endpointOf({ spec, founder }: Topology): string {
  return serverUrl(spec.k0s.config, founder.ssh.address);
}

export function kubeconfigActions(topology: Topology, now: number): HostAction[] {
  const { target, spec, leader, serving } = topology;
  // Only the API issues a token. Once a repair has brought it back, the next plan has this.
  if (serving.length > 0 && !leader.facts.isApiReady) return [];
  const stored = target.kubeconfig;
  const server = endpointOf(topology);
  const names = { cluster: spec.kubeconfig.cluster ?? target.name, user: spec.kubeconfig.user };
  const account = accountOf(stored?.source);
  const source = kubeconfigSource({ server, names }, leader.facts.caDigest, topology.account ?? account ?? "");
  if (!isKubeconfigDue(stored, source, now)) return [];
  const input = {
    do: "kubeconfig",
    host: remainingController(topology),
    server,
    names,
    account,
  } as const;
  const planned = action(input, stored ? "Renew the kubeconfig" : "Store the kubeconfig", [
    { field: "server", to: server },
  ]);
  return [{ ...planned, key: `kubeconfig:${stored?.issuedAt ?? "first"}`, host: undefined, upkeep: true }];
}

/** For secrets that another tool, or an earlier release, left in the unit. A restart would hide them by itself. */
export function concealActions({ members }: Topology, restarts: Restart[]): HostAction[] {
  return members.flatMap((host) => {
    const { record, spec, facts } = host;
    const secrets = Object.entries(spec.environment ?? {}).filter(([, value]) => typeof value !== "string");
    const exposed = secrets.map(([name]) => name).filter((name) => facts.exposed.includes(name));
    if (exposed.length === 0 || restarts.some((restart) => restart.host === host)) return [];
    const input = { do: "conceal", host: record.id, secrets: Object.fromEntries(secrets), exposed } as const;
    return [{ ...action(input, `Hide ${exposed.join(", ")} from the other users of ${record.id}`), upkeep: true }];
  });
}
