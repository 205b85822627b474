import { join } from "node:path";
import {
  Aws,
  CfnOutput,
  CfnParameter,
  Duration,
  Fn,
  Lazy,
  NestedStack,
  RemovalPolicy,
  SecretValue,
  Stack,
  Token,
} from "aws-cdk-lib";
import { Template } from "aws-cdk-lib/assertions";
import { AwsSolutionsChecks } from "cdk-nag";
import { describe, expect, it, type TestContext } from "vitest";
import * as constructs from "../../cdk/index.ts";
import { KIND_NAMES } from "../../schemas/kinds/registry.ts";
import { folderWith } from "../cli/fixtures.ts";
import { aChart } from "../kubernetes/addons/charts.ts";
import { aGvc, aLocation, anMk8s, aSecret } from "../support/controlplane.ts";
import { HELM } from "../support/kubernetes/index.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { newApp, resolved } from "./synth.ts";

const { AddOn, DigitalOceanCluster, Slipway } = constructs;
const service = { endpoint: "https://abc123.execute-api.eu-west-1.amazonaws.com" };
const aStack = () => new Stack(newApp(), "Team");
const anObject = (kind: string, rest: object) => ({ apiVersion: "v1", kind, metadata: { name: "site" }, ...rest });
const aHost = (ssh: object, rest: object = {}) => ({
  hosts: [{ role: "single", ssh: { address: Aws.URL_SUFFIX, ...ssh }, ...rest }],
});

const SPECS = {
  DigitalOceanCluster: aDoksCluster({ region: Aws.REGION }).spec,
  K0sCluster: aHost({ serviceKey: true, port: Token.asNumber(Fn.ref("Port")) }),
  Mk8sCluster: anMk8s({ version: Aws.REGION, addOns: { byok: { location: "one" } } }).spec,
  Gvc: aGvc({ description: Aws.STACK_NAME, staticPlacement: { locationLinks: ["one"] } }).spec,
  ControlPlaneLocation: aLocation().spec,
  ControlPlaneSecret: aSecret({ data: { payload: { secretRef: Aws.STACK_NAME } } }).spec,
  AddOn: { cluster: "doks/one", manifests: [anObject("Secret", { stringData: { a: { secretRef: "a" } } })] },
  Settings: { teams: [{ name: "web", roles: [Fn.importValue("Role")], grants: [] }] },
};

function add(stack: Stack, kind: string, props: object = {}, id = kind) {
  return new (Reflect.get(constructs, kind))(stack, id, { service, name: "one", spec: SPECS[kind], ...props });
}

const resourcesOf = (stack: Stack) => Template.fromStack(stack).toJSON().Resources;
const find = (stack: Stack, start: string) =>
  Object.entries(resourcesOf(stack)).find(([id]) => id.startsWith(start))![1] as {
    DependsOn: string[];
    Properties: never;
  };

describe("a resource's construct", () => {
  it("exists for each kind, takes tokens, and follows what it names, in whatever order they are made", () => {
    const stack = aStack();
    new CfnParameter(stack, "Port", { type: "Number" });
    for (const kind of KIND_NAMES.toReversed()) add(stack, kind);
    const before = (kind: string) =>
      find(stack, kind).DependsOn.flatMap((id) => KIND_NAMES.filter((each) => id.startsWith(each)));
    expect([before("AddOn"), before("Gvc")]).toEqual([
      ["DigitalOceanCluster"],
      ["ControlPlaneLocation", "Mk8sCluster"],
    ]);
    expect(find(stack, "K0sCluster").Properties).toMatchObject({
      Tokens: [
        { Path: '["spec","hosts",0,"ssh","address"]', Type: "text", Value: { Ref: "AWS::URLSuffix" } },
        { Path: '["spec","hosts",0,"ssh","port"]', Type: "number", Value: { Ref: "Port" } },
      ],
      // CloudFormation refuses to change it.
      ServiceToken: { "Fn::GetAtt": ["SlipwayResourcesStarter5990E865", "Arn"] },
    });
    expect(new AwsSolutionsChecks(stack.node.root).validateScope(stack).violations).toEqual([]);
  });

  it("takes machines, with tokens among them, and gives their outputs", () => {
    const stack = aStack();
    const controllers = { size: Aws.STACK_NAME, count: 3 };
    const spec = { machines: { provider: "hetzner", location: "fsn1", controllers } } as const;
    const cluster = new constructs.K0sCluster(stack, "K0sCluster", { service, name: "edge", spec });
    new CfnOutput(stack, "All", { value: [cluster.networkId, cluster.networkRange, cluster.balancerAddress].join() });
    expect(find(stack, "K0sCluster").Properties).toMatchObject({
      Tokens: [{ Path: '["spec","machines","controllers","size"]' }],
      Outputs: ["balancerAddress", "networkId", "networkRange"],
    });
  });

  it("outlasts no part of a service in its stack, and makes another stack wait for it", () => {
    const stack = aStack();
    const slipway = new Slipway(stack, "Slipway");
    const other = new Stack(stack.node.root, "Other");
    const cluster = add(stack, "DigitalOceanCluster", { service: slipway });
    add(new NestedStack(other, "Nested"), "AddOn", { service: slipway });
    new CfnOutput(other, "Api", { value: cluster.endpoint });
    const ofService = Object.keys(resourcesOf(stack)).filter((id) => /^Slipway(?!Resources)/.test(id));
    expect(find(stack, "DigitalOceanCluster")).toMatchObject({
      DependsOn: expect.arrayContaining(ofService),
      Properties: { Outputs: ["endpoint"] },
    });
    expect(other.dependencies).toEqual([stack]);
  });

  it.each([
    [{}, []],
    [{ allowDestructive: true }, ["POST/v1/approvals/Gvc/*"]],
    [{ removalPolicy: RemovalPolicy.DESTROY }, ["POST/v1/approvals/Gvc/*"]],
  ])("with %o may call only the routes of its kind, and %o", (props, more) => {
    const stack = aStack();
    add(stack, "Gvc", props);
    const routes = JSON.stringify(resolved(resourcesOf(stack))).match(
      /(?<=execute-api:eu-west-1:[^:]+:abc123\/\$default\/)[^"]+/g,
    )!;
    const own = [
      "DELETE/v1/resources/Gvc/*",
      "GET/v1/operations/*",
      "GET/v1/resources/Gvc/*",
      "PUT/v1/resources/Gvc/*",
    ];
    expect(routes.sort()).toEqual([...own, ...more].sort());
  });

  it("gives the handler the administrator's routes for the settings", () => {
    const stack = aStack();
    add(stack, "Settings");
    expect(JSON.stringify(resolved(resourcesOf(stack))).match(/(?<=\$default\/)(PUT|DELETE)[^"]+/g)).toEqual([
      "PUT/v1/admin/resources/Settings/*",
      "DELETE/v1/admin/resources/Settings/*",
    ]);
  });

  const doks = (spec: object) => ({ spec: aDoksCluster({ region: Aws.REGION, ...spec }).spec });
  const inline = (object: object) => ({ spec: { cluster: "doks/one", manifests: [object] } });
  const secret = SecretValue.secretsManager("name").unsafeUnwrap();
  it.each([
    [
      "DigitalOceanCluster",
      doks({ autoUpgrad: true }),
      'spec.autoUpgrad: is not a known field. Did you mean "autoUpgrade"?',
    ],
    ["DigitalOceanCluster", doks({ nodePools: [pool("web", -1)] }), "spec.nodePools[0].nodeCount: is too small"],
    ["DigitalOceanCluster", { name: "Upper Case" }, "metadata.name"],
    ["DigitalOceanCluster", { timeout: Duration.hours(1) }, "up to 55 minutes"],
    ["DigitalOceanCluster", { removalPolicy: RemovalPolicy.SNAPSHOT }, "no snapshots"],
    ["DigitalOceanCluster", { service: { endpoint: "https://slipway.example.com" } }, "Endpoint output"],
    ["K0sCluster", { spec: aHost({ key: "a-key" }) }, "ssh.key: is a secret"],
    ["K0sCluster", { spec: aHost({ key: secret }) }, "ssh.key: is a secret"],
    ["K0sCluster", { spec: aHost({}) }, "ssh.keyPath: needs a file"],
    ["K0sCluster", { spec: aHost({ serviceKey: true }, { k0sBinaryPath: "k0s" }) }, "k0sBinaryPath: needs a file"],
    ["ControlPlaneSecret", { spec: aSecret().spec }, "data.payload: is a secret"],
    ["AddOn", inline(anObject("Secret", { stringData: { a: "b" } })), "stringData.a: is a secret"],
    ["AddOn", inline(anObject("ConfigMap", { data: { a: secret } })), "resolves no secret"],
    ["AddOn", inline(anObject("ConfigMap", { data: Lazy.any({ produce: () => ({}) }) })), "data: has a token"],
    ["AddOn", inline(anObject("ConfigMap", { data: { a: "x".repeat(100_000) } })), "larger than 96 KiB"],
    [
      "AddOn",
      { spec: { cluster: "doks/one", manifests: ["missing.yaml"] } },
      "spec.manifests[0]: missing.yaml does not exist",
    ],
    ["AddOn", { spec: { cluster: "doks/one", chart: { path: "chart" } } }, "needs kubeVersion"],
    [
      "AddOn",
      { spec: { cluster: "doks/one", namespace: Aws.REGION, chart: { path: "c" } } },
      "spec.namespace: is a token",
    ],
  ])("refuses a bad %s at synthesis (%#)", (kind, props, message) => {
    const stack = aStack();
    expect(() => add(stack, kind, props) && resourcesOf(stack)).toThrow(message);
  });

  it("follows a cluster whose name is a token", () => {
    const stack = aStack();
    const { ref } = add(stack, "DigitalOceanCluster", { name: Aws.STACK_NAME });
    add(stack, "AddOn", { spec: { ...SPECS.AddOn, cluster: ref } });
    expect(find(stack, "AddOn").DependsOn).toContainEqual(expect.stringMatching(/^DigitalOceanCluster/));
  });

  it("refuses a name twice, and an output that is not waited for", () => {
    const stack = aStack();
    expect(() => add(stack, "DigitalOceanCluster", { wait: false }).endpoint).toThrow("wait: false");
    expect(() => add(stack, "DigitalOceanCluster", {}, "Twin")).toThrow("are both doks/one");
  });
});

describe("an add-on's assets", () => {
  function synthesize(test: TestContext, files: Record<string, string>, spec: (folder: string) => object) {
    const folder = folderWith(test, files);
    return () => {
      const stack = aStack();
      new DigitalOceanCluster(stack, "Cluster", { service, name: "one", spec: aDoksCluster().spec });
      new AddOn(stack, "Site", { service, name: "site", spec: { cluster: "doks/one", ...spec(folder) } });
      return find(stack, "Site").Properties;
    };
  }
  const chart = (values: object) => (folder: string) => ({ chart: { path: join(folder, "chart"), values } });
  const secretWith = (value: string) =>
    `{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { password: ${value} } }`;

  it("hold no Secret's value from a file", (test) => {
    const inFile = synthesize(test, { "db.yaml": secretWith("hunter2") }, (folder) => ({ manifests: [folder] }));
    expect(inFile).toThrow(/db\.yaml: Secret db has a value for password(?!.*hunter2)/);
  });

  it.skipIf(!HELM)("hold a chart's Secret only if the service fills it in", (test) => {
    const files = aChart({ db: secretWith("{{ .Values.password | default (randAlphaNum 20) }}") });
    expect(synthesize(test, files, chart({}))).toThrow("Secret db has a value for password");
    expect(synthesize(test, files, chart({ password: Aws.REGION }))).toThrow("Secret db has a value for password");
    expect(synthesize(test, files, chart({ password: { secretRef: "db" } }))()).toMatchObject({
      Bundles: [{ Values: [] }],
    });
  });

  it.skipIf(!HELM)(
    "stay the same for a chart that renders differently each time, and take no token that it drops",
    (test) => {
      const files = aChart({
        a: "{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { a: x{{ randAlpha 9 }} } }",
      });
      const properties = synthesize(test, files, chart({}));
      expect(properties()).toEqual(properties());
      expect(synthesize(test, files, chart({ region: Aws.REGION }))).toThrow("does not use spec.chart.values.region");
    },
  );
});
