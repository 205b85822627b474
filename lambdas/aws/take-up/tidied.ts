import {
  DeleteObjectsCommand,
  ListObjectVersionsCommand,
  type ListObjectVersionsOutput,
  type S3Client,
} from "@aws-sdk/client-s3";
import { paginateListSecrets, RestoreSecretCommand, type SecretsManagerClient } from "@aws-sdk/client-secrets-manager";

// A restored table may name what tidying has removed since. All of that comes back: it is named by its content, so none
// of it can be stale, and tidying removes again what the table does not name.

/** In any version. */
export async function hasDocument(client: S3Client, Bucket: string, digest: string): Promise<boolean> {
  const { Versions = [] } = await client.send(new ListObjectVersionsCommand({ Bucket, Prefix: `documents/${digest}` }));
  return Versions.length > 0;
}

export async function restoreObjects(client: S3Client, Bucket: string): Promise<void> {
  for (const Prefix of ["documents/", "uploads/"]) {
    // Listed to the end first, since a page goes on from a version that must still exist.
    const markers = [];
    for (let from: object | undefined = {}; from; ) {
      const page: ListObjectVersionsOutput = await client.send(
        new ListObjectVersionsCommand({ Bucket, Prefix, ...from }),
      );
      markers.push(...(page.DeleteMarkers ?? []).map(({ Key, VersionId }) => ({ Key, VersionId })));
      from = page.IsTruncated
        ? { KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker }
        : undefined;
    }
    while (markers.length > 0) {
      const Delete = { Objects: markers.splice(0, 1000), Quiet: true };
      const { Errors: [error] = [] } = await client.send(new DeleteObjectsCommand({ Bucket, Delete }));
      if (error) throw new Error(`${error.Key} was not brought back: ${error.Message}`);
    }
  }
}

export async function restoreSecrets(client: SecretsManagerClient, prefix: string): Promise<void> {
  const request = { Filters: [{ Key: "name" as const, Values: [prefix] }], IncludePlannedDeletion: true };
  for await (const { SecretList = [] } of paginateListSecrets({ client }, request)) {
    for (const { Name, DeletedDate } of SecretList) {
      if (DeletedDate && Name?.startsWith(prefix)) await client.send(new RestoreSecretCommand({ SecretId: Name }));
    }
  }
}
