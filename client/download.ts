import { createReadStream, existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { addAbortSignal, Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import type { BackupLink } from "../schemas/api/backups.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import { valueAt } from "../schemas/values/path.ts";
import { ClientError, toFailure } from "./errors.ts";
import { unwritable } from "./files/errors.ts";
import { interruptible } from "./interruption.ts";
import type { ClientContext } from "./io.ts";

/** Saves a backup to a new file that only its owner can read, whole or not at all. */
export async function downloadBackup(client: ClientContext, ref: Ref, id: string, path: string): Promise<void> {
  const { api } = client;
  // Asking for the link tells the whole team, so what can go wrong here has to do so first.
  if (existsSync(path))
    throw new ClientError<string>("NotSaved", `${path} exists already.`, "Give --out the name of a new file.");
  const cannotWrite = (error: unknown): never => {
    throw unwritable("NotSaved", path, error, "Give --out a file in a folder that you may write to.");
  };
  const draft = `${path}.${process.pid}.part`;
  const file = await open(draft, "wx", 0o600).catch(cannotWrite);

  async function save(signal: AbortSignal): Promise<void> {
    const link = await api.call("downloadBackup", { ...ref, id });
    for await (const chunk of whole(link, api.isLocal, signal)) await file.writeFile(chunk).catch(cannotWrite);
    await file.sync().catch(cannotWrite);
  }
  try {
    await interruptible(
      client,
      save,
      () => ({ message: "Interrupted. Nothing was saved.", remedy: "" }),
      "downloading",
    );
    await rename(draft, path).catch(cannotWrite);
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}

async function* whole({ url, size }: BackupLink, isLocal: boolean, signal: AbortSignal): AsyncIterable<Buffer> {
  let received = 0;
  try {
    // A service elsewhere must not have this machine's files read.
    const bytes = isLocal && url.startsWith("file:") ? createReadStream(new URL(url)) : await get(url);
    for await (const chunk of addAbortSignal(signal, bytes)) {
      received += chunk.length;
      yield chunk;
    }
    if (received !== size) throw new Error(`${received} of its ${size} bytes arrived`);
  } catch (error) {
    const why = valueAt(error, ["cause", "code"]) ?? toFailure(error).message;
    throw new ClientError<string>(
      "DownloadFailed",
      `The backup could not be downloaded: ${why}.`,
      "Nothing was saved. Try again.",
    );
  }
}

async function get(url: string): Promise<Readable> {
  const { ok, status, body } = await fetch(url);
  if (!ok || body === null) throw new Error(`the store answered with HTTP ${status}`);
  return Readable.fromWeb(body as ReadableStream);
}
