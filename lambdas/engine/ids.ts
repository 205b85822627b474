import { createHash, randomBytes } from "node:crypto";
import { isRecord } from "../../schemas/values/path.ts";

export function randomId(bytes = 8): string {
  return randomBytes(bytes).toString("hex");
}

/** Sorts by time, which gives a resource's history its order. */
export function newOperationId(now: number): string {
  return `op-${Math.floor(now).toString(36).padStart(9, "0")}${randomId(5)}`;
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

export function isDigest(text: string): boolean {
  return /^[0-9a-f]{64}$/.test(text);
}

/** JSON with sorted keys, so that equal values have equal digests. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, child: unknown) =>
    isRecord(child) ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1))) : child,
  );
}

/** Puts target values into an action's key without making it long. */
export function digestOf(value: unknown): string {
  return sha256(canonicalJson(value)).slice(0, 12);
}
