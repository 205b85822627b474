import { resolveRef } from "../../client/refs.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { printable } from "../render/text.ts";
import { connect } from "../service/connect.ts";

export const joinCommand: CommandSpec = {
  usage: "join <resource>",
  description: "print the script that joins a machine of yours to an mk8s cluster",
  options: [
    { flags: "--pool <name>", description: "the node pool", isRequired: true },
    { flags: "--cloud-init", description: "print it as cloud-init user data" },
    { flags: "--ip-address <address>", description: "the machine's private address, on Hetzner or Linode" },
  ],
  examples: [["Make user data for a new machine", "slipway join mk8s/edge --pool general --cloud-init > user-data"]],
  run: join,
};

interface JoinOptions {
  pool: string;
  cloudInit?: boolean;
  ipAddress?: string;
}

async function join(
  context: CommandContext,
  text: string,
  { pool, cloudInit, ipAddress }: JoinOptions,
): Promise<ExitCode> {
  const { api } = await connect(context);
  const { kind, name: resource } = await resolveRef(api, text);
  const format = cloudInit ? "cloud-init" : "script";
  const { script } = await api.call("queryJoin", { kind, body: { resource, pool, ipAddress, format } });
  // A file or a shell gets every byte.
  process.stdout.write(process.stdout.isTTY ? printable(script) : script);
  return EXIT.ok;
}
