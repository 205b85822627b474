import { execFile } from "node:child_process";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { describe, expect, it, onTestFinished } from "vitest";
import { closeNow, listenOnLoopback } from "../../local/listen.ts";
import { isAllowed } from "../support/iam.ts";
import { EVERY_OPTION, resolved, statementsOf, synth } from "./synth.ts";

const { kmsKey } = EVERY_OPTION;
const OTHER_KEY = kmsKey.replace("1234abcd", "5678abcd");
const PRIVATE = { vpc: "vpc-0000000a", subnets: "subnet-0000000a" };
const GIVEN = { table: "Restored", bucket: "old-bucket" };
const CHECK = "AWS::CloudFormation::CustomResource";

/** As Lambda describes the SSH worker of a stack with these options. */
function workerOf(options: object) {
  const template = synth(options);
  const [id, { Properties }] = Object.entries(template.findResources("AWS::Lambda::Function")).find(([key]) =>
    key.startsWith("SlipwaySsh"),
  )!;
  const [group] = Object.values(template.findResources("AWS::EC2::SecurityGroup"));
  const VpcConfig = { VpcId: group?.Properties.VpcId ?? "" };
  return { id, configuration: resolved({ Environment: Properties.Environment, VpcConfig }) };
}

interface Circumstances {
  status?: string;
  request?: string;
  lambdaStatus?: number;
}

/** Runs the guard's bundle as CloudFormation would in an update from `before` to `after`, and gives its answer. */
async function deploy(before: object | undefined, after: object, circumstances: Circumstances = {}) {
  const { status = "UPDATE_IN_PROGRESS", request = "Update", lambdaStatus = 200 } = circumstances;
  const worker = before && workerOf(before);
  const template = synth(after);
  const answers: { Status: string; Reason?: string }[] = [];
  const calls: { action: string; resource: string }[] = [];
  const xml = (path: string, content: string) =>
    path.split("/").reduceRight((inner, tag) => `<${tag}>${inner}</${tag}>`, content);

  const server = createServer(async (incoming, reply) => {
    const body = await text(incoming);
    if (incoming.url === "/answer") {
      if (incoming.headers["content-type"]) return reply.writeHead(403).end();
      answers.push(JSON.parse(body));
      return reply.end();
    }
    if (incoming.url!.endsWith("/functions/the-worker/configuration")) {
      const resource = "arn:<Partition>:lambda:<Region>:<AccountId>:function:the-worker";
      calls.push({ action: "lambda:GetFunctionConfiguration", resource });
      return reply.writeHead(lambdaStatus).end(JSON.stringify(lambdaStatus === 200 ? worker!.configuration : {}));
    }
    const { Action, StackName, LogicalResourceId } = Object.fromEntries(new URLSearchParams(body));
    calls.push({ action: `cloudformation:${Action}`, resource: StackName! });
    const result = (path: string, value: string) => reply.end(xml(`${Action}Response/${Action}Result/${path}`, value));
    if (Action === "DescribeStacks") return result("Stacks/member/StackStatus", status);
    if (LogicalResourceId === worker?.id) return result("StackResourceDetail/PhysicalResourceId", "the-worker");
    return reply.writeHead(400).end(xml("ErrorResponse/Error/Code", "ValidationError"));
  });
  const url = await listenOnLoopback(server);
  onTestFinished(() => closeNow(server));

  const ResourceProperties = resolved(
    Object.values(template.findResources(CHECK)).find(({ Properties }) => Properties.sshWorker)!.Properties,
  );
  const event = { RequestType: request, StackId: "<StackId>", ResponseURL: `${url}/answer`, ResourceProperties };
  const script = `require("./dist/lambdas/guard/index.cjs").handler(${JSON.stringify(event)})`;
  await promisify(execFile)(process.execPath, ["-e", script], { env: { ...process.env, AWS_ENDPOINT_URL: url } });

  expect(calls.filter((call) => !isAllowed(statementsOf(template, "Policy", "Guard"), call))).toEqual([]);
  expect(answers).toHaveLength(1);
  return answers[0];
}

describe("a deploy", () => {
  it.for([
    ["drops the key", { kmsKey }, {}, `kmsKey=${kmsKey}`],
    ["swaps the key", { kmsKey }, { kmsKey: OTHER_KEY }, `kmsKey=${kmsKey}`],
    ["drops the fixed address", { vpc: "new" }, {}, "giveUp=<Vpc>"],
    ["swaps the fixed address", { vpc: "new", sshAddress: "eipalloc-1" }, { vpc: "new" }, "sshAddress"],
    ["leaves a VPC", PRIVATE, { vpc: "new" }, "giveUp=vpc-0000000a"],
    ["forgets where SSH comes from", { ...PRIVATE, sshSources: "192.0.2.1" }, PRIVATE, "sshSources=192.0.2.1"],
    ["gives up only one of two", { ...PRIVATE, kmsKey }, { giveUp: PRIVATE.vpc }, `kmsKey=${kmsKey}`],
    ["forgets a given table", { table: "Restored" }, {}, "table=Restored"],
    ["forgets a given bucket", GIVEN, { table: "Restored" }, "bucket=old-bucket"],
    ["names a bucket though the stack has its own", {}, GIVEN, "leave bucket out"],
    ["is the first, and has a table without its bucket", undefined, { table: "Restored" }, "Add bucket=NAME"],
  ] as const)("is refused if it %s", async ([, before, after, remedy]) => {
    expect(await deploy(before, after)).toMatchObject({ Status: "FAILED", Reason: expect.stringContaining(remedy) });
  });

  it("is refused if it drops the key while it first brings the guard", async () => {
    expect(await deploy({ kmsKey }, {}, { request: "Create" })).toMatchObject({ Status: "FAILED" });
  });

  it("is refused if what is deployed cannot be read", async () => {
    expect(await deploy({}, { kmsKey }, { lambdaStatus: 403 })).toMatchObject({ Status: "FAILED" });
  });

  it.for([
    ["is the first", undefined, EVERY_OPTION, { request: "Create", status: "CREATE_IN_PROGRESS" }],
    ["adds Slipway to a stack", undefined, EVERY_OPTION, { request: "Create" }],
    ["adds a key and an address", {}, EVERY_OPTION, {}],
    ["keeps them", EVERY_OPTION, EVERY_OPTION, {}],
    [
      "names what it gives up",
      { ...PRIVATE, kmsKey, sshSources: "192.0.2.1" },
      { giveUp: `${PRIVATE.vpc},${kmsKey}` },
      {},
    ],
    ["goes on to another table", GIVEN, { ...GIVEN, table: "Again" }, {}],
    ["is rolled back", EVERY_OPTION, {}, { status: "UPDATE_ROLLBACK_IN_PROGRESS" }],
    ["removes Slipway from a stack", EVERY_OPTION, {}, { request: "Delete" }],
  ] as const)("goes ahead if it %s", async ([, before, after, circumstances]) => {
    expect(await deploy(before, after, circumstances)).toMatchObject({ Status: "SUCCESS" });
  });

  it("changes neither the storage, nor a function, nor its rights before the guard has answered", () => {
    const template = synth(EVERY_OPTION);
    const waiting = Object.entries<{ DependsOn?: string[] }>(template.toJSON().Resources)
      .filter(([, { DependsOn }]) => DependsOn?.includes(Object.keys(template.findResources(CHECK))[0]!))
      .map(([id]) => id.replace(/^Slipway|.{8}$/g, ""));
    const functions = ["Api", "Cloud", "Ssh"].flatMap((name) => [name, `${name}RoleDefaultPolicy`]);
    expect(waiting).toEqual(expect.arrayContaining(["StorageTable", "StorageBucket", "KeyPolicy", ...functions]));
  });

  it("lets Lambda clear its interfaces out of a VPC that is given up", () => {
    const statements = statementsOf(synth({ giveUp: PRIVATE.vpc }), "Policy", "Ssh");
    expect(isAllowed(statements, { action: "ec2:DeleteNetworkInterface", resource: "any" })).toBe(true);
  });
});
