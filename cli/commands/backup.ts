import { downloadBackup } from "../../client/download.ts";
import { hasSucceeded, track } from "../../client/track.ts";
import type { Backup } from "../../schemas/api/backups.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { CommandSpec } from "../command.ts";
import { CliError, EXIT } from "../errors.ts";
import { OUTPUT, YES } from "../options.ts";
import { hint } from "../render/hints.ts";
import { headings, table } from "../render/table.ts";
import { duration, MARKS, mebibytes, printable } from "../render/text.ts";
import { report } from "../report.ts";
import { connectTo } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

const create: CommandSpec = {
  usage: "create <resource>",
  description: "take a backup now",
  isDefault: true,
  options: [OUTPUT],
  examples: [["Take one now", "slipway backup k0s/lab"]],
  async run(context, name: string) {
    const connected = await connectTo(context, name, { announce: true });
    const { api, terminal, ref } = connected;
    const results = await track(connected, [ref], () => api.call("createBackup", ref), { activity: "starting" });
    const taken =
      results.every(hasSucceeded) && (await api.list("listBackups", ref)).find(({ origin }) => origin === "manual");
    if (!taken) return report(terminal, results);
    const text = `${MARKS.done} ${formatRef(ref)}: Backed up as ${taken.id} (${mebibytes(taken.size)})`;
    terminal.result(taken, () => text);
    return EXIT.ok;
  },
};

const list: CommandSpec = {
  usage: "list <resource>",
  description: "list its backups, newest first",
  options: [OUTPUT],
  examples: [["See which there are", "slipway backup list k0s/lab"]],
  async run(context, name: string) {
    const { api, terminal, ref } = await connectTo(context, name);
    const backups = await api.list("listBackups", ref);
    const none = `${formatRef(ref)} has no backups. Take one with: ${hint(`backup ${formatRef(ref)}`)}`;
    terminal.result(backups, () => (backups.length > 0 ? renderBackups(backups, Date.now()) : none));
  },
};

const download: CommandSpec = {
  usage: "download <resource> [id]",
  description: "save a backup to a file, which is logged and sends an event",
  options: [{ flags: "--out <file>", description: "a new file (default: NAME-ID.tar.gz)" }, OUTPUT],
  examples: [["Save the newest", "slipway backup download k0s/lab"]],
  async run(context, name: string, wanted: string | undefined, { out }: { out?: string }) {
    const connected = await connectTo(context, name, { announce: true });
    const { api, terminal, ref } = connected;
    const backup = (await api.list("listBackups", ref)).find(({ id }) => id === (wanted ?? id));
    if (backup === undefined) {
      const message = `${formatRef(ref)} has no ${wanted === undefined ? "backups" : `backup ${wanted}`}.`;
      throw new CliError("NotFound", message, `List them with: slipway backup list ${formatRef(ref)}`);
    }
    const file = out || `${ref.name}-${backup.id}.tar.gz`;
    await downloadBackup(connected, ref, backup.id, file);
    terminal.result({ ...backup, file }, () => `${MARKS.done} Saved ${printable(file)} (${mebibytes(backup.size)})`);
    terminal.warn(`${MARKS.attention} It holds the cluster's keys and Secrets. It is on record that you have it.`);
  },
};

const remove: CommandSpec = {
  usage: "delete <resource> <id>",
  description: "delete a backup",
  options: [YES],
  examples: [["Delete one", "slipway backup delete k0s/lab ID"]],
  async run(context, name: string, id: string, { yes }: { yes?: boolean }) {
    const { api, terminal, ref } = await connectTo(context, name, { announce: true });
    if (!yes) await requireYes(terminal, `Delete backup ${printable(id)} of ${formatRef(ref)} for good?`);
    await api.call("deleteBackup", { ...ref, id });
    terminal.say(`${MARKS.done} Deleted backup ${id}.`);
  },
};

export const backupCommand: CommandSpec = {
  usage: "backup",
  description: "back a k0s cluster up, or list, download or delete its backups",
  subcommands: [create, list, download, remove],
};

function renderBackups(backups: Backup[], now: number): string {
  const rows = backups.map(({ id, takenAt, size }) => [id, duration(now - Date.parse(takenAt)), mebibytes(size)]);
  return table([headings("ID", "AGE", "SIZE"), ...rows]);
}
