import { DAY, SECOND } from "../clock.ts";
import { everyResource } from "../listing.ts";
import type { Ports } from "../ports.ts";
import { INLINE_PREFIX } from "../secrets.ts";
import { FOLDERS, isLocked, REMOVAL_LOCK } from "./markers.ts";
import type { Collectable } from "./ports.ts";

const GRACE = 7 * DAY;
/** Secrets Manager may show a deleted secret for a moment, and a request would then take it to be stored. */
const VAULT_SETTLING = 3 * SECOND;

/** One write to an object or its marker. Returns true if it deleted the object. */
export type GcJob = () => Promise<boolean>;

/**
 * Compares the stored objects with the references that a scan found. An unused object gets a marker, a used one loses
 * it, and one whose marker is older than the grace period is deleted.
 */
export async function collectionJobs(ports: Ports, references: Set<string>, scannedFrom: number): Promise<GcJob[]> {
  const { store, clock, log } = ports;
  const { markers } = store.gc;

  const post = (key: string) => async (): Promise<boolean> => {
    await markers.update(key, (marker) => marker ?? { since: clock.now() });
    return false;
  };
  const withdraw = (key: string) => async (): Promise<boolean> => {
    await markers.update(key, (marker) => (isLocked(marker, clock.now()) ? marker : undefined));
    return false;
  };
  const remove = (key: string, removal: () => Promise<void>) => async (): Promise<boolean> => {
    const removingUntil = clock.now() + REMOVAL_LOCK;
    const locked = await markers.update(key, (marker) =>
      marker && marker.since + GRACE <= scannedFrom && !isLocked(marker, clock.now())
        ? { ...marker, removingUntil }
        : marker,
    );
    if (locked?.removingUntil !== removingUntil) return false;
    // If this fails, the lock stays: the call may yet take effect.
    await removal();
    await markers.update(key, (marker) => (marker?.removingUntil === removingUntil ? undefined : marker));
    if (!key.startsWith(FOLDERS.documents)) log.info("Removed as unused", { name: key });
    return true;
  };

  const jobs: GcJob[] = [];
  const existing = await markers.all();
  for (const { folder, objects, isUsed } of await collectableFolders(ports, references)) {
    for (const name of await objects.list()) {
      if (isUsed(name)) continue;
      const key = folder + name;
      const marker = existing.get(key);
      existing.delete(key);
      if (marker === undefined) jobs.push(post(key));
      else if (marker.since + GRACE <= scannedFrom) jobs.push(remove(key, () => objects.delete(name)));
    }
  }
  // The remaining markers belong to objects that are in use again, or gone.
  return [...[...existing.keys()].map(withdraw), ...jobs];
}

interface Folder {
  folder: string;
  objects: Collectable;
  isUsed(name: string): boolean;
}

/** All that can ever be removed. Named secrets, credentials, keys and backups are in none of these folders. */
async function collectableFolders({ store, uploads, vault, clock }: Ports, references: Set<string>): Promise<Folder[]> {
  const uids = new Set<string>();
  for await (const { uid } of everyResource(store)) uids.add(uid);
  const inVault = (folder: string, isUsed: Folder["isUsed"]): Folder => ({
    folder,
    isUsed,
    objects: {
      list: () => vault.list(folder),
      delete: (name) => vault.delete(folder + name).then(() => clock.sleep(VAULT_SETTLING)),
    },
  });
  return [
    inVault(FOLDERS.inlineSecrets, (hash) => references.has(INLINE_PREFIX + hash)),
    inVault(FOLDERS.kubeconfigs, (uid) => uids.has(uid)),
    { folder: FOLDERS.uploads, objects: uploads, isUsed: (digest) => references.has(digest) },
    { folder: FOLDERS.documents, objects: store.gc.documents, isUsed: (digest) => references.has(digest) },
  ];
}
