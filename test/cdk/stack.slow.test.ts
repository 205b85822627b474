import { readFileSync } from "node:fs";
import { Stack } from "aws-cdk-lib";
import { Match, Template } from "aws-cdk-lib/assertions";
import { Vpc } from "aws-cdk-lib/aws-ec2";
import { Key } from "aws-cdk-lib/aws-kms";
import { Bucket } from "aws-cdk-lib/aws-s3";
import { Topic } from "aws-cdk-lib/aws-sns";
import { AwsSolutionsChecks } from "cdk-nag";
import { describe, expect, it } from "vitest";
import { Slipway } from "../../cdk/slipway.ts";
import { addStack } from "../../cdk/stack.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { EVERY_OPTION, newApp, resolved, statementsOf, synth } from "./synth.ts";

const GIVEN = { table: "Restored", bucket: "old-bucket" };

const plain = synth();
const full = synth(EVERY_OPTION);
const propertiesOf = (template: typeof plain, type: string) =>
  Object.values(template.findResources(`AWS::${type}`)).map(({ Properties }) =>
    resolved<Record<string, unknown>>(Properties),
  );

describe("with no options", () => {
  it("guards every route with IAM, throttles and logs", () => {
    expect(propertiesOf(plain, "ApiGatewayV2::Route")).toMatchObject([{ AuthorizationType: "AWS_IAM" }]);
    expect(propertiesOf(plain, "ApiGatewayV2::Stage")).toMatchObject([
      {
        DefaultRouteSettings: { ThrottlingRateLimit: 100 },
        AccessLogSettings: { Format: expect.stringContaining("userArn") },
      },
    ]);
    expect(propertiesOf(plain, "Logs::LogGroup")).toEqual([
      { RetentionInDays: 90 },
      { RetentionInDays: 90, LogGroupName: "/aws/vendedlogs/slipway/<StorageBucket>" },
    ]);
  });

  it("fits a new account: no reserved concurrency and no VPC", () => {
    expect(JSON.stringify(plain.toJSON())).not.toMatch(/ReservedConcurrent|ProvisionedConcurrency|AWS::EC2/);
  });

  it("sweeps every five minutes, and can go back in time", () => {
    expect(propertiesOf(plain, "Events::Rule")).toMatchObject([
      { ScheduleExpression: "rate(5 minutes)", Targets: [{ Arn: "<WorkflowsSweep>" }] },
    ]);
    expect(propertiesOf(plain, "DynamoDB::Table")).toMatchObject([
      { PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true } },
    ]);
    expect(propertiesOf(plain, "S3::Bucket")).toMatchObject([
      {
        VersioningConfiguration: { Status: "Enabled" },
        LifecycleConfiguration: { Rules: [{ NoncurrentVersionExpiration: { NoncurrentDays: 35 } }] },
      },
    ]);
  });

  it("shares no name with a second stack, here or in another region", () => {
    const namesOf = (template: typeof plain) =>
      JSON.stringify(template.toJSON()).match(
        /"(StateMachine|Role|ManagedPolicy|Bucket|Table|Function|LogGroup|Queue|Alarm|Dashboard)Name":"[^"]+"/g,
      )!;
    const second = namesOf(synth({ name: "Second" }));
    expect(namesOf(full).map((name) => name.split('"')[1])).toEqual(Array(4).fill("StateMachineName"));
    expect(namesOf(full).filter((name) => second.includes(name))).toEqual([]);
  });

  it("has a runbook entry for each alarm", () => {
    const entries = propertiesOf(plain, "CloudWatch::Alarm").map(
      ({ AlarmDescription }) => /See (\w+)/.exec(String(AlarmDescription))![1],
    );
    expect(entries).toEqual(["FailedOperations", "SilentSweep", "FailedChecks", "DeadLetters"]);
    for (const entry of entries) expect(readFileSync("docs/operations/runbook.md", "utf8")).toContain(`## ${entry}\n`);
  });
});

describe.each([plain, full])("across redeploys (%#)", (template) => {
  const resources = Object.entries<Record<string, string>>(template.toJSON().Resources);

  // A new ID here replaces the resource, and leaves users with an empty one.
  it("retains what holds data, under the same logical IDs", () => {
    const retained = resources.filter(
      ([, resource]) => resource.UpdateReplacePolicy === "Retain" && !/ManagedPolicy|EIP/.test(resource.Type!),
    );
    // A first deploy that rolls back takes with it all that is not protected.
    expect(Object.fromEntries(retained.map(([id, { DeletionPolicy }]) => [id, DeletionPolicy]))).toEqual({
      SlipwayStorageTable6F4DDBFE: "Retain",
      SlipwayStorageBucket9956AE41: "RetainExceptOnCreate",
      SlipwayStorageBucketPolicy43B19A45: "RetainExceptOnCreate",
      SlipwayStorageLogsF36C7B8B: "RetainExceptOnCreate",
      SlipwayStorageAccessLogs9C682765: "RetainExceptOnCreate",
    });
  });

  // A new description replaces a policy, and IAM refuses to delete one that is attached.
  it("neither replaces nor deletes the policies that people are attached to", () => {
    expect(Object.values(template.findResources("AWS::IAM::ManagedPolicy"))).toMatchObject(
      [
        "Viewer",
        "Planner",
        "Operator",
        "Approver",
        "KubeconfigReader",
        "BreakGlass",
        "Administrator",
        "TeamMember",
      ].map((id) => ({
        DeletionPolicy: "RetainExceptOnCreate",
        Properties: { Description: `Slipway: ${id}` },
      })),
    );
  });

  // A new ID or name here ends the executions that are running.
  it("keeps the state machines, and the functions that running executions call", () => {
    const running = resources
      .filter(([, { Type }]) => /StateMachine$|Lambda::Function$/.test(Type!))
      .filter(([id]) => !id.includes("Guard"));
    const names = propertiesOf(template, "StepFunctions::StateMachine").map(({ StateMachineName }) => StateMachineName);
    expect([...running.map(([id]) => id), ...names]).toMatchInlineSnapshot(`
      [
        "SlipwayCloud69BC06D6",
        "SlipwaySsh4981FD01",
        "SlipwayWorkflowsReconcile23A0182B",
        "SlipwayWorkflowsSweep482DE80D",
        "SlipwayWorkflowsRolloutC5A1625B",
        "SlipwayWorkflowsNotify2DC0C8AA",
        "SlipwayApi4B1F9E30",
        "SlipwayMachines1FA4E12C",
        "Slipway-DA35368A-reconcile",
        "Slipway-DA35368A-sweep",
        "Slipway-DA35368A-rollout",
        "Slipway-DA35368A-notify",
      ]
    `);
  });
});

describe("options", () => {
  it("put only the SSH worker in the VPC, behind one address", () => {
    expect(propertiesOf(full, "Lambda::Function").filter(({ VpcConfig }) => VpcConfig)).toMatchObject([
      { Description: "Slipway's ssh worker" },
    ]);
    expect(propertiesOf(full, "EC2::NatGateway")).toMatchObject([{ AllocationId: "<SshAddressAllocation>" }]);
    synth({ vpc: "vpc-0000000a", subnets: "subnet-0000000a,subnet-0000000b" }).hasResourceProperties(
      "AWS::Lambda::Function",
      {
        VpcConfig: Match.objectLike({ SubnetIds: ["subnet-0000000a", "subnet-0000000b"] }),
      },
    );
  });

  it("encrypt the table, the bucket and the secrets with the customer's key", () => {
    const { kmsKey } = EVERY_OPTION;
    for (const type of ["DynamoDB::Table", "S3::Bucket"])
      expect(JSON.stringify(propertiesOf(full, type))).toContain(kmsKey);
    full.resourcePropertiesCountIs(
      "AWS::Lambda::Function",
      { Environment: { Variables: { SLIPWAY_KMS_KEY: kmsKey } } },
      3,
    );
    expect(statementsOf(full, "Policy", "KeyPolicy")).toMatchObject([{ Resource: kmsKey }]);
  });

  it("let the functions use a key that is added before anything is encrypted with it", () => {
    const [id, policy] = Object.entries(full.findResources("AWS::IAM::Policy")).find(([key]) => /KeyPolicy/.test(key))!;
    expect(resolved(policy.Properties.Roles)).toEqual(["<CloudRole>", "<SshRole>", "<ApiRole>", "<MachinesRole>"]);
    for (const type of ["AWS::DynamoDB::Table", "AWS::S3::Bucket"])
      full.hasResource(type, { DependsOn: Match.arrayWith([id]) });
  });

  it("keep the fixed address when the stack goes, and take it up again", () => {
    full.hasResource("AWS::EC2::EIP", { DeletionPolicy: "RetainExceptOnCreate" });
    const again = synth({ vpc: "new", sshAddress: "eipalloc-0000000a" });
    expect(propertiesOf(again, "EC2::NatGateway")).toMatchObject([{ AllocationId: "eipalloc-0000000a" }]);
    again.resourceCountIs("AWS::EC2::EIP", 0);
  });

  it.each([
    [{}, undefined],
    [{ vpc: "new" }, "<SshAddressAllocation>"],
    [{ vpc: "new", sshAddress: "eipalloc-0000000a" }, "<SshAddressLookup>"],
    [
      { vpc: "vpc-0000000a", subnets: "subnet-0000000a", sshSources: "192.0.2.1, 192.0.2.8/29" },
      "192.0.2.1,192.0.2.8/29",
    ],
  ])("%o tell the SSH worker that it comes from %s", (context, sources) => {
    const worker = propertiesOf(synth(context), "Lambda::Function").find(
      ({ Description }) => Description === "Slipway's ssh worker",
    );
    expect(valueAt(worker, ["Environment", "Variables", "SLIPWAY_SSH_SOURCES"])).toBe(sources);
  });

  it("open IPv6 to the SSH worker in dual-stack subnets", () => {
    const template = synth({ vpc: "vpc-0000000a", subnets: "subnet-0000000a", ipv6: "true" });
    template.hasResourceProperties("AWS::Lambda::Function", { VpcConfig: { Ipv6AllowedForDualStack: true } });
    expect(JSON.stringify(propertiesOf(template, "EC2::SecurityGroup"))).toContain("::/0");
  });

  it("send alarms and events to the topic, without taking over its policy", () => {
    full.allResourcesProperties("AWS::CloudWatch::Alarm", { AlarmActions: [EVERY_OPTION.topic] });
    full.hasResourceProperties("AWS::Events::Rule", {
      EventPattern: { source: ["slipway"] },
      Targets: [{ Arn: EVERY_OPTION.topic }],
    });
    full.resourceCountIs("AWS::SNS::TopicPolicy", 0);
  });

  it("let alarms through the key of a topic in the same app", () => {
    const stack = new Stack(newApp(), "Own");
    new Slipway(stack, "Slipway", { topic: new Topic(stack, "Topic", { masterKey: new Key(stack, "Key") }) });
    const grant = Match.objectLike({ Principal: { Service: "cloudwatch.amazonaws.com" } });
    Template.fromStack(stack).hasResourceProperties("AWS::KMS::Key", {
      KeyPolicy: { Statement: Match.arrayWith([grant]) },
    });
  });

  it("can have a key and a VPC of the same stack, with no circle among the resources", () => {
    const stack = new Stack(newApp(), "Own");
    new Slipway(stack, "Slipway", { kmsKey: new Key(stack, "Key"), vpc: new Vpc(stack, "Vpc") });
    expect(() => Template.fromStack(stack)).not.toThrow();
  });

  it("set the schedule, its alarms and the dashboard", () => {
    full.hasResourceProperties("AWS::Events::Rule", { ScheduleExpression: "rate(1 hour)" });
    full.hasResourceProperties("AWS::CloudWatch::Alarm", {
      MetricName: "SweepsCompleted",
      Period: 3600,
      TreatMissingData: "breaching",
    });
    full.hasResourceProperties("AWS::CloudWatch::Alarm", { MetricName: "ChecksFailed", Period: 3600, Threshold: 1 });
    expect([plain, full].map((template) => propertiesOf(template, "CloudWatch::Dashboard").length)).toEqual([0, 1]);
  });

  it.each([
    { schedule: "5" },
    { schedule: "9h" },
    { kmsKey: "alias/mine" },
    { vpc: "vpc-1" },
    { subnets: "subnet-a" },
    { sshAddress: "eipalloc-1" },
    { sshSources: "192.0.2.1" },
    { vpc: "vpc-1", subnets: "subnet-a", sshSources: "nat.example.com" },
    { vpc: "vpc-1", subnets: "subnet-a", sshSources: "192.0.2.1/24" },
    { vpc: "new", ipv6: "true" },
    { table: "arn:aws:dynamodb:us-east-1:123456789012:table/Restored" },
    { table: "Restored", bucket: "s3://old" },
    { bucket: "old" },
  ])("refuse %o at synthesis", (context) =>
    expect(() => synth(context)).toThrow(/must be|go together|needs the table/),
  );
});

describe("taking up data", () => {
  const idsOf = (template: typeof plain) => Object.keys(template.toJSON().Resources);
  const given = synth(GIVEN);

  it("changes only the table in a stack that exists, and only once that has been checked", () => {
    const template = synth({ table: "Restored" });
    expect(idsOf(plain).filter((id) => !idsOf(template).includes(id))).toEqual(["SlipwayStorageTable6F4DDBFE"]);
    const Variables = { SLIPWAY_TABLE: "Restored" };
    const DependsOn = Match.arrayWith([Match.stringLikeRegexp("TakeUpData")]);
    const waiting = template.findResources("AWS::Lambda::Function", {
      DependsOn,
      Properties: { Environment: { Variables } },
    });
    expect(Object.keys(waiting)).toHaveLength(4);
  });

  it("closes a given bucket as it does its own", () => {
    const [own] = propertiesOf(plain, "S3::BucketPolicy");
    const { bucketPolicy } = propertiesOf(given, "CloudFormation::CustomResource").find(
      ({ inlineSecrets }) => inlineSecrets,
    )!;
    const asOwn = String(bucketPolicy).replaceAll("arn:<Partition>:s3:::old-bucket", "<StorageBucket>");
    expect(JSON.parse(asOwn)).toEqual(own!.PolicyDocument);
  });

  it("uses the earlier stack's secrets, and not the name of its log group", () => {
    given.resourcePropertiesCountIs(
      "AWS::Lambda::Function",
      { Environment: { Variables: { SLIPWAY_SECRET_PREFIX: "slipway/old-bucket/" } } },
      4,
    );
    expect(JSON.stringify(given.findResources("AWS::Logs::LogGroup"))).toMatch(/slipway\/old-bucket\/.*AWS::StackId/);
  });
});

describe("cdk-nag", () => {
  function findings(context: object, extend?: (stack: ReturnType<typeof addStack>) => void) {
    const app = newApp(context);
    const stack = addStack(app);
    extend?.(stack);
    return new AwsSolutionsChecks(app).validateScope(stack).violations.map(({ ruleName }) => ruleName);
  }

  it("finds nothing that has no reason given", () => {
    expect([
      findings({}),
      findings({ ...EVERY_OPTION, ...GIVEN }),
      findings({ vpc: "new", sshAddress: "eipalloc-1" }),
    ]).toEqual([[], [], []]);
  });

  it("would find something", () => {
    expect(findings({}, (stack) => new Bucket(stack, "Careless"))).toContain("AwsSolutions-S1");
  });
});
