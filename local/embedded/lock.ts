import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import { hasCode } from "./adapters/files.ts";

/**
 * Locks a folder, or returns undefined if another process has. Node has no file locks of its own, so this opens an
 * empty LevelDB for its lock, which the system releases however the process ends: it is never stale.
 */
export async function tryLock(home: string): Promise<{ release(): Promise<void> } | undefined> {
  const lock = new ClassicLevel(join(home, "lock"));
  try {
    await lock.open();
    return { release: () => lock.close() };
  } catch (error) {
    if (error instanceof Error && hasCode(error.cause, "LEVEL_LOCKED")) return undefined;
    throw error;
  }
}
