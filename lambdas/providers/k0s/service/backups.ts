import { type Archive, type Backup, type BackupLink, readBackupId } from "../../../../schemas/api/backups.ts";
import { formatRef, KINDS, type Ref } from "../../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../../schemas/kinds/resource.ts";
import { ask } from "../../../engine/access/questions.ts";
import { SECOND } from "../../../engine/clock.ts";
import { ConflictError, NotFoundError } from "../../../engine/errors.ts";
import { randomId } from "../../../engine/ids.ts";
import type { Ports } from "../../../engine/ports.ts";
import { isProtected, type OperationRecord } from "../../../engine/records.ts";
import { accept, existing } from "../../../engine/requests/accept.ts";
import { type Submission, submitResource } from "../../../engine/requests/submit.ts";
import { stateOf } from "../../../engine/state.ts";
import { restoreSchema } from "../memo.ts";

/** Inside API Gateway's 29 seconds. */
const PATIENCE = 26 * SECOND;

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
async function backupInUse({ store }: Ports, ref: Ref): Promise<Archive | undefined> {
  const stored = await store.resources.get(ref);
  return stored && !stateOf(stored).isConverged
    ? restoreSchema.optional().parse(stored.desired.restore)?.from
    : undefined;
}

/** The backups that a plan may prune. */
export async function idleBackups(ports: Ports, ref: Ref): Promise<Backup[]> {
  const [backups, inUse] = await Promise.all([listBackups(ports, ref), backupInUse(ports, ref)]);
  return backups.filter(({ id }) => id !== inUse);
}

export function requestBackup(ports: Ports, ref: Ref, requestedBy: string): Promise<OperationRecord> {
  requireBackups(ref);
  return accept(ports, ref, (current) => {
    const resource = existing(current, ref);
    const remedy = `Wait for that with: slipway reconcile ${formatRef(ref)}`;
    if (resource.applied === undefined) {
      throw new ConflictError("NothingToBackUp", `${formatRef(ref)} has not been applied to the end yet.`, { remedy });
    }
    // There is one place in the queue, and a backup must not push a change out of it.
    if (resource.queued && resource.queued.type !== "check") {
      throw new ConflictError("Busy", `${formatRef(ref)} has other work waiting.`, { remedy });
    }
    return { resource, type: "backup", requestedBy };
  });
}

/** A restore is a new generation, so it is previewed, approved and resumed as any other. */
export async function submitRestore(
  ports: Ports,
  ref: Ref,
  { from, resource }: { from: Archive; resource: Resource | undefined },
  submission: Submission,
): Promise<OperationRecord> {
  requireBackups(ref);
  // The stored policy counts, since a file that lacks one would lift it.
  const stored = await ports.store.resources.get(ref);
  if (stored && isProtected(stored.desired)) {
    throw new ConflictError("Protected", `${formatRef(ref)} is protected from replacement.`, {
      remedy: "Set policy.protect to false, apply and approve that change, then restore again.",
    });
  }
  if (typeof from === "string") await requireBackup(ports, ref, from);
  else if (!submission.preview && !(await ports.uploads.has(from.upload))) {
    throw new NotFoundError("That archive has not been uploaded.", "Send it through POST /v1/uploads first.");
  }
  const wanted = resource ?? (await storedResource(ports, ref));
  return await submitResource(ports, wanted, { ...submission, claim: undefined, restore: { id: randomId(), from } });
}

export async function deleteBackup(ports: Ports, ref: Ref, id: string, caller: string): Promise<void> {
  await requireBackup(ports, ref, id);
  if ((await backupInUse(ports, ref)) === id) {
    throw new ConflictError("InUse", `${formatRef(ref)} is being restored from that backup.`, {
      remedy: `Finish that first, with: slipway reconcile ${formatRef(ref)}`,
    });
  }
  await ports.backups.delete(ref, id);
  ports.log.info("Backup deleted", { resource: formatRef(ref), backup: id, caller });
}

/** The API may not read a backup, so the link is the worker's. */
export async function downloadBackup(ports: Ports, cluster: Ref, backup: string, person: string): Promise<BackupLink> {
  const { size } = await requireBackup(ports, cluster, backup);
  const question = { topic: "backup", input: { cluster, backup, person } } as const;
  return { size, url: await ask(ports, "ssh", question, AbortSignal.timeout(PATIENCE)) };
}

function requireBackups({ kind }: Ref): void {
  if (KINDS[kind].hasBackups) return;
  const kinds = Object.entries(KINDS).flatMap(([other, { hasBackups }]) => (hasBackups ? other : []));
  throw new NotFoundError(`A ${kind} has no backups.`, `Only these kinds have: ${kinds.join(", ")}.`);
}

async function requireBackup(ports: Ports, ref: Ref, id: string): Promise<Backup> {
  const found = (await listBackups(ports, ref)).find((backup) => backup.id === id);
  if (found) return found;
  throw new NotFoundError(
    `${formatRef(ref)} has no backup ${id}.`,
    `List them with: slipway backup list ${formatRef(ref)}`,
  );
}

async function storedResource({ store }: Ports, ref: Ref): Promise<Resource> {
  const stored = await store.resources.get(ref);
  if (stored) return store.documents.get<Resource>(stored.desired.revision);
  throw new NotFoundError(`There is no ${formatRef(ref)}.`, "Give its spec too: slipway restore -f FILE");
}
