import { valueAt } from "./path.ts";

export const DISK_UNWRITABLE = "DiskUnwritable";

const MAKE_ROOM = "Make room on that disk, or raise the limit.";

/** By Node's code, or by the system's words, which are all that LevelDB passes on. */
const FAULTS: [pattern: RegExp, reason: string, remedy: string][] = [
  [/ENOSPC|no space left/i, "the disk is full", "Make room on that disk."],
  [/EDQUOT|system error -(122|69)\b|quota exceeded/i, "the disk quota is used up", MAKE_ROOM],
  [/EFBIG|file too large/i, "the system finds the file too large", MAKE_ROOM],
  [/EROFS|read-only file system/i, "the disk is read-only", "Mount that disk writable, or use another."],
];

/** Why a write has failed, if the disk is to blame. */
export function diskFaultOf(error: unknown): { reason: string; remedy: string } | undefined {
  if (!(error instanceof Error)) return undefined;
  const [, reason, remedy] = FAULTS.find(([pattern]) => pattern.test(`${valueAt(error, ["code"])} ${error}`)) ?? [];
  return reason && remedy ? { reason, remedy } : diskFaultOf(error.cause);
}
