import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { S3Client } from "@aws-sdk/client-s3";
import { SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import type { CloudFormationCustomResourceEvent } from "aws-lambda";
import { CLIENT, deployStep } from "../aws/deploy-step.ts";
import { type GivenBucket, secureBucket, whyNotBucket } from "../aws/take-up/bucket.ts";
import { documentsNamedIn, forgetHome, secureTable, whyNotTable } from "../aws/take-up/table.ts";
import { hasDocument, restoreObjects, restoreSecrets } from "../aws/take-up/tidied.ts";

interface Properties extends Omit<GivenBucket, "stack"> {
  table: string;
  /** Only for a bucket that the stack has not made. */
  bucketPolicy?: string;
  /** How their names start. */
  inlineSecrets: string;
}

/** Runs before the functions get the table. It changes nothing until every check has passed, and is safe to repeat. */
export const handler = deployStep(
  "take-up",
  "take up the table and the bucket",
  async (event: CloudFormationCustomResourceEvent<Properties>) => {
    const { table, bucket, bucketPolicy, inlineSecrets, kmsKey } = event.ResourceProperties;
    const given = { ...event.ResourceProperties, stack: event.StackId };
    const [dynamo, s3] = [new DynamoDBClient(CLIENT), new S3Client(CLIENT)];
    const isNew = event.RequestType !== "Update" || event.OldResourceProperties.table !== table;

    const refusal = (await whyNotTable(dynamo, table, kmsKey)) ?? (bucketPolicy && (await whyNotBucket(s3, given)));
    if (refusal) return refusal;
    // Tidying would empty the bucket of another service. The right one may have lost a few before it was versioned.
    const documents = isNew ? await documentsNamedIn(dynamo, table) : [];
    const found = await Promise.all(documents.map((digest) => hasDocument(s3, bucket, digest)));
    if (found.filter(Boolean).length < documents.length / 2) {
      return `The bucket ${bucket} lacks documents that the table ${table} names. Give the two that were used together.`;
    }

    await secureTable(dynamo, table);
    if (bucketPolicy) await secureBucket(s3, given, bucketPolicy);
    if (!isNew) return undefined;
    await forgetHome(dynamo, table);
    await restoreObjects(s3, bucket);
    await restoreSecrets(new SecretsManagerClient(CLIENT), inlineSecrets);
    return undefined;
  },
);
