import { SlipwayError } from "../errors.ts";
import type { Collectable } from "../gc/ports.ts";
import { canonicalJson, sha256 } from "../ids.ts";
import type { Store } from "../ports.ts";

/** The version of everything stored: items and documents alike. Provider memos have their own. */
const FORMAT = 1;

export interface Blobs extends Collectable {
  put(digest: string, content: string): Promise<void>;
  get(digest: string): Promise<string>;
  /** Undefined only if it is certainly not there. */
  find(digest: string): Promise<string | undefined>;
}

export function encodeVersioned(data: unknown): string {
  return canonicalJson({ format: FORMAT, data });
}

/** The one way in for stored data, and so the place for migrations. */
export function decodeVersioned<T>(text: string): T {
  const { format, data } = JSON.parse(text) as { format: number; data: T };
  if (format === FORMAT) return data;
  throw new SlipwayError("FormatTooNew", `Stored data has format ${format}, and this Slipway reads ${FORMAT}.`, {
    remedy: "Upgrade Slipway to the version that wrote it, or a later one.",
  });
}

export function documentsIn(blobs: Pick<Blobs, "get" | "put">): Store["documents"] {
  return {
    async put(document) {
      const content = encodeVersioned(document);
      const digest = sha256(content);
      await blobs.put(digest, content);
      return digest;
    },
    get: async <T>(digest: string) => decodeVersioned<T>(await blobs.get(digest)),
  };
}
