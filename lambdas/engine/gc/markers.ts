import { MINUTE, SECOND } from "../clock.ts";
import { TransientError } from "../errors.ts";
import type { Clock, Ports, Uploads, Vault } from "../ports.ts";
import { INLINE_PREFIX, vaultName } from "../secrets.ts";
import type { GcStore, UnusedMarker } from "./ports.ts";

// Objects are named by their content, so a request may reuse one that is about to be deleted. A conditional write to
// the object's marker decides the race. A request removes the marker before it looks for the object or stores it. The
// collector locks the marker before it deletes, and only if it is older than the grace period. So either the object
// stays for another grace period, or the request sees that it is gone.

/** Outlasts any step. */
export const REMOVAL_LOCK = 20 * MINUTE;
const POLL = SECOND / 4;
/** Inside the time that a request to the API has. */
const PATIENCE = 10 * SECOND;

/** The folders that are collected. An object's full path is the key of its marker. */
export const FOLDERS = {
  documents: "documents/",
  uploads: "uploads/",
  inlineSecrets: vaultName.secret(INLINE_PREFIX),
  kubeconfigs: vaultName.kubeconfig(""),
} as const;

export function isLocked(marker: UnusedMarker | undefined, now: number): boolean {
  return (marker?.removingUntil ?? 0) > now;
}

/** Once this returns, the object is not deleted for a grace period, though it may be gone already. */
export async function markInUse(markers: GcStore["markers"], clock: Clock, key: string): Promise<void> {
  for (let waited = 0; waited < PATIENCE; waited += POLL) {
    const existing = await markers.update(key, (marker) => (isLocked(marker, clock.now()) ? marker : undefined));
    if (existing === undefined) return;
    await clock.sleep(POLL);
  }
  throw new TransientError("BeingRemoved", "An unused copy of something that this needs is just being removed.", {
    remedy: `Try again. It takes seconds, or ${REMOVAL_LOCK / MINUTE} minutes if the removal was interrupted.`,
    patienceSeconds: REMOVAL_LOCK / SECOND,
  });
}

/** Marks an upload or a secret as in use whenever it is looked up or written. The store does the same for documents. */
export function withUseMarks(ports: Ports): Ports {
  const { store, clock, uploads, vault } = ports;
  const markIfRemovable = async (key: string): Promise<void> => {
    const isRemovable = Object.values(FOLDERS).some((folder) => key.startsWith(folder));
    if (isRemovable) await markInUse(store.gc.markers, clock, key);
  };
  const markingUploads: Uploads = {
    ...uploads,
    has: (digest) => markIfRemovable(FOLDERS.uploads + digest).then(() => uploads.has(digest)),
  };
  const markingVault: Vault = {
    ...vault,
    has: (name) => markIfRemovable(name).then(() => vault.has(name)),
    create: (name, value) => markIfRemovable(name).then(() => vault.create(name, value)),
    put: (name, value) => markIfRemovable(name).then(() => vault.put(name, value)),
  };
  return { ...ports, uploads: markingUploads, vault: markingVault };
}
