import { join } from "node:path";
import type { Backups, Vault } from "../../lambdas/engine/ports.ts";
import type { Blobs } from "../../lambdas/engine/store/documents.ts";
import type { Table } from "../../lambdas/engine/store/table.ts";
import { folderBackups } from "./adapters/backups.ts";
import { folderBlobs } from "./adapters/blobs.ts";
import { folderVault } from "./adapters/vault.ts";
import { type DiskWatcher, openTable } from "./table.ts";

/** What outlives an embedded service. */
export interface Storage {
  table: Table;
  blobs: Blobs;
  vault: Vault;
  backups: Backups;
  uploadsFolder: string;
}

export async function openStorage(home: string, watcher?: DiskWatcher): Promise<Storage & { close(): Promise<void> }> {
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
