import { resolveRef } from "../../client/refs.ts";
import { hasSucceeded, track } from "../../client/track.ts";
import type { Backup } from "../../schemas/api/backups.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { OUTPUT, YES } from "../options.ts";
import { hint } from "../render/hints.ts";
import { headings, table } from "../render/table.ts";
import { duration, MARKS, mebibytes, printable } from "../render/text.ts";
import { report } from "../report.ts";
import { connect } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

export const backupCommand: CommandSpec = {
  usage: "backup",
  description: "back a k0s cluster up, or list or delete its backups",
  subcommands: [
    {
      usage: "create <resource>",
      description: "take a backup now",
      isDefault: true,
      options: [OUTPUT],
      examples: [["Take one now", "slipway backup k0s/lab"]],
      run: create,
    },
    {
      usage: "list <resource>",
      description: "list its backups, newest first",
      options: [OUTPUT],
      examples: [["See which there are", "slipway backup list k0s/lab"]],
      run: list,
    },
    {
      usage: "delete <resource> <id>",
      description: "delete a backup",
      options: [YES],
      examples: [["Delete one", "slipway backup delete k0s/lab ID"]],
      run: remove,
    },
  ],
};

async function create(context: CommandContext, name: string): Promise<ExitCode> {
  const connected = await connect(context, { announce: true });
  const { api, terminal } = connected;
  const ref = await resolveRef(api, name);
  const results = await track(connected, [ref], () => api.call("createBackup", ref), { activity: "starting" });
  const taken =
    results.every(hasSucceeded) && (await api.list("listBackups", ref)).find(({ origin }) => origin === "manual");
  if (!taken) return report(terminal, results);
  terminal.result(taken, () => `${MARKS.done} ${formatRef(ref)}: Backed up as ${taken.id} (${mebibytes(taken.size)})`);
  return EXIT.ok;
}

async function list(context: CommandContext, name: string): Promise<ExitCode> {
  const { api, terminal } = await connect(context);
  const ref = await resolveRef(api, name);
  const backups = await api.list("listBackups", ref);
  const none = `${formatRef(ref)} has no backups. Take one with: ${hint(`backup ${formatRef(ref)}`)}`;
  terminal.result(backups, () => (backups.length > 0 ? renderBackups(backups, Date.now()) : none));
  return EXIT.ok;
}

async function remove(
  context: CommandContext,
  name: string,
  id: string,
  { yes }: { yes?: boolean },
): Promise<ExitCode> {
  const { api, terminal } = await connect(context, { announce: true });
  const ref = await resolveRef(api, name);
  if (!yes) await requireYes(terminal, `Delete backup ${printable(id)} of ${formatRef(ref)} for good?`);
  await api.call("deleteBackup", { ...ref, id });
  terminal.say(`${MARKS.done} Deleted backup ${id}.`);
  return EXIT.ok;
}

function renderBackups(backups: Backup[], now: number): string {
  const rows = backups.map(({ id, takenAt, size }) => [id, duration(now - Date.parse(takenAt)), mebibytes(size)]);
  return table([headings("ID", "AGE", "SIZE"), ...rows]);
}
