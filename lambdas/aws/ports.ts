import { Logger } from "@aws-lambda-powertools/logger";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { S3Client } from "@aws-sdk/client-s3";
import { SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { SFNClient } from "@aws-sdk/client-sfn";
import { arnVariable } from "../../schemas/workers.ts";
import { systemClock } from "../engine/clock.ts";
import { withUseMarks } from "../engine/gc/markers.ts";
import type { Log, Ports, Vault } from "../engine/ports.ts";
import type { Blobs } from "../engine/store/documents.ts";
import { createStore } from "../engine/store/store.ts";
import type { Table } from "../engine/store/table.ts";
import { askOnLambda } from "./ask.ts";
import { dynamoTable } from "./dynamodb.ts";
import { withRecentWrites } from "./recent-secrets.ts";
import { pausingIfRestored } from "./restored-table.ts";
import { s3Backups, s3Blobs, s3Uploads } from "./s3.ts";
import { secretsManagerVault } from "./secrets-manager.ts";
import { stepFunctionsWorkflows } from "./step-functions.ts";
import { awsTelemetry } from "./telemetry.ts";

/** Without a limit, the SDK would wait on a dead connection until the function times out. */
export const CLIENT = { requestHandler: { connectionTimeout: 5000, socketTimeout: 60_000 }, maxAttempts: 5 };

/** A missing setting fails a function at once, when it loads. */
export function requiredIn(env: NodeJS.ProcessEnv, name: string): string {
  const value = env[name];
  if (!value) throw new Error(`The function has no ${name}.`);
  return value;
}

function awsLog(): Log {
  const logger = new Logger({ serviceName: "slipway" });
  return {
    info: (message, fields = {}) => logger.info(message, fields),
    error: (message, fields = {}) => logger.error(message, fields),
  };
}

function awsVault(env: NodeJS.ProcessEnv, table: Table, blobs: Blobs): Vault {
  const secrets = secretsManagerVault(new SecretsManagerClient(CLIENT), {
    prefix: requiredIn(env, "SLIPWAY_SECRET_PREFIX"),
    kmsKeyId: env.SLIPWAY_KMS_KEY,
  });
  return withRecentWrites(secrets, table, blobs, systemClock);
}

/** Only what it takes to read a credential and the service's ID. The caller has seen to a restored table. */
export function credentialPorts(env: NodeJS.ProcessEnv): Pick<Ports, "clock" | "log" | "store" | "vault"> {
  const table = dynamoTable(new DynamoDBClient(CLIENT), requiredIn(env, "SLIPWAY_TABLE"));
  const noDocuments = (): Promise<never> => Promise.reject(new Error("This function has no access to documents."));
  const blobs: Blobs = {
    get: noDocuments,
    find: noDocuments,
    put: noDocuments,
    delete: noDocuments,
    list: noDocuments,
  };
  const store = createStore(table, blobs, systemClock);
  return { clock: systemClock, log: awsLog(), store, vault: awsVault(env, table, blobs) };
}

/** The ports of a deployed function, and its table. */
export function awsService(env: NodeJS.ProcessEnv): { ports: Ports; table: Table } {
  const required = (name: string): string => requiredIn(env, name);
  const s3 = new S3Client(CLIENT);
  const bucket = required("SLIPWAY_BUCKET");
  const blobs = s3Blobs(s3, bucket);
  const log = awsLog();
  const table = pausingIfRestored(new DynamoDBClient(CLIENT), {
    tableName: required("SLIPWAY_TABLE"),
    stack: required("SLIPWAY_STACK"),
    isGiven: env.SLIPWAY_GIVEN_TABLE !== undefined,
    blobs,
    clock: systemClock,
    log,
  });
  const ports = withUseMarks({
    mode: "aws",
    clock: systemClock,
    log,
    store: createStore(table, blobs, systemClock),
    uploads: s3Uploads(s3, bucket),
    backups: s3Backups(s3, bucket),
    vault: awsVault(env, table, blobs),
    workflows: stepFunctionsWorkflows(
      new SFNClient(CLIENT),
      {
        reconcile: required("SLIPWAY_RECONCILE_ARN"),
        sweep: required("SLIPWAY_SWEEP_ARN"),
        rollout: required("SLIPWAY_ROLLOUT_ARN"),
        notify: required("SLIPWAY_NOTIFY_ARN"),
      },
      required("SLIPWAY_LOG_GROUP"),
    ),
    askWorker: askOnLambda(CLIENT, (worker) => required(arnVariable(worker))),
    telemetry: awsTelemetry(required("SLIPWAY_DEPLOYMENT"), CLIENT),
  });
  return { ports, table };
}
