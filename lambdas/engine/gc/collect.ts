import { DAY, SECOND } from "../clock.ts";
import { everyResource } from "../listing.ts";
import type { Ports } from "../ports.ts";
import { INLINE_PREFIX } from "../secrets.ts";
import { FOLDERS, isLocked, REMOVAL_LOCK } from "./markers.ts";
import type { Collectable } from "./ports.ts";

const GRACE = 7 * DAY;
/** Secrets Manager may show a deleted secret for a moment, and a request would then take it to be stored. */
const VAULT_SETTLING = 3 * SECOND;

/** One change to one thing or its notice. Says whether it removed the thing. */
export type Errand = () => Promise<boolean>;

/**
 * Compares what is stored with what a scan that began at `scannedFrom` found references to. What is unused gets a
 * notice, what is used loses it, and what has had one for the grace period goes.
 */
export async function errandsOf(ports: Ports, references: Set<string>, scannedFrom: number): Promise<Errand[]> {
  const { store, clock, log } = ports;
  const { notices } = store.gc;

  const post = (key: string) => async (): Promise<boolean> => {
    await notices.update(key, (notice) => notice ?? { since: clock.now() });
    return false;
  };
  const withdraw = (key: string) => async (): Promise<boolean> => {
    await notices.update(key, (notice) => (isLocked(notice, clock.now()) ? notice : undefined));
    return false;
  };
  const remove = (key: string, removal: () => Promise<void>) => async (): Promise<boolean> => {
    const removingUntil = clock.now() + REMOVAL_LOCK;
    const locked = await notices.update(key, (notice) =>
      notice && notice.since + GRACE <= scannedFrom && !isLocked(notice, clock.now())
        ? { ...notice, removingUntil }
        : notice,
    );
    if (locked?.removingUntil !== removingUntil) return false;
    // If this fails, the lock stays: the call may yet take effect.
    await removal();
    await notices.update(key, (notice) => (notice?.removingUntil === removingUntil ? undefined : notice));
    if (!key.startsWith(FOLDERS.documents)) log.info("Removed as unused", { name: key });
    return true;
  };

  const errands: Errand[] = [];
  const standing = await notices.all();
  for (const { folder, shelf, isUsed } of await shelvesOf(ports, references)) {
    for (const name of await shelf.list()) {
      if (isUsed(name)) continue;
      const key = folder + name;
      const notice = standing.get(key);
      standing.delete(key);
      if (notice === undefined) errands.push(post(key));
      else if (notice.since + GRACE <= scannedFrom) errands.push(remove(key, () => shelf.delete(name)));
    }
  }
  // The notices that are left are on things that are in use again, or gone.
  return [...[...standing.keys()].map(withdraw), ...errands];
}

interface Stock {
  folder: string;
  shelf: Collectable;
  isUsed(name: string): boolean;
}

/** All that can ever be removed. Named secrets, credentials, keys and backups are in none of these folders. */
async function shelvesOf({ store, uploads, vault, clock }: Ports, references: Set<string>): Promise<Stock[]> {
  const uids = new Set<string>();
  for await (const { uid } of everyResource(store)) uids.add(uid);
  const inVault = (folder: string, isUsed: Stock["isUsed"]): Stock => ({
    folder,
    isUsed,
    shelf: {
      list: () => vault.list(folder),
      delete: (name) => vault.delete(folder + name).then(() => clock.sleep(VAULT_SETTLING)),
    },
  });
  return [
    inVault(FOLDERS.inlineSecrets, (hash) => references.has(INLINE_PREFIX + hash)),
    inVault(FOLDERS.kubeconfigs, (uid) => uids.has(uid)),
    { folder: FOLDERS.uploads, shelf: uploads, isUsed: (digest) => references.has(digest) },
    { folder: FOLDERS.documents, shelf: store.gc.documents, isUsed: (digest) => references.has(digest) },
  ];
}
