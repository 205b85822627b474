import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { SECOND } from "../../lambdas/engine/clock.ts";
import type { SlipwayError } from "../../lambdas/engine/errors.ts";
import type { Backups, Vault } from "../../lambdas/engine/ports.ts";
import type { Blobs } from "../../lambdas/engine/store/documents.ts";
import type { Table } from "../../lambdas/engine/store/table.ts";
import { unwritable } from "./adapters/files.ts";
import { folderBackups, folderBlobs, folderVault } from "./adapters/folders.ts";
import { openLevelTable } from "./adapters/table.ts";

/** What outlives an embedded service. */
export interface LocalStorage {
  table: Table;
  blobs: Blobs;
  vault: Vault;
  backups: Backups;
  uploadsFolder: string;
}

export async function openStorage(
  home: string,
  watcher?: DiskWatcher,
): Promise<LocalStorage & { close(): Promise<void> }> {
  const { table, close } = await openTable(join(home, "table"), watcher);
  return {
    table,
    blobs: folderBlobs(join(home, "documents")),
    vault: folderVault(join(home, "secrets")),
    backups: folderBackups(join(home, "backups")),
    uploadsFolder: join(home, "uploads"),
    close,
  };
}

export interface DiskWatcher {
  onFault(fault: SlipwayError): void;
  onRecovery(): void;
}

/**
 * The table in a folder. After a failed write it refuses every call until it has been opened anew: LevelDB would add to
 * its torn log and lose that at the next start, and what could still be read would pass for up to date.
 */
async function openTable(folder: string, watcher?: DiskWatcher): Promise<{ table: Table; close(): Promise<void> }> {
  let fault: SlipwayError | undefined;
  let mending: Promise<void> | undefined;
  let isClosing = false;
  const start = (): ReturnType<typeof openLevelTable> =>
    openLevelTable(folder, (error) => {
      if (fault) return;
      fault = unwritable(dirname(folder), error);
      watcher?.onFault(fault);
      mending = mend();
    });
  let level = await start();

  async function mend(): Promise<void> {
    await level.close().catch(() => undefined);
    while (fault && !isClosing) {
      await setTimeout(SECOND);
      const reopened = await start().catch(() => undefined);
      if (reopened) [level, fault] = [reopened, undefined];
    }
    if (!isClosing) watcher?.onRecovery();
  }

  const use = <T>(call: (table: Table) => Promise<T>): Promise<T> =>
    fault ? Promise.reject(fault) : call(level.table).catch((error: unknown) => Promise.reject(fault ?? error));
  return {
    table: {
      get: (...args) => use((table) => table.get(...args)),
      put: (...args) => use((table) => table.put(...args)),
      delete: (...args) => use((table) => table.delete(...args)),
      list: (...args) => use((table) => table.list(...args)),
      getMany: (...args) => use((table) => table.getMany(...args)),
      listHistory: (...args) => use((table) => table.listHistory(...args)),
      scan: (...args) => use((table) => table.scan(...args)),
    },
    async close() {
      isClosing = true;
      await mending;
      if (!fault) await level.close();
    },
  };
}
