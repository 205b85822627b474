import {
  GetBucketEncryptionCommand,
  GetBucketLifecycleConfigurationCommand,
  GetBucketTaggingCommand,
  GetObjectCommand,
  type LifecycleRule,
  PutBucketLifecycleConfigurationCommand,
  PutBucketPolicyCommand,
  PutBucketVersioningCommand,
  PutObjectCommand,
  type S3Client,
} from "@aws-sdk/client-s3";
import { RESTORABLE_DAYS } from "../../../schemas/values/retention.ts";
import { statusOfStack } from "../deploy-step.ts";
import { unlessNamed } from "../errors.ts";

export interface GivenBucket {
  bucket: string;
  /** The ARN of the stack that is to take it up. */
  stack: string;
  kmsKey?: string;
  giveUp?: string[];
}

/** The object that names the stack which last took the bucket up. The stack that made it is in a tag. */
const Key = "stack";
const GONE = ["DELETE_COMPLETE", "ROLLBACK_COMPLETE"];

const OLD_VERSIONS: LifecycleRule = {
  ID: "slipway-old-versions",
  Status: "Enabled",
  Filter: { Prefix: "" },
  NoncurrentVersionExpiration: { NoncurrentDays: RESTORABLE_DAYS },
  Expiration: { ExpiredObjectDeleteMarker: true },
};

export async function whyNotBucket(client: S3Client, given: GivenBucket): Promise<string | undefined> {
  const { bucket: Bucket, stack, kmsKey, giveUp = [] } = given;
  const found = await unlessNamed("NoSuchBucket", client.send(new GetBucketEncryptionCommand({ Bucket })));
  if (found === undefined) return `There is no bucket ${Bucket}. See: aws s3 ls`;
  const key = found.ServerSideEncryptionConfiguration?.Rules?.[0]?.ApplyServerSideEncryptionByDefault?.KMSMasterKeyID;
  if (key && key !== kmsKey) return `The bucket and the secrets are encrypted. Deploy with kmsKey=${key}.`;
  if (kmsKey && !key) {
    const byDefault = { SSEAlgorithm: "aws:kms", KMSMasterKeyID: kmsKey };
    const setting = JSON.stringify({
      Rules: [{ ApplyServerSideEncryptionByDefault: byDefault, BucketKeyEnabled: true }],
    });
    return (
      "The bucket does not use the stack's key. Deploy without kmsKey, or first run: " +
      `aws s3api put-bucket-encryption --bucket ${Bucket} --server-side-encryption-configuration '${setting}'`
    );
  }

  const earlier = await lastStackOf(client, Bucket);
  if (earlier === undefined || earlier === stack || giveUp.includes(earlier)) return undefined;
  // CloudFormation forgets a stack some time after its deletion.
  const status = await unlessNamed("ValidationError", statusOfStack(earlier));
  if (status === undefined || GONE.includes(status)) return undefined;
  return (
    `The stack ${earlier.split("/")[1]} still has the bucket, and two services would undo each other's work. ` +
    `Destroy it first or, if Slipway has been removed from it, deploy with giveUp=${earlier}.`
  );
}

async function lastStackOf(client: S3Client, Bucket: string): Promise<string | undefined> {
  const note = await unlessNamed("NoSuchKey", client.send(new GetObjectCommand({ Bucket, Key })));
  if (note) return note.Body?.transformToString();
  const tags = await unlessNamed("NoSuchTagSet", client.send(new GetBucketTaggingCommand({ Bucket })));
  return tags?.TagSet?.find((tag) => tag.Key === "aws:cloudformation:stack-id")?.Value;
}

/** Its policy names the earlier stack's roles, and one from an earlier release has neither a policy nor versions. */
export async function secureBucket(
  client: S3Client,
  { bucket: Bucket, stack }: GivenBucket,
  Policy: string,
): Promise<void> {
  await client.send(new PutObjectCommand({ Bucket, Key, Body: stack }));
  await client.send(new PutBucketPolicyCommand({ Bucket, Policy }));
  await client.send(new PutBucketVersioningCommand({ Bucket, VersioningConfiguration: { Status: "Enabled" } }));
  const lifecycle = client.send(new GetBucketLifecycleConfigurationCommand({ Bucket }));
  const { Rules = [] } = (await unlessNamed("NoSuchLifecycleConfiguration", lifecycle)) ?? {};
  if (Rules.some((rule) => rule.NoncurrentVersionExpiration)) return;
  const LifecycleConfiguration = { Rules: [...Rules, OLD_VERSIONS] };
  await client.send(new PutBucketLifecycleConfigurationCommand({ Bucket, LifecycleConfiguration }));
}
