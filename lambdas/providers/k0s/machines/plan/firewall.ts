import type { K0sSpec } from "../../../../../schemas/kinds/k0s/cluster.ts";
import { settingOf } from "../../../../../schemas/kinds/k0s/config.ts";
import { isSame } from "../../../../../schemas/values/diff.ts";
import type { Opening } from "../../../../vendors/machines/driver.ts";
import { type Estate, partOf } from "../estate.ts";
import type { MachinesMemo } from "../memo.ts";

const ANYONE = ["0.0.0.0/0", "::/0"];

/** The API, konnectivity, and the joining of controllers. */
export function balancedPorts({ k0s: { config } }: K0sSpec): [api: number, ...others: number[]] {
  const port = (name: string, fallback: number): number => Number(settingOf(config, name) ?? fallback);
  return [port("api.port", 6443), port("konnectivity.agentPort", 8132), port("api.k0sApiPort", 9443)];
}

/** Once there is one it stays, since its address is in every node's config and every kubeconfig. */
export function needsBalancer({ machines }: K0sSpec, memo: MachinesMemo): boolean {
  return (machines?.controllers?.count ?? 0) > 1 || (machines !== undefined && memo.balancerAddress !== undefined);
}

/** Behind a balancer, only SSH is open. */
export function openingsOf(spec: K0sSpec, memo: MachinesMemo, serviceRanges: string[]): Opening[] {
  const allowed = [...serviceRanges, ...(spec.machines?.allowSsh ?? [])];
  const isApiDirect = spec.machines?.controllers !== undefined && !needsBalancer(spec, memo);
  return [
    { port: 22, sources: allowed.length > 0 ? [...new Set(allowed)] : ANYONE },
    ...(isApiDirect ? [{ port: balancedPorts(spec)[0], sources: ANYONE }] : []),
  ];
}

export const describeOpenings = (openings: Opening[]): string[] =>
  openings.flatMap(({ port, sources }) => sources.map((source) => `${port} from ${source}`)).sort();

/** One that is missing shuts nobody out. */
export function isFirewallRight(
  { estate, memo }: { estate: Estate; memo: MachinesMemo },
  spec: K0sSpec,
  serviceRanges: string[],
): boolean {
  const firewall = partOf(estate, memo, "firewall");
  if (firewall === undefined) return true;
  return (
    !firewall.isAltered &&
    isSame(describeOpenings(firewall.openings), describeOpenings(openingsOf(spec, memo, serviceRanges)))
  );
}
