import type { Readable } from "node:stream";
import { DeleteObjectCommand, GetObjectCommand, paginateListObjectsV2, type S3Client } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import type { Ref } from "../../schemas/kinds/registry.ts";
import type { Backups } from "../engine/ports.ts";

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

    async delete(ref, id) {
      await client.send(new DeleteObjectCommand(at(ref, id)));
    },
  };
}
