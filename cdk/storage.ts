import { Duration, Fn, RemovalPolicy, Stack } from "aws-cdk-lib";
import { AttributeType, BillingMode, type ITable, Table, TableEncryption } from "aws-cdk-lib/aws-dynamodb";
import { AnyPrincipal, Effect, PolicyDocument, PolicyStatement, type PolicyStatementProps } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import { BlockPublicAccess, Bucket, BucketEncryption, type IBucket } from "aws-cdk-lib/aws-s3";
import { Construct, type IDependable } from "constructs";
import { RESTORABLE_DAYS } from "../schemas/values/retention.ts";
import { arnOf } from "./arn.ts";
import { acknowledge } from "./nag.ts";
import type { SlipwayProps } from "./props.ts";

export const HISTORY_INDEX = "history";

const removalPolicy = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;

/** What holds data. It outlives the stack, and its construct IDs must never change: that would replace it. */
export class Storage extends Construct {
  readonly table: ITable;
  readonly bucket: IBucket;
  /** For `TakeUp` to set, since CloudFormation makes no policy for a bucket that has one. */
  readonly givenBucketPolicy: PolicyDocument | undefined;
  /** One for all the functions, so that one search shows a whole operation. */
  readonly logs: LogGroup;
  readonly accessLogs: LogGroup;
  readonly key: IKey | undefined;
  /** Starts the name of every secret. It comes from the bucket's name, so it is unique and lasts as long as the data. */
  readonly secretPrefix: string;

  constructor(scope: Construct, id: string, props: SlipwayProps) {
    super(scope, id);
    const { kmsKey, table, bucket, logRetention = RetentionDays.THREE_MONTHS } = props;
    this.key = kmsKey;
    this.table = table ? Table.fromTableName(this, "GivenTable", table) : this.#newTable();
    this.bucket = bucket ? Bucket.fromBucketName(this, "GivenBucket", bucket) : this.#newBucket();
    if (bucket) {
      const resources = [this.bucket.bucketArn, this.bucket.arnForObjects("*")];
      this.givenBucketPolicy = new PolicyDocument();
      this.#deny({ actions: ["s3:*"], resources, conditions: { Bool: { "aws:SecureTransport": "false" } } });
    }

    // The earlier stack has left its log group behind, under the bucket's name.
    const suffix = bucket ? `/${Fn.select(2, Fn.split("/", Stack.of(this).stackId))}` : "";
    this.logs = new LogGroup(this, "Logs", { retention: logRetention, removalPolicy });
    this.accessLogs = new LogGroup(this, "AccessLogs", {
      // A log group under another prefix uses up space in the account's one resource policy for logs.
      logGroupName: `/aws/vendedlogs/slipway/${this.bucket.bucketName}${suffix}`,
      retention: logRetention,
      removalPolicy,
    });
    this.secretPrefix = `slipway/${this.bucket.bucketName}/`;
  }

  #newTable(): Table {
    const sortKey = { name: "sk", type: AttributeType.STRING };
    const table = new Table(this, "Table", {
      partitionKey: { name: "pk", type: AttributeType.STRING },
      sortKey,
      billingMode: BillingMode.PAY_PER_REQUEST,
      timeToLiveAttribute: "ttl",
      ...(this.key && { encryption: TableEncryption.CUSTOMER_MANAGED, encryptionKey: this.key }),
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      deletionProtection: true,
      // Its protection would stop the rollback of a first deploy.
      removalPolicy: RemovalPolicy.RETAIN,
    });
    table.addGlobalSecondaryIndex({
      indexName: HISTORY_INDEX,
      partitionKey: { name: HISTORY_INDEX, type: AttributeType.STRING },
      sortKey,
    });
    return table;
  }

  #newBucket(): Bucket {
    const bucket = new Bucket(this, "Bucket", {
      ...(this.key
        ? { encryption: BucketEncryption.KMS, encryptionKey: this.key, bucketKeyEnabled: true }
        : { encryption: BucketEncryption.S3_MANAGED }),
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      versioned: true,
      lifecycleRules: [
        {
          abortIncompleteMultipartUploadAfter: Duration.days(1),
          noncurrentVersionExpiration: Duration.days(RESTORABLE_DAYS),
          expiredObjectDeleteMarker: true,
        },
      ],
      removalPolicy,
    });
    // The closed folders outlive the stack, so what closes them must too.
    bucket.policy?.applyRemovalPolicy(removalPolicy);
    acknowledge(bucket, "S1", "Only the functions reach it, its objects never change, and the API logs who asked.");
    return bucket;
  }

  /** S3 decrypts for whoever IAM lets read, and AWS's ReadOnlyAccess lets people read every bucket. */
  closeFolder(folder: "backups" | "uploads", readerArns: string[]): void {
    this.#deny({
      // The wildcard takes in older versions.
      actions: ["s3:GetObject*"],
      resources: [this.bucket.arnForObjects(`${folder}/*`)],
      conditions: { ArnNotEquals: { "aws:PrincipalArn": readerArns } },
    });
  }

  #deny(what: PolicyStatementProps): void {
    const statement = new PolicyStatement({ effect: Effect.DENY, principals: [new AnyPrincipal()], ...what });
    if (this.givenBucketPolicy) this.givenBucketPolicy.addStatements(statement);
    else this.bucket.addToResourcePolicy(statement);
  }

  /** A dependency of the whole bucket would also hold up its policy, which names the roles. */
  changeOnlyAfter(first: IDependable): void {
    for (const store of [this.table, this.bucket]) store.node.defaultChild?.node.addDependency(first);
  }

  secretsIn(folder: "secrets" | "credentials" | "kubeconfigs" | "service" | "ssh-keys", start = ""): string {
    return arnOf(this, "secretsmanager", "secret", `${this.secretPrefix}${folder}/${start}*`);
  }
}
