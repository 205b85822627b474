import type { Readable } from "node:stream";
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  type S3Client,
} from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import type { Ref } from "../../schemas/kinds/registry.ts";
import type { Collectable } from "../engine/gc/ports.ts";
import { isDigest } from "../engine/ids.ts";
import type { Backups, Uploads } from "../engine/ports.ts";
import type { Blobs } from "../engine/store/documents.ts";
import { unlessNamed } from "./errors.ts";

const GRANT_SECONDS = 15 * 60;
/** A download that has begun by then goes on. */
const LINK_SECONDS = 5 * 60;
const CHECKSUM_HEADER = "x-amz-checksum-sha256";

function collectableUnder(client: S3Client, Bucket: string, Prefix: string): Collectable {
  return {
    async list() {
      const names: string[] = [];
      for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket, Prefix })) {
        // Copies, because a slice would keep its whole page of XML in memory.
        names.push(...Contents.map(({ Key = "" }) => Buffer.from(Key.slice(Prefix.length)).toString()));
      }
      return names.filter(isDigest);
    },
    async delete(digest) {
      await client.send(new DeleteObjectCommand({ Bucket, Key: Prefix + digest }));
    },
  };
}

export function s3Blobs(client: S3Client, Bucket: string): Blobs {
  const at = (digest: string): { Bucket: string; Key: string } => ({ Bucket, Key: `documents/${digest}` });
  const get = async (digest: string): Promise<string> => {
    const { Body } = await client.send(new GetObjectCommand(at(digest)));
    return (await Body?.transformToString()) ?? "";
  };
  return {
    ...collectableUnder(client, Bucket, "documents/"),
    async put(digest, content) {
      await client.send(new PutObjectCommand({ ...at(digest), Body: content, ContentType: "application/json" }));
    },
    get,
    find: (digest) => unlessNamed("NoSuchKey", get(digest)),
  };
}

export function s3Uploads(client: S3Client, Bucket: string): Uploads {
  const at = (digest: string): { Bucket: string; Key: string } => ({ Bucket, Key: `uploads/${digest}` });
  return {
    ...collectableUnder(client, Bucket, "uploads/"),

    has: (digest) => unlessNamed("NotFound", client.send(new HeadObjectCommand(at(digest)))).then(Boolean),
    open: async (digest) => (await client.send(new GetObjectCommand(at(digest)))).Body as Readable,

    async grant({ sha256, size }) {
      const checksum = Buffer.from(sha256, "hex").toString("base64");
      const command = new PutObjectCommand({ ...at(sha256), ContentLength: size, ChecksumSHA256: checksum });
      // As a signed header, the checksum cannot be left out, so S3 refuses any other bytes.
      const url = await getSignedUrl(client, command, {
        expiresIn: GRANT_SECONDS,
        unhoistableHeaders: new Set([CHECKSUM_HEADER]),
      });
      return { url, headers: { [CHECKSUM_HEADER]: checksum } };
    },
  };
}

const SUFFIX = ".tar.gz";

export function s3Backups(client: S3Client, Bucket: string): Backups {
  const folderOf = ({ kind, name }: Ref): string => `backups/${kind}/${name}/`;
  const at = (ref: Ref, id: string): { Bucket: string; Key: string } => ({ Bucket, Key: folderOf(ref) + id + SUFFIX });
  return {
    async list(ref) {
      const Prefix = folderOf(ref);
      const found: { id: string; size: number }[] = [];
      for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket, Prefix })) {
        for (const { Key = "", Size = 0 } of Contents) {
          if (Key.endsWith(SUFFIX)) found.push({ id: Key.slice(Prefix.length, -SUFFIX.length), size: Size });
        }
      }
      return found;
    },

    async put(ref, id, Body) {
      // A function that is killed leaves parts too, so the bucket's own rule clears them all.
      await new Upload({ client, params: { ...at(ref, id), Body }, leavePartsOnError: true }).done();
    },

    open: async (ref, id) => (await client.send(new GetObjectCommand(at(ref, id)))).Body as Readable,

    link: (ref, id) => getSignedUrl(client, new GetObjectCommand(at(ref, id)), { expiresIn: LINK_SECONDS }),

    async delete(ref, id) {
      await client.send(new DeleteObjectCommand(at(ref, id)));
    },
  };
}
