import { link, open, readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Backups, Vault } from "../../../lambdas/engine/ports.ts";
import type { Blobs } from "../../../lambdas/engine/store/documents.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import { collectableFolder, exists, hasCode, readIfPresent, unlessMissing, writeWhole } from "./files.ts";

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

export function folderBlobs(folder: string): Blobs {
  return {
    ...collectableFolder(folder),
    async put(digest, content) {
      if (!(await exists(join(folder, digest)))) await writeWhole(join(folder, digest), content);
    },
    get: (digest) => readFile(join(folder, digest), "utf8"),
    find: (digest) => readIfPresent(join(folder, digest)),
  };
}

const SUFFIX = ".tar.gz";

export function folderBackups(folder: string): Backups {
  const folderOf = ({ kind, name }: Ref): string => join(folder, kind, name);
  const at = (ref: Ref, id: string): string => join(folderOf(ref), id + SUFFIX);
  return {
    async list(ref) {
      const names = (await unlessMissing(readdir(folderOf(ref)))) ?? [];
      const ids = names.filter((name) => name.endsWith(SUFFIX)).map((name) => name.slice(0, -SUFFIX.length));
      const files = await Promise.all(ids.map(async (id) => ({ id, file: await unlessMissing(stat(at(ref, id))) })));
      return files.flatMap(({ id, file }) => (file ? { id, size: file.size } : []));
    },
    put: (ref, id, bytes) => writeWhole(at(ref, id), bytes),
    open: async (ref, id) => (await open(at(ref, id))).createReadStream(),
    link: async (ref, id) => pathToFileURL(at(ref, id)).href,
    delete: (ref, id) => rm(at(ref, id), { force: true }),
  };
}
