import { type CfnResource, CustomResource, Duration, Stack } from "aws-cdk-lib";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Construct } from "constructs";
import { bundledFunction } from "./functions.ts";
import { acknowledge } from "./nag.ts";
import { allow, keyPermission } from "./permissions.ts";
import type { SlipwayProps } from "./props.ts";
import type { Storage } from "./storage.ts";

const TIMEOUT = Duration.minutes(10);

/** Checks a table and a bucket that the stack has not made, and makes them as safe and as whole as ones that it has. */
export class TakeUp extends Construct {
  constructor(scope: Construct, id: string, storage: Storage, { kmsKey, giveUp }: SlipwayProps) {
    super(scope, id);
    const { table, bucket, logs, givenBucketPolicy } = storage;
    const stack = Stack.of(this);
    const role = new Role(this, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
    const anyStack = stack.formatArn({ service: "cloudformation", resource: "stack", resourceName: "*" });
    const tableSettings = ["UpdateTable", "UpdateContinuousBackups", "DescribeTimeToLive", "UpdateTimeToLive"];
    const bucketSettings = ["GetBucketTagging", "GetEncryptionConfiguration", "PutBucketPolicy", "PutBucketVersioning"];
    const lifecycle = ["GetLifecycleConfiguration", "PutLifecycleConfiguration"];
    const tidied = ["documents/*", "uploads/*"].map((folder) => bucket.arnForObjects(folder));
    const forGivenBucket = [
      allow("s3", ["ListBucket", ...bucketSettings, ...lifecycle], [bucket.bucketArn]),
      allow("s3", ["GetObject", "PutObject"], [bucket.arnForObjects("stack")]),
    ];
    for (const statement of [
      allow("logs", ["CreateLogStream", "PutLogEvents"], [logs.logGroupArn]),
      allow("cloudformation", ["DescribeStacks"], [anyStack]),
      allow("dynamodb", ["DescribeTable", "Query", "DeleteItem", ...tableSettings], [table.tableArn]),
      allow("s3", ["ListBucketVersions"], [bucket.bucketArn]),
      // For delete markers, which are versions to IAM.
      allow("s3", ["DeleteObjectVersion"], tidied),
      allow("secretsmanager", ["ListSecrets"], ["*"]),
      allow("secretsmanager", ["RestoreSecret"], [storage.secretsIn("secrets", "inline-")]),
      ...(givenBucketPolicy ? forGivenBucket : []),
      ...(kmsKey ? [keyPermission(kmsKey, stack.region)] : []),
    ]) {
      role.addToPolicy(statement);
    }
    acknowledge(role, "IAM5", "Wildcards end a prefix of this service's own, or stand for the bucket's earlier stack.");

    const handler = bundledFunction(this, "Function", "take-up", {
      description: "Slipway's take-up of a restored or retained table",
      timeout: TIMEOUT,
      role,
      logGroup: logs,
    });
    const resource = new CustomResource(this, "Data", {
      serviceToken: handler.functionArn,
      properties: {
        table: table.tableName,
        bucket: bucket.bucketName,
        bucketPolicy: givenBucketPolicy && stack.toJsonString(givenBucketPolicy),
        inlineSecrets: `${storage.secretPrefix}secrets/inline-`,
        kmsKey: kmsKey?.keyArn,
        giveUp,
      },
    });
    // Lambda's two further tries fit into this.
    (resource.node.defaultChild as CfnResource).addPropertyOverride("ServiceTimeout", 4 * TIMEOUT.toSeconds());
  }
}
