import { type Archive, type Backup, readBackupId } from "../../../../schemas/api/backups.ts";
import type { Ref } from "../../../../schemas/kinds/registry.ts";
import type { Ports } from "../../../engine/ports.ts";
import { stateOf } from "../../../engine/state.ts";
import { restoreSchema } from "../memo.ts";

/** Newest first. */
export async function listBackups({ backups }: Ports, ref: Ref): Promise<Backup[]> {
  const stored = await backups.list(ref);
  return stored
    .flatMap(({ id, size }) => {
      const backup = readBackupId(id);
      return backup ? { ...backup, size } : [];
    })
    .sort((a, b) => (a.id < b.id ? 1 : -1));
}

/** The backup that an unfinished restore needs, and that nothing may delete. */
export async function backupInUse({ store }: Ports, ref: Ref): Promise<Archive | undefined> {
  const stored = await store.resources.get(ref);
  return stored && !stateOf(stored).isConverged
    ? restoreSchema.optional().parse(stored.desired.restore)?.from
    : undefined;
}

/** What a provider is shown, and so may prune. */
export async function idleBackups(ports: Ports, ref: Ref): Promise<Backup[]> {
  const [backups, inUse] = await Promise.all([listBackups(ports, ref), backupInUse(ports, ref)]);
  return backups.filter(({ id }) => id !== inUse);
}
