import { resolveRef } from "../../client/refs.ts";
import { track } from "../../client/track.ts";
import type { Backup } from "../../schemas/api/backups.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { hint } from "../render/hints.ts";
import { duration, headings, MARKS, mebibytes, printable, table } from "../render/text.ts";
import { report } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";
import { hasSucceeded } from "../work/outcome.ts";

export function backUp(context: Context, name: string): Promise<ExitCode> {
  return withService(context, (connected) => takeBackup(connected, name), { announce: true });
}

async function takeBackup(connected: Connected, name: string): Promise<ExitCode> {
  const { api, terminal } = connected;
  const ref = await resolveRef(api, name);
  const outcomes = await track(connected, [{ ref, start: () => api.backups.take(ref) }], {
    label: "starting",
    bound: "start",
  });
  const taken = outcomes.every(hasSucceeded) && (await api.backups.list(ref)).find(({ origin }) => origin === "manual");
  if (!taken) return report(terminal, outcomes);
  terminal.result(taken, () => `${MARKS.done} ${formatRef(ref)}: Backed up as ${taken.id} (${mebibytes(taken.size)})`);
  return EXIT.ok;
}

export function listBackups(context: Context, name: string): Promise<ExitCode> {
  return withService(context, async ({ api, terminal }) => {
    const ref = await resolveRef(api, name);
    const backups = await api.backups.list(ref);
    const none = `${formatRef(ref)} has no backups. Take one with: ${hint(`backup ${formatRef(ref)}`)}`;
    terminal.result(backups, () => (backups.length > 0 ? renderBackups(backups, Date.now()) : none));
    return EXIT.ok;
  });
}

export function deleteBackup(
  context: Context,
  name: string,
  id: string,
  { yes }: { yes?: boolean },
): Promise<ExitCode> {
  const remove = async ({ api, terminal }: Connected): Promise<ExitCode> => {
    const ref = await resolveRef(api, name);
    if (!yes) await requireYes(terminal, `Delete backup ${printable(id)} of ${formatRef(ref)} for good?`);
    await api.backups.delete(ref, id);
    terminal.say(`${MARKS.done} Deleted backup ${id}.`);
    return EXIT.ok;
  };
  return withService(context, remove, { announce: true });
}

function renderBackups(backups: Backup[], now: number): string {
  const rows = backups.map(({ id, takenAt, size }) => [id, duration(now - Date.parse(takenAt)), mebibytes(size)]);
  return table([headings("ID", "AGE", "SIZE"), ...rows]);
}
