import { once } from "node:events";
import { createReadStream } from "node:fs";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { UploadGrant, UploadRequest } from "../schemas/api/bodies.ts";
import { ClientError, toFailure } from "./errors.ts";
import type { ClientContext } from "./io.ts";

export interface FileUpload extends UploadRequest {
  path: string;
}

const STALL_MS = 60_000;

/** Sends each file once, however many hosts and resources name it, and only if the service lacks it. */
export class Uploader {
  private readonly transfers = new Map<string, Promise<void>>();

  constructor(private readonly client: ClientContext) {}

  async ensure(uploads: readonly FileUpload[]): Promise<void> {
    for (const upload of uploads) {
      if (!this.transfers.has(upload.sha256)) this.transfers.set(upload.sha256, this.transfer(upload));
      await this.transfers.get(upload.sha256);
    }
  }

  private async transfer(upload: FileUpload): Promise<void> {
    const { target } = await this.client.api.call("requestUpload", {
      body: { sha256: upload.sha256, size: upload.size },
    });
    if (!target) return;
    this.client.io.notify({ type: "uploading", upload });
    await putUpload(upload, target);
  }
}

type UploadTarget = NonNullable<UploadGrant["target"]>;

/** Sends `content`, or else the file at the upload's path. */
export async function putUpload(upload: FileUpload, target: UploadTarget, content?: Buffer): Promise<void> {
  const body = content ? Readable.from([content]) : createReadStream(upload.path);
  await put(body, upload.size, target).catch((error: unknown) => {
    const message = `${upload.path} could not be uploaded: ${toFailure(error).message}.`;
    throw new ClientError("UploadFailed", message, "Check that the file is not being changed, and try again.");
  });
}

/** The URL is presigned. `fetch` is no use here, as it may hold a copy of the whole body. */
async function put(body: Readable, size: number, target: UploadTarget): Promise<void> {
  const client = target.url.startsWith("https:") ? https : http;
  const headers = { ...target.headers, "content-length": size };
  const request = client.request(target.url, { method: "PUT", headers, timeout: STALL_MS });
  request.on("timeout", () => request.destroy(new Error("the connection stalled")));
  const accepted = async (): Promise<void> => {
    const [response] = (await once(request, "response")) as [IncomingMessage];
    const { statusCode = 0 } = response.resume();
    if (statusCode >= 300) throw new Error(`the store answered with HTTP ${statusCode}`);
  };
  await Promise.all([accepted(), pipeline(body, request)]);
}
