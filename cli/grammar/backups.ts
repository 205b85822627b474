import type { Command } from "commander";
import { allowDestructive, files, noWait, output, sendKey, serviceKey, yes } from "../options.ts";
import type { Dispatch } from "./dispatch.ts";

export function addBackupCommands(program: Command, dispatch: Dispatch): void {
  const load = (): Promise<typeof import("../commands/backup.ts")> => import("../commands/backup.ts");

  const backup = program.command("backup").description("back a k0s cluster up, or list or delete its backups");
  backup
    .command("create <resource>", { isDefault: true })
    .description("take a backup now")
    .addOption(output())
    .action((ref) => dispatch(async (cli) => (await load()).backUp(cli, ref)));
  backup
    .command("list <resource>")
    .description("list its backups, newest first")
    .addOption(output())
    .action((ref) => dispatch(async (cli) => (await load()).listBackups(cli, ref)));
  backup
    .command("delete <resource> <id>")
    .description("delete a backup")
    .addOption(yes())
    .action((ref, id, options) => dispatch(async (cli) => (await load()).deleteBackup(cli, ref, id, options)));

  program
    .command("restore [resource]")
    .description("wipe a k0s cluster's hosts, and build it anew from a backup")
    .option("--from <id or file>", "a backup, or an archive that k0s or k0sctl wrote (default: the newest backup)")
    .addOption(files().makeOptionMandatory(false))
    .addOption(yes())
    .addOption(allowDestructive())
    .addOption(serviceKey())
    .addOption(sendKey())
    .addOption(noWait())
    .addOption(output())
    .action((ref, options) =>
      dispatch(async (cli) => (await import("../commands/restore.ts")).restore(cli, ref, options)),
    );
}
