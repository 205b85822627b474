import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { App, CfnParameter, CfnResource, RemovalPolicy, Stack } from "aws-cdk-lib";
import { beforeAll, describe, expect, it } from "vitest";
import { AddOn, DigitalOceanCluster, Slipway, type SlipwayResource } from "../../cdk/index.ts";
import { SIMULATOR_TOKEN } from "../../local/simulators/digitalocean/index.ts";
import { aChart } from "../kubernetes/addons/charts.ts";
import { createByHand } from "../support/by-hand.ts";
import { isAllowed } from "../support/iam.ts";
import { HELM } from "../support/kubernetes/index.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { type Account, startAccount } from "./support/account.ts";
import { cloudFormationFor } from "./support/custom-resources.ts";
import { ACCOUNT, REGION } from "./support/moto.ts";
import { needsOf } from "./support/permissions.ts";
import type { DeployedStack } from "./support/stack.ts";

// One story, in order, with the service in one stack and the constructs in another.

const env = { account: ACCOUNT, region: REGION };
const SUCCESS = { Status: "SUCCESS" };
const DESTROY = { removalPolicy: RemovalPolicy.DESTROY };
const ROLLBACK = { status: "ROLLBACK_IN_PROGRESS" };
const UPDATE_ROLLBACK = { status: "UPDATE_ROLLBACK_IN_PROGRESS" };
/** Longer than a request's own retries. */
const OUTAGE = Array(50).fill({ match: /./, status: 502 });
const PARAMETERS = { Count: "3", Motto: 'Say "when",\nthen stop' };

const FILES = {
  "objects/site.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: from-file }\ndata: { a: b }\n",
  ...aChart({
    settings: `apiVersion: v1
kind: ConfigMap
metadata: { name: from-chart }
data:
  motto: {{ .Values.motto | quote }}
  api: {{ .Values.api | quote }}
  kubernetes: {{ .Capabilities.KubeVersion.Minor | quote }}`,
  }),
};

let account: Account;
let service: DeployedStack;
let cloudFormation: Awaited<ReturnType<typeof cloudFormationFor>>;
let site: object;

function aStack(app = new App()) {
  const stack = new Stack(app, "Team", { env });
  const count = new CfnParameter(stack, "Count", { type: "Number", default: 1 }).valueAsNumber;
  const motto = new CfnParameter(stack, "Motto", { default: "" }).valueAsString;
  return { stack, count, motto };
}

/** As CloudFormation sends them. */
function propertiesOf(construct: SlipwayResource): object {
  const resource = construct.node.findChild("Resource").node.defaultChild as CfnResource;
  // A whole synthesis takes seconds.
  const { Resources } = Stack.of(construct).resolve(Reflect.get(resource, "_toCloudFormation").call(resource));
  const [{ Properties }] = Object.values<{ Properties: object }>(Resources);
  return JSON.parse(JSON.stringify(Properties), (_key, node) => PARAMETERS[node?.Ref] ?? node);
}

function cluster(name: string, props: object = {}, spec: (count: number) => object = () => ({})) {
  const { stack, count } = aStack();
  const construct = new DigitalOceanCluster(stack, "Cluster", {
    service: { endpoint: "https://a.execute-api.us-east-1.amazonaws.com" },
    name,
    spec: aDoksCluster({ nodePools: [pool("web", 1)], ...spec(count) }).spec,
    ...props,
  });
  if (!("wait" in props)) void [construct.endpoint, construct.output("nodePools[0].actualNodeCount")];
  return propertiesOf(construct);
}

const send: typeof cloudFormation.send = (...args) => cloudFormation.send(...args);
const live = (name: string) => account.digitalOcean.clusters().find((each) => each.name === name);
const isManaged = async (name: string) => (await service.api.list()).some(({ metadata }) => metadata.name === name);
const changes = () => cloudFormation.requests.filter((line) => !/^GET|dryRun/.test(line));

beforeAll(async () => {
  account = await startAccount({ hosts: 0 });
  return async () => {
    await cloudFormation?.stop();
    await account.stop();
  };
});

describe("the constructs' deployed handler", () => {
  it("comes with cdk deploy", async () => {
    for (const [name, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(account.folder, name)), { recursive: true });
      writeFileSync(join(account.folder, name), text);
    }
    const app = new App({ outdir: join(account.folder, "assembly") });
    const slipway = new Slipway(new Stack(app, "Slipway", { env }), "Slipway", account.urls);
    const { stack, count, motto } = aStack(app);
    const { spec } = aDoksCluster({ nodePools: [pool("web", count)] });
    const { ref } = new DigitalOceanCluster(stack, "Cluster", { service: slipway, name: "shop", spec, ...DESTROY });
    const inline = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "inline" }, data: { motto } };
    const chart = { path: join(account.folder, "chart"), values: { motto, api: { outputRef: `${ref}.endpoint` } } };
    const addOn = new AddOn(stack, "Site", {
      service: slipway,
      name: "site",
      spec: { cluster: ref, manifests: [inline, join(account.folder, "objects")], ...(HELM && { chart }) },
    });
    // moto passes over this type. For a named one it would wait for an answer at AWS's own address.
    for (const each of stack.node.findAll()) {
      if (CfnResource.isCfnResource(each) && each.cfnResourceType.startsWith("Custom::")) {
        each.addOverride("Type", "AWS::CloudFormation::CustomResource");
      }
    }
    app.synth();
    site = propertiesOf(addOn);

    await account.bootstrap(REGION);
    service = await account.deploy({ assembly: app.outdir });
    await service.api.ok("PUT", "/v1/credentials/digitalocean/default", { value: SIMULATOR_TOKEN });
    cloudFormation = await cloudFormationFor(account, service, "Team");
  });

  let id: string;
  const small = () => cluster("shop");
  const withJobs = (props?: object) =>
    cluster("shop", props, (count) => ({ nodePools: [pool("web", count), pool("jobs", 1)] }));

  it("creates once, through throttling, a policy that is not yet in force and a lost reply", async () => {
    cloudFormation.faults.push(
      { match: /^GET/, status: 403 },
      { match: /dryRun/, status: 429 },
      { match: /^PUT (?!.*dryRun)/, status: 502, isAfter: true },
    );
    const answer = await send("Create", small());
    expect(answer).toMatchObject({
      ...SUCCESS,
      Data: { endpoint: live("shop")!.endpoint, nodePools_0__actualNodeCount: "1" },
    });
    expect([cloudFormation.faults, account.digitalOcean.clusters().length]).toEqual([[], 1]);
    expect((await service.api.history("doks/shop")).at(-1)!.reason).toEqual({
      message: "Create in CloudFormation stack Team",
    });
    id = answer.PhysicalResourceId;
    expect(await send("Create", small())).toMatchObject(SUCCESS);
    expect(changes()).toEqual([]);
  });

  it("makes an add-on of inline objects, files and a chart, with tokens in them, and orphans it", async () => {
    const { PhysicalResourceId, ...answer } = await send("Create", site, { logicalId: "Site" });
    expect(answer).toMatchObject(SUCCESS);
    const { id: clusterId, endpoint } = live("shop")!;
    const dataOf = (name: string) =>
      account.digitalOcean.kubernetes.cluster(clusterId).store.get("ConfigMap", { name, namespace: "default" })?.data;
    expect([dataOf("inline"), dataOf("from-file")]).toEqual([{ motto: PARAMETERS.Motto }, { a: "b" }]);
    if (HELM) expect(dataOf("from-chart")).toEqual({ motto: PARAMETERS.Motto, api: endpoint, kubernetes: "33" });

    expect(await send("Delete", site, { id: PhysicalResourceId })).toMatchObject({ ...SUCCESS, Data: {} });
    expect([await isManaged("site"), dataOf("from-file")]).toEqual([false, { a: "b" }]);
  });

  it("updates in place, and destroys nothing unless it is allowed to", async () => {
    expect(await send("Update", withJobs(), { id })).toMatchObject({
      ...SUCCESS,
      PhysicalResourceId: id,
      Data: { nodePools_0__actualNodeCount: "3" },
    });
    expect(await send("Update", small(), { id })).toMatchObject({
      Status: "FAILED",
      PhysicalResourceId: id,
      Reason: expect.stringMatching(/^doks\/shop: ApprovalNeeded: .*jobs.*allowDestructive/),
    });
    expect(changes()).toEqual([]);
    expect(await send("Update", cluster("shop", { allowDestructive: true }), { id })).toMatchObject(SUCCESS);
    expect(live("shop")!.node_pools).toHaveLength(1);
  });

  it("rolls back what it can, and lets the stack go on where it cannot", async () => {
    await send(
      "Update",
      cluster("shop", {}, (count) => ({ nodePools: [pool("web", count)] })),
      { id },
    );
    const undone = await send("Update", small(), { id, ...UPDATE_ROLLBACK });
    expect(undone).toMatchObject({ ...SUCCESS, Data: { nodePools_0__actualNodeCount: "1" } });

    const older = cluster("shop", {}, () => ({ nodePools: [pool("web", 1, { size: "s-retired" })] }));
    expect(await send("Update", older, { id })).toMatchObject({ Status: "FAILED" });
    expect(await send("Update", older, { id, ...UPDATE_ROLLBACK })).toMatchObject({
      ...SUCCESS,
      PhysicalResourceId: id,
      Reason: expect.stringContaining("Refused"),
      Data: { endpoint: live("shop")!.endpoint },
    });
    expect([changes(), (await service.api.status("doks/shop")).phase]).toEqual([[], "Ready"]);

    await send("Update", withJobs(), { id });
    const allowing = cluster("shop", { allowDestructive: true });
    expect(await send("Update", allowing, { id, ...UPDATE_ROLLBACK })).toMatchObject(SUCCESS);
    expect([live("shop")!.node_pools.length, (await service.api.status("doks/shop")).phase]).toEqual([2, "Ready"]);
  });

  it("leaves alone what is another's, and succeeds for an ID that is not its own", async () => {
    const twin = cluster("shop", DESTROY);
    const refused = await send("Create", twin, { logicalId: "Twin" });
    expect(refused).toMatchObject({ Status: "FAILED", Reason: expect.stringContaining('claim to "take-over"') });
    for (const other of [refused.PhysicalResourceId, "Team-Twin-1A2B3C", "doks/shop:cdk-other-0:made"]) {
      expect(await send("Delete", twin, { id: other })).toMatchObject(SUCCESS);
      expect(changes()).toEqual([]);
    }
  });

  it("deletes with DESTROY, also twice", async () => {
    for (const _time of [1, 2]) expect(await send("Delete", cluster("shop", DESTROY), { id })).toMatchObject(SUCCESS);
    expect([live("shop"), await isManaged("shop")]).toEqual([undefined, false]);
  });

  it("never deletes an adopted cluster for a create that timed out or was rolled back, nor while it has its claim", async () => {
    await createByHand(account, "legacy", { version: "1.33.1-do.2" });
    const unclaimed = await send("Create", cluster("legacy", DESTROY));
    expect(unclaimed).toMatchObject({ Status: "FAILED", Reason: expect.stringContaining('claim: "adopt"') });
    await send("Delete", cluster("legacy", DESTROY), { id: unclaimed.PhysicalResourceId, ...ROLLBACK });

    const legacy = cluster("legacy", { ...DESTROY, claim: "adopt" });
    const late = await send("Create", legacy, {
      timeOutWhen: () => changes().length > 0 && cloudFormation.faults.push(...OUTAGE),
    });
    cloudFormation.faults.length = 0;
    expect(late).toMatchObject({ Status: "FAILED", Reason: expect.stringContaining("TimedOut") });
    for (const status of ["ROLLBACK_IN_PROGRESS", "DELETE_IN_PROGRESS"]) {
      expect(await send("Delete", legacy, { id: late.PhysicalResourceId, status })).toMatchObject(SUCCESS);
      expect(changes()).toEqual([]);
    }

    const { PhysicalResourceId: adopted, ...again } = await send("Create", legacy);
    expect(again).toMatchObject(SUCCESS);
    expect(await send("Delete", legacy, { id: adopted, ...ROLLBACK })).toMatchObject(SUCCESS);
    expect([changes(), await isManaged("legacy")]).toEqual([[], true]);

    expect(await send("Delete", legacy, { id: adopted })).toMatchObject(SUCCESS);
    expect([live("legacy")!.tags.join(), await isManaged("legacy")]).toEqual([
      expect.not.stringContaining("slipway"),
      false,
    ]);
  });

  it("takes away a cluster that it made and that timed out, if the policy is DESTROY", async () => {
    let late = { PhysicalResourceId: "" };
    // The cluster's first wait lasts until the create has timed out.
    const creating = send("Create", cluster("slow"), { timeOutWhen: () => live("slow") });
    await account.duringNextWait(async () => {
      late = await creating;
    });
    expect(late).toMatchObject({ Status: "FAILED", Reason: expect.stringContaining("TimedOut") });
    const rollback = { id: late.PhysicalResourceId, ...ROLLBACK };
    expect(await send("Delete", cluster("slow"), rollback)).toMatchObject(SUCCESS);
    const cleanUp = { ...rollback, status: "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS" };
    expect(await send("Delete", cluster("slow", DESTROY), cleanUp)).toMatchObject(SUCCESS);
    expect([changes(), await isManaged("slow")]).toEqual([[], true]);
    expect(await send("Delete", cluster("slow", DESTROY), rollback)).toMatchObject(SUCCESS);
    expect([live("slow"), await isManaged("slow")]).toEqual([undefined, false]);
  });

  it("need not wait, takes a new name for a new resource, and is not blocked by protection", async () => {
    const guarded = cluster("quick", { wait: false, policy: { protect: true } });
    const { PhysicalResourceId: quick, ...answer } = await send("Update", guarded, { id });
    expect([answer.Status, quick, cloudFormation.requests.at(-1)]).toEqual([
      "SUCCESS",
      expect.stringMatching(/^doks\/quick:/),
      expect.stringMatching(/^PUT/),
    ]);
    await service.idle();
    expect(await send("Delete", cluster("quick", DESTROY), { id: quick })).toMatchObject({
      Status: "FAILED",
      Reason: expect.stringContaining("Protected"),
    });
    expect(await send("Delete", guarded, { id: quick })).toMatchObject(SUCCESS);
    expect(await service.api.status("doks/quick")).toMatchObject({ phase: "Ready" });
  });

  it("has made only AWS calls that its roles allow", () => {
    const functions = account.lambda.started.filter(({ accessKey }) => accessKey.includes("SlipwayResources"));
    const needs = functions.flatMap(({ accessKey, description }) =>
      account.calls
        .filter((call) => call.accessKey === accessKey)
        .flatMap(needsOf)
        .map((need) => `${need.action} ${isAllowed(description.statements, need)}`),
    );
    expect([...new Set(needs)].sort()).toEqual([
      "cloudformation:DescribeStacks true",
      "s3:GetObject true",
      "states:StartExecution true",
    ]);
  });
});
