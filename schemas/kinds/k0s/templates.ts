import type { Path } from "../../values/path.ts";
import type { K0sSpec } from "./cluster.ts";
import type { HostSpec } from "./host.ts";

/** Every part of a spec that has a host's fields: the hosts, and the groups of machines. */
export function hostTemplatesOf({ hosts, machines }: K0sSpec): [field: Path, host: Partial<HostSpec>][] {
  const at = (field: Path, host: Partial<HostSpec>): [Path, Partial<HostSpec>] => [field, host];
  return [
    ...hosts.map((host, index) => at(["hosts", index], host)),
    ...(machines?.controllers ? [at(["machines", "controllers"], machines.controllers)] : []),
    ...(machines?.pools ?? []).map((pool, index) => at(["machines", "pools", index], pool)),
  ];
}
