import { MINUTE, SECOND } from "../engine/clock.ts";
import { TransientError } from "../engine/errors.ts";
import { readAll } from "../engine/listing.ts";
import type { Clock, Vault } from "../engine/ports.ts";
import { type Blobs, documentsIn } from "../engine/store/documents.ts";
import { recordsIn } from "../engine/store/records.ts";
import type { Table } from "../engine/store/table.ts";

export const RECENT_SECRETS = "recent-secrets";
/** How far behind Secrets Manager says that its lists may be. */
const LONGEST_LAG = 5 * MINUTE;
/** About 6 seconds, inside the time that a request to the API has. */
const WAITS = [100, 200, 400, 800, 1600, 3200];

interface Write {
  exists: boolean;
  at: number;
}

/**
 * Secrets Manager may not show a write at once. The table does, so each write leaves its name there for a few minutes,
 * and a secret that is known to exist is never reported as missing.
 */
export function withRecentWrites(vault: Vault, table: Table, blobs: Blobs, clock: Clock): Vault {
  const writes = recordsIn<string, Write>(table, documentsIn(blobs), {
    keyOf: (sk) => ({ pk: RECENT_SECRETS, sk }),
    attributesOf: ({ at }) => ({ ttl: Math.ceil((at + LONGEST_LAG) / SECOND) }),
  });
  const isRecent = ({ at }: Write): boolean => clock.now() - at < LONGEST_LAG;
  const note = async (name: string, exists: boolean): Promise<void> => {
    await writes.update(name, () => ({ exists, at: clock.now() }));
  };

  /** Returns what `look` finds. An empty result is retried if the secret was written recently. */
  async function patiently<T>(name: string, look: () => Promise<T>, nothing: T): Promise<T> {
    for (const wait of [...WAITS, undefined]) {
      const found = await look();
      if (found !== nothing) return found;
      const write = await writes.get(name);
      if (!write?.exists || !isRecent(write)) return nothing;
      if (wait) await clock.sleep(wait);
    }
    throw new TransientError("SecretNotVisible", "The secret store does not show a secret yet that was just stored.", {
      remedy: "Try again in a moment.",
      patienceSeconds: LONGEST_LAG / SECOND,
    });
  }
  const has = (name: string): Promise<boolean> => patiently(name, () => vault.has(name), false);

  return {
    has,
    get: (name) => patiently(name, () => vault.get(name), undefined),
    create: (name, value) => vault.create(name, value).then(() => note(name, true)),
    put: (name, value) => vault.put(name, value).then(() => note(name, true)),
    async delete(name) {
      if (!(await has(name))) return;
      // The marker goes first, so that a crash cannot leave one for a deleted secret.
      await note(name, false);
      await vault.delete(name);
    },
    async list(prefix) {
      const names = new Set(await vault.list(prefix));
      for (const item of await readAll((cursor) => table.list(RECENT_SECRETS, prefix, cursor))) {
        const write = await writes.decode(item);
        if (isRecent(write)) names[write.exists ? "add" : "delete"](item.sk.slice(prefix.length));
      }
      return [...names].sort();
    },
  };
}
