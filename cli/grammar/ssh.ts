import type { Command } from "commander";
import { output, yes } from "../options.ts";
import type { Dispatch } from "./dispatch.ts";

export function addSshCommands(program: Command, dispatch: Dispatch): void {
  const load = (): Promise<typeof import("../commands/ssh-key.ts")> => import("../commands/ssh-key.ts");

  const key = program.command("ssh-key").description("print or rotate the service's own SSH key");
  key
    .command("show", { isDefault: true })
    .description("print the public key, for authorized_keys")
    .addOption(output())
    .action(() => dispatch(async (cli) => (await load()).showKey(cli)));
  key
    .command("rotate")
    .description("make a new key, and retire the old one once every host accepts the new")
    .action(() => dispatch(async (cli) => (await load()).rotateKey(cli)));

  program
    .command("host-key")
    .description("accept a host's changed SSH host key")
    .command("accept <resource> <host>")
    .description("show the pinned key and the one that the host has now, and trust the new one")
    .addOption(yes())
    .option("--fingerprint <SHA256:...>", "do not ask, but accept only this key")
    .action((ref, host, options) =>
      dispatch(async (cli) => (await import("../commands/host-key.ts")).acceptHostKey(cli, ref, host, options)),
    );
}
