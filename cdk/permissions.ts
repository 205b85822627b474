import { Stack } from "aws-cdk-lib";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import { MACHINE_VENDOR_NAMES } from "../schemas/kinds/k0s/machine-vendors.ts";
import { MAIN_WORKER, WORKERS, type Worker, type WorkerDefinition } from "../schemas/workers.ts";
import { HISTORY_INDEX, type Storage } from "./storage.ts";

export type FunctionName = "api" | Worker;

export interface MachineArns {
  reconcile: string;
  sweep: string;
  rollout: string;
  notify: string;
}

export function allow(
  service: string,
  actions: string[],
  resources: string[],
  conditions?: Record<string, unknown>,
): PolicyStatement {
  return new PolicyStatement({ actions: actions.map((action) => `${service}:${action}`), resources, conditions });
}

/** A secret that is scheduled for deletion refuses a read, and only its description says that this is why. */
const READ = ["GetSecretValue", "DescribeSecret"];
const WRITE = ["DescribeSecret", "CreateSecret", "PutSecretValue", "RestoreSecret"];

const OBJECT_ACTIONS = { read: ["GetObject"], write: ["GetObject", "PutObject", "DeleteObject"] };

/** What each function may do, spelt out because CDK's grants give more. The API cannot read an SSH key or a kubeconfig. */
export function functionPermissions(name: FunctionName, storage: Storage, machines: MachineArns): PolicyStatement[] {
  const { table, bucket, logs } = storage;
  const stack = Stack.of(storage);
  const history = `${table.tableArn}/index/${HISTORY_INDEX}`;
  const documents = bucket.arnForObjects("documents/*");
  const uploads = bucket.arnForObjects("uploads/*");
  const backups = bucket.arnForObjects("backups/*");
  const secrets = (actions: string[], ...folders: Parameters<Storage["secretsIn"]>[0][]): PolicyStatement =>
    allow(
      "secretsmanager",
      actions,
      folders.map((folder) => storage.secretsIn(folder)),
    );
  const defaultBus = stack.formatArn({ service: "events", resource: "event-bus", resourceName: "default" });
  const publish = allow("events", ["PutEvents"], [defaultBus], { StringEquals: { "events:source": "slipway" } });

  const api = [
    allow("s3", ["GetObject", "PutObject"], [uploads]),
    allow("s3", ["DeleteObject"], [backups]),
    secrets([...WRITE, "DeleteSecret"], "secrets", "credentials"),
    secrets(READ, "credentials"),
    secrets([...READ, "CreateSecret"], "service"),
    secrets(["DescribeSecret", "CreateSecret", "DeleteSecret"], "ssh-keys"),
    // It cannot be narrowed, and shows names, never values.
    allow("secretsmanager", ["ListSecrets"], ["*"]),
    allow("states", ["StartExecution"], [machines.rollout]),
  ];
  const worker = ({ readsSecrets, bucket: folders }: WorkerDefinition): PolicyStatement[] => [
    secrets(READ, ...readsSecrets),
    secrets(name === MAIN_WORKER ? [...WRITE, "DeleteSecret"] : WRITE, "kubeconfigs"),
    ...Object.entries(folders).map(([folder, access]) =>
      allow("s3", OBJECT_ACTIONS[access], [bucket.arnForObjects(`${folder}/*`)]),
    ),
    publish,
  ];
  const mainWorker = [
    // Garbage collection. It cannot delete a backup, a credential, a key or a secret that someone has named.
    allow("dynamodb", ["Scan"], [table.tableArn]),
    allow("s3", ["DeleteObject"], [documents, uploads]),
    allow("secretsmanager", ["ListSecrets"], ["*"]),
    allow("secretsmanager", ["DeleteSecret"], [storage.secretsIn("secrets", "inline-")]),
    allow("states", ["StartExecution"], [machines.rollout]),
    allow("secretsmanager", [...READ, "CreateSecret"], [storage.secretsIn("service", "webhook-key")]),
    // For the concurrency quota. It has no resource.
    allow("lambda", ["GetAccountSettings"], ["*"]),
  ];

  return [
    allow("logs", ["CreateLogStream", "PutLogEvents"], [logs.logGroupArn]),
    allow("dynamodb", ["GetItem", "BatchGetItem", "PutItem", "DeleteItem", "Query"], [table.tableArn]),
    allow("s3", ["GetObject", "PutObject"], [documents]),
    // Whichever function finds a trouble starts the notifier.
    allow("states", ["StartExecution"], [machines.reconcile, machines.sweep, machines.notify]),
    allow("dynamodb", ["Query"], [history]),
    // For listings, and because without it S3 answers 403 rather than 404 for an object that is not there.
    allow("s3", ["ListBucket"], [bucket.bucketArn]),
    ...(name === "api" ? api : worker(WORKERS[name])),
    ...(name === MAIN_WORKER ? mainWorker : []),
    // The keys of clusters with machines, and not the service's own. A deleted name is taken back by restoring it.
    ...(name === "ssh"
      ? [allow("secretsmanager", [...WRITE, "DeleteSecret"], [storage.secretsIn("ssh-keys", "cluster-")])]
      : []),
  ];
}

/** The function that calls the vendors of machines. It writes nothing but its log. */
export function machinesPermissions(storage: Storage): PolicyStatement[] {
  // The service's ID, and the names of secrets that Secrets Manager may not show yet.
  const partitions = { "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": ["service", "recent-secrets"] } };
  return [
    allow("logs", ["CreateLogStream", "PutLogEvents"], [storage.logs.logGroupArn]),
    allow("dynamodb", ["GetItem"], [storage.table.tableArn], partitions),
    allow(
      "secretsmanager",
      READ,
      MACHINE_VENDOR_NAMES.map((vendor) => storage.secretsIn("credentials", `${vendor}/`)),
    ),
  ];
}

export function keyPermission(key: IKey, region: string): PolicyStatement {
  const through = ["dynamodb", "s3", "secretsmanager"].map((service) => `${service}.${region}.amazonaws.com`);
  return allow("kms", ["Decrypt", "GenerateDataKey"], [key.keyArn], { StringEquals: { "kms:ViaService": through } });
}

/** Whichever key encrypts the topic, now or later, and only for that topic's messages. */
export function topicKeyPermission(topicArn: string): PolicyStatement {
  const forTheTopic = { StringEquals: { "kms:EncryptionContext:aws:sns:topicArn": topicArn } };
  return allow("kms", ["Decrypt", "GenerateDataKey"], ["*"], forTheTopic);
}

/** What Lambda needs to put a function in a VPC. The condition keeps the function's own code from using it. */
export function networkPermission(): PolicyStatement {
  const actions = [
    "CreateNetworkInterface",
    "DeleteNetworkInterface",
    "DescribeNetworkInterfaces",
    "DescribeSubnets",
    "AssignPrivateIpAddresses",
    "UnassignPrivateIpAddresses",
  ];
  return allow("ec2", actions, ["*"], { Null: { "lambda:SourceFunctionArn": "true" } });
}
