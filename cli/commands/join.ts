import type { CommandSpec } from "../command.ts";
import { printable } from "../render/text.ts";
import { connectTo } from "../service/connect.ts";

interface JoinOptions {
  pool: string;
  cloudInit?: boolean;
  ipAddress?: string;
}

export const joinCommand: CommandSpec = {
  usage: "join <resource>",
  description: "print the script that joins a machine of yours to an mk8s cluster",
  options: [
    { flags: "--pool <name>", description: "the node pool", isRequired: true },
    { flags: "--cloud-init", description: "print it as cloud-init user data" },
    { flags: "--ip-address <address>", description: "the machine's private address, on Hetzner or Linode" },
  ],
  examples: [["Make user data for a new machine", "slipway join mk8s/edge --pool general --cloud-init > user-data"]],
  async run(context, name: string, { pool, cloudInit, ipAddress }: JoinOptions) {
    const { api, ref } = await connectTo(context, name);
    const format = cloudInit ? "cloud-init" : "script";
    const body = { resource: ref.name, pool, ipAddress, format } as const;
    const { script } = await api.call("queryJoin", { kind: ref.kind, body });
    // A file or a shell gets every byte.
    process.stdout.write(process.stdout.isTTY ? printable(script) : script);
  },
};
