import { open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Backups } from "../../../lambdas/engine/ports.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import { unlessMissing, writeWhole } from "./files.ts";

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
    delete: (ref, id) => rm(at(ref, id), { force: true }),
  };
}
