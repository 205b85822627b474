import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import {
  DescribeContinuousBackupsCommand,
  DescribeTableCommand,
  DescribeTimeToLiveCommand,
  DynamoDBClient,
  RestoreTableToPointInTimeCommand,
} from "@aws-sdk/client-dynamodb";
import { GetBucketLifecycleConfigurationCommand, GetBucketPolicyCommand, S3Client } from "@aws-sdk/client-s3";
import { SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { beforeAll, describe, expect, it } from "vitest";
import { s3Backups, s3Blobs, s3Uploads } from "../../lambdas/aws/s3.ts";
import { secretsManagerVault } from "../../lambdas/aws/secrets-manager.ts";
import { closeNow, listenOnLoopback } from "../../local/listen.ts";
import { SIMULATOR_TOKEN } from "../../local/simulators/digitalocean/index.ts";
import { editPool } from "../support/by-hand.ts";
import { runCli } from "../support/cli.ts";
import { aDoksCluster, aK0sCluster } from "../support/specs.ts";
import { standInBinary } from "../support/stand-in/binary.ts";
import { type Account, startAccount } from "./support/account.ts";
import { auditOf } from "./support/audit.ts";
import { clientConfig, REGION } from "./support/moto.ts";
import type { DeployedStack } from "./support/stack.ts";
import { takeUp } from "./support/take-up.ts";

// One drill, in order, by the steps of docs/operations/recovery.md.

const REFS = ["doks/staging", "k0s/edge"];
const SUCCEEDED = { state: "Succeeded" };
const TableName = "Restored";

let account: Account;
let stack: DeployedStack;
let Bucket: string;
let dynamo: DynamoDBClient;
let s3: S3Client;
let before: { service: string; histories: unknown; uploads: string[] };
let endpoint: string;

const slipway = (line: string) =>
  runCli(line.split(" "), { cwd: account.folder, env: { SLIPWAY_ENDPOINT: endpoint, SLIPWAY_TOKEN: "any" } });
const histories = () => Promise.all(REFS.map(async (ref) => (await stack.api.history(ref)).map(({ id }) => id)));
const webNodes = () => account.digitalOcean.clusters()[0]!.node_pools.find(({ name }) => name === "web")!.count;

beforeAll(async () => {
  account = await startAccount({ hosts: 1 });
  const gateway = createServer(async (request, response) => {
    const reply = await stack.send(request.method!, request.url!, { body: (await text(request)) || undefined });
    response.writeHead(reply.status).end(await reply.text());
  });
  endpoint = await listenOnLoopback(gateway);
  return () => closeNow(gateway).then(account.stop);
});

describe("a fleet", () => {
  it("is made, and its table is copied", async () => {
    await account.bootstrap(REGION);
    stack = await account.deploy();
    const { api } = stack;
    const config = clientConfig(stack.moto.url);
    [Bucket, dynamo, s3] = [stack.bucket!, new DynamoDBClient(config), new S3Client(config)];

    await api.ok("PUT", "/v1/credentials/digitalocean/default", { value: SIMULATOR_TOKEN });
    const k0sBinaryPath = await api.upload(Buffer.from(standInBinary()));
    const clusters = [aDoksCluster(), aK0sCluster(account.fleet, [{ role: "single", k0sBinaryPath }])];
    expect(await Promise.all(clusters.map((each) => api.apply(each)))).toMatchObject([SUCCEEDED, SUCCEEDED]);
    expect(await api.follow(await api.ok("POST", "/v1/tasks/backup/k0s/edge"))).toMatchObject(SUCCEEDED);
    await stack.idle();

    const { id: service, paused } = await api.ok("GET", "/v1/service");
    expect(paused).toBeUndefined();
    before = { service, histories: await histories(), uploads: [k0sBinaryPath.upload] };
    const copy = { SourceTableName: stack.table, TargetTableName: TableName, UseLatestRestorableTime: true };
    await dynamo.send(new RestoreTableToPointInTimeCommand(copy));
  });

  it("loses to tidying all that the copy names, and then its stack", async () => {
    const secrets = new SecretsManagerClient(clientConfig(stack.moto.url));
    const vault = secretsManagerVault(secrets, { prefix: `slipway/${Bucket}/`, kmsKeyId: undefined });
    const inline = { list: () => vault.list("secrets/"), delete: (name: string) => vault.delete(`secrets/${name}`) };
    for (const folder of [s3Blobs(s3, Bucket), s3Uploads(s3, Bucket), inline]) {
      const names = await folder.list();
      expect(names).not.toEqual([]);
      for (const name of names) await folder.delete(name);
    }
    await stack.moto.deleteStack("Slipway");
    await account.lambda.discardCode();
    await expect(stack.api.list()).rejects.toThrow("404");
    await editPool(account, "web", { count: 1 });
  });

  it("is taken up by a new stack, which makes the table and the bucket safe", async () => {
    stack = await account.deploy({ context: { table: TableName, bucket: Bucket } });
    expect([stack.table, stack.bucket]).toEqual([undefined, undefined]);
    expect(await takeUp(account, stack)).toEqual({ Status: "SUCCESS" });

    const commands = [DescribeTableCommand, DescribeTimeToLiveCommand, DescribeContinuousBackupsCommand];
    expect(await Promise.all(commands.map((Command) => dynamo.send(new Command({ TableName }))))).toMatchObject([
      { Table: { DeletionProtectionEnabled: true } },
      { TimeToLiveDescription: { TimeToLiveStatus: "ENABLED", AttributeName: "ttl" } },
      { ContinuousBackupsDescription: { PointInTimeRecoveryDescription: { PointInTimeRecoveryStatus: "ENABLED" } } },
    ]);
    const { Rules } = await s3.send(new GetBucketLifecycleConfigurationCommand({ Bucket }));
    expect(Rules).toMatchObject([{ NoncurrentVersionExpiration: { NoncurrentDays: 35 } }]);
    const { Statement } = JSON.parse((await s3.send(new GetBucketPolicyCommand({ Bucket }))).Policy!);
    expect(Statement.find(({ Resource }) => Resource === `arn:aws:s3:::${Bucket}/backups/*`)).toMatchObject({
      Effect: "Deny",
      Condition: { ArnNotEquals: { "aws:PrincipalArn": [expect.stringContaining("SshRole")] } },
    });
    expect(await s3Uploads(s3, Bucket).list()).toEqual(before.uploads);
  });

  it("starts paused, even if a sweep comes first, and shows what it would do", async () => {
    await stack.sweep();
    expect(await stack.api.ok("GET", "/v1/service")).toMatchObject({ id: before.service, paused: { by: "Slipway" } });
    const { code, stdout } = await slipway("resume --all --dry-run -o json");
    const repair = { name: "staging", actions: [{ risk: "safe", changes: [{ from: 1, to: 2 }] }] };
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { resources: [repair], rollouts: [] }]);
    expect(webNodes()).toBe(1);
  });

  it("is as it was once resumed, and a sweep changes nothing", async () => {
    await editPool(account, "web", { count: 2 });
    const writes = account.digitalOcean.writes().length;
    expect((await slipway("resume --all")).code).toBe(0);
    await account.lambda.discardCode();
    await stack.sweep();

    expect(await stack.api.ok("GET", "/v1/service")).not.toHaveProperty("paused");
    expect((await stack.api.list()).map(({ status }) => status.phase)).toEqual(["Ready", "Ready"]);
    // Nothing is written to a provider or a host but by an operation.
    expect(await histories()).toEqual(before.histories);
    expect(account.digitalOcean.writes()).toHaveLength(writes);
    expect(await stack.api.kubeconfig("k0s/edge")).toContain("token:");
    expect((await stack.executions()).filter(({ status }) => status !== "SUCCEEDED")).toEqual([]);
  });

  it("has its backup from before downloaded, and all with the rights that were deployed", async () => {
    const { id, file } = JSON.parse((await slipway("backup download k0s/edge -o json")).stdout);
    const stored = await s3Backups(s3, Bucket).open({ kind: "K0sCluster", name: "edge" }, id);
    expect(readFileSync(join(account.folder, file))).toEqual(await buffer(stored));
    expect((await stack.events()).map((event) => event["detail-type"]).join()).toContain("BreakGlass");
    expect(auditOf(account).denied).toEqual([]);
  });

  it.for([
    ["a table that is not there", { table: "Missing" }, "There is no table Missing"],
    ["a bucket that is not there", { bucket: "missing" }, "There is no bucket missing"],
    ["another key", { kmsKey: "arn:key" }, "aws dynamodb update-table --table-name Restored"],
    [
      "another's bucket",
      { bucket: "cdk-hnb659fds-assets-123456789012-us-east-1", bucketPolicy: "" },
      "lacks documents",
    ],
    ["a bucket that a stack still has", {}, "The stack Slipway still has the bucket", "CDKToolkit"],
  ] as const)("is not taken up with %s", async ([, changes, reason, inStack]) => {
    const refusal = { Status: "FAILED", Reason: expect.stringContaining(reason) };
    expect(await takeUp(account, stack, changes, inStack)).toMatchObject(refusal);
    expect(await stack.api.ok("GET", "/v1/service")).not.toHaveProperty("paused");
  });

  it("pauses again when a deploy comes back to its table", async () => {
    expect(await takeUp(account, stack)).toEqual({ Status: "SUCCESS" });
    await account.lambda.discardCode();
    expect(await stack.api.ok("GET", "/v1/service")).toHaveProperty("paused");
  });
});
