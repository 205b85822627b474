import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { SlipwayError, TransientError } from "../../../lambdas/engine/errors.ts";
import type { Collectable } from "../../../lambdas/engine/gc/ports.ts";
import { isDigest, randomId } from "../../../lambdas/engine/ids.ts";
import { DISK_UNWRITABLE, diskFaultOf } from "../../../schemas/values/disk.ts";

export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && "code" in error && error.code === code;
}

export function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  });
}

export function readIfPresent(path: string): Promise<string | undefined> {
  return unlessMissing(readFile(path, "utf8"));
}

export async function exists(path: string): Promise<boolean> {
  return (await unlessMissing(stat(path))) !== undefined;
}

/** The files of a folder that are named by their digests. */
export function collectableFolder(folder: string): Collectable {
  return {
    list: async () => ((await unlessMissing(readdir(folder))) ?? []).filter(isDigest),
    delete: (digest) => rm(join(folder, digest), { force: true }),
  };
}

/** Writes a private file that is either whole or not there. `publish` gives the finished draft its real name. */
export async function writeWhole(
  path: string,
  content: string | AsyncIterable<Uint8Array>,
  publish: (draft: string, path: string) => Promise<void> = rename,
): Promise<void> {
  const draft = join(dirname(path), `.draft-${randomId()}`);
  try {
    await mkdir(dirname(path), PRIVATE_FOLDER);
    await writeFile(draft, content, { mode: 0o600, flush: true });
    await publish(draft, path);
  } catch (error) {
    // The content may come from a host, whose own disk is another matter.
    throw error instanceof Error && "syscall" in error ? blamingDisk(dirname(path), error) : error;
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}

export function unwritable(folder: string, error: Error): SlipwayError {
  const { reason, remedy } = diskFaultOf(error) ?? { reason: error.message, remedy: "Check that disk." };
  return new TransientError(DISK_UNWRITABLE, `The service's folder ${folder} cannot be written: ${reason}.`, {
    remedy: `${remedy} What the service has accepted is kept, and then goes on.`,
    patienceSeconds: 60,
  });
}

/** The error as it is, unless the disk is its cause. */
export function blamingDisk(folder: string, error: unknown): unknown {
  return error instanceof Error && !(error instanceof SlipwayError) && diskFaultOf(error)
    ? unwritable(folder, error)
    : error;
}
