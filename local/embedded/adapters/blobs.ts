import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Blobs } from "../../../lambdas/engine/store/documents.ts";
import { exists, folderShelf, readIfPresent, writeWhole } from "./files.ts";

export function folderBlobs(folder: string): Blobs {
  return {
    ...folderShelf(folder),
    async put(digest, content) {
      if (!(await exists(join(folder, digest)))) await writeWhole(join(folder, digest), content);
    },
    get: (digest) => readFile(join(folder, digest), "utf8"),
    find: (digest) => readIfPresent(join(folder, digest)),
  };
}
