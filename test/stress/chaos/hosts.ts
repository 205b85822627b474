import { Connection } from "../../../lambdas/vendors/ssh/connection.ts";
import { connectionLost, unreachable } from "../../../lambdas/vendors/ssh/errors.ts";
import type { LoopbackHost } from "../../support/hosts/host.ts";
import { idOf } from "../../support/k0s.ts";
import { callers, type Network } from "./network.ts";
import type { Witness } from "./witness.ts";

export const hasK0s = (host: LoopbackHost) => host.exists("/var/lib/k0s/kubelet.conf");

/** Has the network carry each SSH connection and command, as it does every other call. Returns how to undo that. */
export function carrySsh(network: Network, witness: Witness): () => void {
  const [{ open }, { exec }] = [Connection, Connection.prototype];
  const caller = () => callers.getStore()!.invocation.name;

  Connection.open = async (destination) => {
    if (!callers.getStore()) return await open(destination);
    if (network.isDown || network.strikes("host", `${caller()}: no connection`))
      throw unreachable(destination.id, "refused");
    return await network.carry(`${caller()}: connect`, () => callers.run(undefined as never, open, destination));
  };
  Connection.prototype.exec = async function (...command) {
    if (!callers.getStore()) return await exec.apply(this, command);
    const { id } = this as unknown as { id: string };
    const host = witness.fleet.hosts.find((each) => idOf(each) === id)!;
    const what = `${caller()}: command on ${host.hostname}`;
    if (network.strikes("host", `${what} does not arrive`)) throw connectionLost(id, "reset");
    const output = await network.carry(what, async () => {
      const [before, had] = [JSON.stringify(host.snapshot()), hasK0s(host)];
      const result = await exec.apply(this, command);
      if (JSON.stringify(host.snapshot()) !== before) witness.onHostWrite(host, had, hasK0s(host));
      return result;
    });
    if (network.strikes("host", `${what} is not answered`)) throw connectionLost(id, "reset");
    return output;
  };
  return () => {
    Connection.open = open;
    Connection.prototype.exec = exec;
  };
}
