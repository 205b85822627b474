import { link, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Vault } from "../../../lambdas/engine/ports.ts";
import { exists, hasCode, readIfPresent, unlessMissing, writeWhole } from "./files.ts";

/** Secrets as files that only their owner can read, like the keys in ~/.ssh. */
export function folderVault(folder: string): Vault {
  const pathOf = (name: string): string => join(folder, encodeURIComponent(name));
  return {
    get: (name) => readIfPresent(pathOf(name)),
    has: (name) => exists(pathOf(name)),
    put: (name, value) => writeWhole(pathOf(name), value),
    delete: (name) => rm(pathOf(name), { force: true }),

    // Unlike a rename, a link refuses to replace what is there.
    create: (name, value) =>
      writeWhole(pathOf(name), value, link).catch((error: unknown) => {
        if (!hasCode(error, "EEXIST")) throw error;
      }),

    async list(prefix) {
      const names = ((await unlessMissing(readdir(folder))) ?? []).map(decodeURIComponent);
      return names.flatMap((name) => (name.startsWith(prefix) ? [name.slice(prefix.length)] : [])).sort();
    },
  };
}
