import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { NotFoundError, SlipwayError } from "../../../lambdas/engine/errors.ts";
import { randomId } from "../../../lambdas/engine/ids.ts";
import type { Uploads } from "../../../lambdas/engine/ports.ts";
import type { UploadRequest } from "../../../schemas/api/bodies.ts";
import { collectableFolder, exists, writeWhole } from "./files.ts";

export interface FolderUploads extends Uploads {
  receive(ticket: string, bytes: AsyncIterable<Uint8Array>): Promise<void>;
}

/** A ticket in the URL stands in for S3's signature: it admits one file's bytes, and nothing else. */
export function folderUploads(folder: string, urlOf: (ticket: string) => string): FolderUploads {
  const tickets = new Map<string, UploadRequest>();
  return {
    ...collectableFolder(folder),
    has: (digest) => exists(join(folder, digest)),
    open: async (digest) => (await open(join(folder, digest))).createReadStream(),

    async grant(request) {
      const ticket = randomId(16);
      tickets.set(ticket, request);
      return { url: urlOf(ticket), headers: {} };
    },

    async receive(ticket, bytes) {
      const request = tickets.get(ticket);
      if (request === undefined) throw new NotFoundError("This upload URL is not valid.", "Ask for a new one.");
      await writeWhole(join(folder, request.sha256), verified(bytes, request));
      tickets.delete(ticket);
    },
  };
}

async function* verified(bytes: AsyncIterable<Uint8Array>, { sha256, size }: UploadRequest): AsyncIterable<Uint8Array> {
  const hash = createHash("sha256");
  let received = 0;
  for await (const chunk of bytes) {
    received += chunk.length;
    if (received > size) break;
    hash.update(chunk);
    yield chunk;
  }
  if (received !== size || hash.digest("hex") !== sha256) {
    throw new SlipwayError("UploadMismatch", "The upload is not the file that was announced.", {
      remedy: "Make sure that nothing is writing to the file, and apply again.",
    });
  }
}
