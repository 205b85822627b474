import { unescape as percentDecoded } from "node:querystring";
import type { Context } from "hono";
import { LIMITS } from "../../schemas/api/limits.ts";
import { COMMIT_HASH, DIRTY, REASON_HEADERS, type Reason } from "../../schemas/api/reason.ts";
import { InvalidInputError } from "../engine/errors.ts";

/** What a request's headers say of why it was sent. */
export function reasonOf({ req }: Context): Reason | undefined {
  const [encoded = "", stated = ""] = [req.header(REASON_HEADERS.message), req.header(REASON_HEADERS.commit)];
  if (!encoded && !stated) return undefined;
  const message = percentDecoded(encoded);
  // Gateways differ in how they read other bytes.
  if (/[^ -~]/.test(encoded)) refuse("message", "is not ASCII", "Percent-encode it, as UTF-8.");
  if (Buffer.byteLength(message) > LIMITS.messageBytes) {
    refuse("message", `is over ${LIMITS.messageBytes} bytes`, "Shorten it.");
  }
  const isDirty = stated.endsWith(DIRTY);
  const commit = isDirty ? stated.slice(0, -DIRTY.length) : stated;
  if (stated && !COMMIT_HASH.test(commit)) {
    refuse("commit", "is not a commit's hash", "Send what this prints: git rev-parse HEAD");
  }
  return { message: message || undefined, commit: commit || undefined, isDirty: isDirty || undefined };
}

function refuse(header: keyof typeof REASON_HEADERS, message: string, remedy: string): never {
  throw new InvalidInputError([{ field: REASON_HEADERS[header], message, remedy }]);
}
