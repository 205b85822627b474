import type { Inventory } from "../definition.ts";
import type { Outputs } from "../outputs.ts";
import type { K0sSpec } from "./cluster.ts";
import type { HostSpec } from "./host.ts";

type Row = Inventory["rows"][number];

const addressOf = ({ ssh }: HostSpec): string => ssh?.address ?? "localhost";
const roleOf = ({ role, reset }: HostSpec): string => (reset ? `${role}, to be reset` : role);

export function inventory({ hosts }: K0sSpec, { machines = [] }: Outputs<"K0sCluster">): Inventory {
  if (machines.length === 0) {
    const rows = hosts.map((host): Row => {
      const { ssh } = host;
      return [addressOf(host), roleOf(host), ssh && `${ssh.user}, port ${ssh.port}`, ssh?.bastion?.address];
    });
    return { title: "Hosts", columns: ["Host", "Role", "SSH", "Bastion"], rows };
  }
  return {
    title: hosts.length > 0 ? "Machines and hosts" : "Machines",
    columns: ["Name", "Pool", "Size", "State", "Public address", "Private address", "ID"],
    rows: [
      ...machines.map(
        ({ name, pool, size, state, publicAddress, privateAddress, id }): Row => [
          name,
          pool,
          size,
          state,
          publicAddress,
          privateAddress,
          id,
        ],
      ),
      ...hosts.map(
        (host): Row => [
          addressOf(host),
          `host (${roleOf(host)})`,
          undefined,
          undefined,
          undefined,
          host.privateAddress,
          undefined,
        ],
      ),
    ],
  };
}
