import type { Problem } from "../../schemas/api/problem.ts";
import { diskFaultOf } from "../../schemas/values/disk.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { count } from "../../schemas/values/words.ts";
import { ClientError } from "../errors.ts";

const REASONS: Record<string, string> = {
  ENOENT: "does not exist",
  ENOTDIR: "does not exist",
  EACCES: "may not be read by you",
};

/** Completes a sentence that starts with the file. */
export function whyUnreadable(error: unknown): string {
  const code = String(valueAt(error, ["code"]));
  return REASONS[code] ?? `cannot be read (${code})`;
}

/** `remedy` is for the faults that are not the disk's. */
export function unwritable(code: string, path: string, error: unknown, remedy: string): ClientError<string> {
  const fault = diskFaultOf(error);
  const why = fault ? `: ${fault.reason}` : ` (${valueAt(error, ["code"])})`;
  return new ClientError<string>(code, `${path} could not be written${why}.`, fault?.remedy ?? remedy);
}

export function invalidFiles(problems: Problem[]): ClientError {
  const message = `Found ${count(problems.length, "problem")}.`;
  return new ClientError("InvalidInput", message, "Correct what is listed, and run the command again.", problems);
}
