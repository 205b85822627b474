import { Duration, RemovalPolicy } from "aws-cdk-lib";
import { AttributeType, BillingMode, Table, TableEncryption } from "aws-cdk-lib/aws-dynamodb";
import { AnyPrincipal, Effect, PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import { BlockPublicAccess, Bucket, BucketEncryption } from "aws-cdk-lib/aws-s3";
import { Construct, type IDependable } from "constructs";
import { arnOf } from "./arn.ts";
import { acknowledge } from "./nag.ts";
import type { SlipwayProps } from "./props.ts";

export const HISTORY_INDEX = "history";

/** What holds data. It outlives the stack, and its construct IDs must never change: that would replace it. */
export class Storage extends Construct {
  readonly table: Table;
  readonly bucket: Bucket;
  /** One for all the functions, so that one search shows a whole operation. */
  readonly logs: LogGroup;
  readonly accessLogs: LogGroup;
  readonly key: IKey | undefined;
  /** Starts the name of every secret. It comes from the bucket's name, so it is unique and lasts as long as the data. */
  readonly secretPrefix: string;

  constructor(scope: Construct, id: string, { kmsKey, logRetention = RetentionDays.THREE_MONTHS }: SlipwayProps) {
    super(scope, id);
    const removalPolicy = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;
    const sortKey = { name: "sk", type: AttributeType.STRING };
    this.key = kmsKey;

    this.table = new Table(this, "Table", {
      partitionKey: { name: "pk", type: AttributeType.STRING },
      sortKey,
      billingMode: BillingMode.PAY_PER_REQUEST,
      timeToLiveAttribute: "ttl",
      ...(kmsKey && { encryption: TableEncryption.CUSTOMER_MANAGED, encryptionKey: kmsKey }),
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      deletionProtection: true,
      // Its protection would stop the rollback of a first deploy.
      removalPolicy: RemovalPolicy.RETAIN,
    });
    this.table.addGlobalSecondaryIndex({
      indexName: HISTORY_INDEX,
      partitionKey: { name: HISTORY_INDEX, type: AttributeType.STRING },
      sortKey,
    });

    this.bucket = new Bucket(this, "Bucket", {
      ...(kmsKey
        ? { encryption: BucketEncryption.KMS, encryptionKey: kmsKey, bucketKeyEnabled: true }
        : { encryption: BucketEncryption.S3_MANAGED }),
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      lifecycleRules: [{ abortIncompleteMultipartUploadAfter: Duration.days(1) }],
      removalPolicy,
    });
    acknowledge(
      this.bucket,
      "S1",
      "Only the functions reach it, its objects never change, and the API logs who asked.",
    );

    this.logs = new LogGroup(this, "Logs", { retention: logRetention, removalPolicy });
    this.accessLogs = new LogGroup(this, "AccessLogs", {
      // A log group under another prefix uses up space in the account's one resource policy for logs.
      logGroupName: `/aws/vendedlogs/slipway/${this.bucket.bucketName}`,
      retention: logRetention,
      removalPolicy,
    });
    this.secretPrefix = `slipway/${this.bucket.bucketName}/`;
  }

  /** S3 decrypts for whoever IAM lets read, and AWS's ReadOnlyAccess lets people read every bucket. */
  closeFolder(folder: "backups" | "uploads", readerArns: string[]): void {
    this.bucket.addToResourcePolicy(
      new PolicyStatement({
        effect: Effect.DENY,
        principals: [new AnyPrincipal()],
        actions: ["s3:GetObject*"],
        resources: [this.bucket.arnForObjects(`${folder}/*`)],
        conditions: { ArnNotEquals: { "aws:PrincipalArn": readerArns } },
      }),
    );
  }

  /** A dependency of the whole bucket would also hold up its policy, which names the roles. */
  changeOnlyAfter(first: IDependable): void {
    for (const store of [this.table, this.bucket]) store.node.defaultChild?.node.addDependency(first);
  }

  secretsIn(folder: "secrets" | "credentials" | "kubeconfigs" | "service" | "ssh-keys", start = ""): string {
    return arnOf(this, "secretsmanager", "secret", `${this.secretPrefix}${folder}/${start}*`);
  }
}
