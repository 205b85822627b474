import { valueAt } from "../../schemas/values/path.ts";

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
