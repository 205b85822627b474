import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { mountedAt, mountsOf } from "../../schemas/api/route.ts";
import { ROUTE_LIST } from "../../schemas/api/routes.ts";
import { isAllowed, type Statement } from "../support/iam.ts";
import { EVERY_OPTION, resolved, statementsOf, synth } from "./synth.ts";

const template = synth();
const arn = (service: string, rest: string) => `arn:<Partition>:${service}:<Region>:<AccountId>:${rest}`;

describe("the managed policies", () => {
  const EVERYONE = ["Viewer", "Planner", "Operator", "Approver", "KubeconfigReader", "BreakGlass", "Administrator"];
  const EXPECTED: Record<string, string[]> = {
    "get /v1/service": EVERYONE,
    "get /v1/health": EVERYONE,
    "get /v1/openapi.json": EVERYONE,
    "get /v1/whoami": EVERYONE,
    "get /v1/pauses/all": EVERYONE,
    "get /v1/notifications/receivers": EVERYONE,
    "post /v1/notifications/tests": ["Operator"],
    "get /v1/permissions/administrator": ["Administrator"],
    "get /v1/resources": EVERYONE,
    "get /v1/resources/{kind}/{name}": EVERYONE,
    "get /v1/resources/{kind}/{name}/operations": EVERYONE,
    "get /v1/resources/{kind}/{name}/revisions": EVERYONE,
    "get /v1/resources/{kind}/{name}/revisions/{number}": EVERYONE,
    "get /v1/resources/{kind}/{name}/access": EVERYONE,
    "get /v1/history": EVERYONE,
    "get /v1/operations/{id}": EVERYONE,
    "get /v1/backups/{kind}/{name}": EVERYONE,
    "get /v1/secrets": EVERYONE,
    "get /v1/credentials": EVERYONE,
    "post /v1/previews/{kind}/{name}": ["Planner", "Operator", "Administrator"],
    "post /v1/previews/{kind}/{name}/deletion": ["Planner", "Operator", "Administrator"],
    "post /v1/probes/{kind}/{name}": ["Planner", "Operator", "Administrator"],
    "post /v1/queries/versions/{kind}": ["Planner", "Operator", "Administrator"],
    "post /v1/queries/import/{kind}": ["Planner", "Operator", "Administrator"],
    "put /v1/resources/{kind}/{name}": ["Operator"],
    "delete /v1/resources/{kind}/{name}": ["Operator"],
    "post /v1/checks/{kind}/{name}": ["Operator"],
    "post /v1/tasks/scale/{kind}/{name}": ["Operator"],
    "delete /v1/holds/{kind}/{name}": ["Operator"],
    "post /v1/sweeps": ["Operator"],
    "post /v1/cancellations/{kind}/{name}": ["Operator"],
    "put /v1/pauses/{kind}/{name}": ["Operator"],
    "delete /v1/pauses/{kind}/{name}": ["Operator"],
    "put /v1/pauses/all": ["Operator"],
    "delete /v1/pauses/all": ["Operator"],
    "put /v1/secrets/{name}": ["Operator"],
    "delete /v1/secrets/{name}": ["Operator"],
    "put /v1/credentials/{provider}/{name}": ["Operator"],
    "delete /v1/credentials/{provider}/{name}": ["Operator"],
    "post /v1/queries/join/{kind}": ["Operator"],
    "post /v1/tasks/backup/{kind}/{name}": ["Operator"],
    "post /v1/tasks/restore/{kind}/{name}": ["Operator"],
    "delete /v1/backups/{kind}/{name}/{id}": ["Approver"],
    "get /v1/rollouts": EVERYONE,
    "get /v1/rollouts/{id}": EVERYONE,
    "get /v1/rollouts/{id}/members": EVERYONE,
    "post /v1/rollouts": ["Operator"],
    "post /v1/rollouts/{id}/cancellation": ["Operator"],
    "post /v1/rollouts/{id}/resumption": ["Operator"],
    "post /v1/rollout-approvals/{id}": ["Approver"],
    "post /v1/rollout-promotions/{id}": ["Approver"],
    "post /v1/uploads": ["Operator"],
    "post /v1/ssh-key": ["Operator"],
    "post /v1/ssh-key/rotation": ["Operator"],
    "post /v1/ssh-key/retirement": ["Operator"],
    "post /v1/host-keys": ["Operator"],
    "post /v1/approvals/{kind}/{name}": ["Approver"],
    "get /v1/kubeconfigs/{kind}/{name}": ["KubeconfigReader"],
    "get /v1/kubeconfigs/{role}/{kind}/{name}": ["KubeconfigReader"],
    "get /v1/kubeconfigs/{role}/{kind}/{name}/{namespace}": ["KubeconfigReader"],
    "post /v1/break-glass/{kind}/{name}": ["BreakGlass"],
    "post /v1/break-glass/{kind}/{name}/backups/{id}": ["BreakGlass"],
    "get /v1/access": EVERYONE,
    "post /v1/revocations": ["Operator"],
    "post /v1/manifests": ["Planner", "Operator", "Administrator"],
    "get /v1/permissions/break-glass": ["BreakGlass"],
    "get /v1/permissions/viewer": EVERYONE,
    "get /v1/permissions/planner": ["Planner", "Operator", "Administrator"],
    "get /v1/permissions/operator": ["Operator"],
    "get /v1/permissions/approver": ["Approver"],
    "get /v1/permissions/kubeconfig-reader": ["KubeconfigReader"],
  };

  const allowedOn = (method: string, path: string, name: string) => {
    const resource = arn("execute-api", `<HttpApi>/$default/${method}${path.replace(/\{\w+\}/g, name)}`);
    return [...EVERYONE, "TeamMember"].filter((id) =>
      isAllowed(statementsOf(template, "ManagedPolicy", id), { action: "execute-api:Invoke", resource }),
    );
  };

  // Names that are also the words of other routes must open none of them.
  it.each(["staging", "resources", "previews", "team", "admin"])(
    "let exactly the right people use each route, for a name of %s",
    (name) => {
      const actual = ROUTE_LIST.map(({ method, path }) => [
        `${method.toLowerCase()} ${path}`,
        allowedOn(method, path, name),
      ]);
      expect(Object.fromEntries(actual)).toEqual(EXPECTED);
    },
  );

  it.each([
    ["team", "TeamMember"],
    ["admin", "Administrator"],
  ] as const)("open the routes below /v1/%s to the %s alone", (mount, policy) => {
    const routes = ROUTE_LIST.filter((route) => mountsOf(route).includes(mount));
    const allowed = routes.map(({ method, path }) => allowedOn(method, mountedAt(mount, path), "staging").join());
    expect([...new Set(allowed)]).toEqual([policy]);
  });

  it("fit IAM's 6,144 characters, with the longest names of a partition and a region", () => {
    for (const id of [...EVERYONE, "TeamMember"]) {
      const text = JSON.stringify(statementsOf(template, "ManagedPolicy", id))
        .replaceAll("<Partition>", "aws-us-gov")
        .replaceAll("<Region>", "ap-southeast-1")
        .replaceAll("<AccountId>", "111122223333")
        .replaceAll("<HttpApi>", "a1b2c3d4e5");
      // The rest is the stack's ARN, and the document around the statements.
      expect(text.length + 300, id).toBeLessThan(6144);
    }
  });
});

it("can tell roles, clusters and namespaces apart, with the patterns in the docs", () => {
  const staging = "DigitalOceanCluster/staging";
  const paths = [
    `view/${staging}`,
    `view/${staging}/web`,
    `edit/${staging}`,
    `edit/${staging}/web`,
    `admin/${staging}/view`,
    staging,
    "DigitalOceanCluster/view",
  ];
  const patterns = readFileSync("docs/operations/security.md", "utf8").match(/GET\/v1\/kubeconfigs\/[^`]+/g)!;
  const allowedBy = (Resource: string) =>
    paths.filter((path) =>
      isAllowed([{ Effect: "Allow", Action: "execute-api:Invoke", Resource }], {
        action: "execute-api:Invoke",
        resource: `GET/v1/kubeconfigs/${path}`,
      }),
    );
  expect(patterns.map(allowedBy)).toEqual([paths.slice(0, 2), [`edit/${staging}/web`], [staging]]);
});

it("tells the topic when someone breaks the glass", () => {
  const patterns = Object.values(synth(EVERY_OPTION).findResources("AWS::Events::Rule")).map(
    ({ Properties }) => Properties.EventPattern,
  );
  expect(patterns.flatMap((pattern) => pattern?.["detail-type"] ?? [])).toContain("Access BreakGlass");
});

describe("the functions", () => {
  const allowedTo = (action: string, resource: string, context = {}) =>
    ["Api", "Cloud", "Ssh", "Machines"].filter((id) =>
      isAllowed(statementsOf(template, "Policy", id), { action, resource, context }),
    );
  const secret = (name: string) => arn("secretsmanager", `secret:slipway/<StorageBucket>/${name}/value-AbCdEf`);

  it.each([
    ["credentials/digitalocean/default", ["Api", "Cloud", "Machines"]],
    ["credentials/hetzner/default", ["Api", "Cloud", "Machines"]],
    ["credentials/controlplane/default", ["Api", "Cloud"]],
    ["secrets/deploy-key", ["Cloud", "Ssh"]],
    ["kubeconfigs/0123", ["Cloud"]],
    ["ssh-keys/0123", ["Ssh"]],
    ["service/naming-key", ["Api"]],
  ])("that can read %s are %s", (name, readers) => {
    expect(allowedTo("secretsmanager:GetSecretValue", secret(name))).toEqual(readers);
  });

  it.each(["CreateSecret", "PutSecretValue", "DeleteSecret"])(
    "let the SSH worker %s for a cluster's key, and no other key",
    (action) => {
      const mayChange = (name: string) => allowedTo(`secretsmanager:${action}`, secret(name)).includes("Ssh");
      expect(["ssh-keys/cluster-0123", "ssh-keys/0123", "credentials/hetzner/default"].map(mayChange)).toEqual([
        true,
        false,
        false,
      ]);
    },
  );

  it("let only the SSH worker call the vendors of machines, through a function that can read no resource", () => {
    expect(allowedTo("lambda:InvokeFunction", "<Machines>")).toEqual(["Ssh"]);
    const others = ["AWS::Lambda::Permission", "AWS::StepFunctions::StateMachine"].map((type) =>
      template.findResources(type),
    );
    expect(JSON.stringify(resolved(others))).not.toContain("<Machines>");
    const mayUse = ([action, partition]: string[]) =>
      allowedTo(`dynamodb:${action}`, "<StorageTable>", { "dynamodb:LeadingKeys": partition }).includes("Machines");
    expect(
      [
        ["GetItem", "service"],
        ["GetItem", "resources"],
        ["PutItem", "service"],
      ].map(mayUse),
    ).toEqual([true, false, false]);
  });

  it("have no policy of AWS's, and no wildcard for an action", () => {
    const policies = Object.values(template.findResources("AWS::IAM::Policy"));
    const actions = policies.flatMap(({ Properties }) =>
      Properties.PolicyDocument.Statement.flatMap(({ Action }) => Action),
    );
    expect(actions.filter((action) => action.includes("*"))).toEqual([]);
    expect(JSON.stringify(template.findResources("AWS::IAM::Role"))).not.toContain("ManagedPolicyArns");
  });
});

describe("the bucket", () => {
  const RESCUER = "arn:aws:iam::123456789012:role/Rescuer";
  const CALLERS = ["<ApiRole>", "<CloudRole>", "<SshRole>", "arn:aws:iam::123456789012:role/Auditor", RESCUER];
  /** As in AWS's ReadOnlyAccess. */
  const READ_ALL = { Effect: "Allow", Action: "s3:Get*", Resource: "*" };

  it.each([
    ["backups/K0sCluster/edge/1.tar.gz", {}, ["<SshRole>"]],
    ["backups/K0sCluster/edge/1.tar.gz", { backupReaders: RESCUER }, ["<SshRole>", RESCUER]],
    ["uploads/0123", { backupReaders: RESCUER }, ["<ApiRole>", "<CloudRole>", "<SshRole>"]],
    ["documents/0123", {}, CALLERS],
  ])("with %s and the options %o, lets only %o read it, whatever IAM grants", (key, options, readers) => {
    const [policy] = Object.values(synth(options).findResources("AWS::S3::BucketPolicy"));
    const statements = [READ_ALL, ...resolved<Statement[]>(policy!.Properties.PolicyDocument.Statement)];
    for (const action of ["s3:GetObject", "s3:GetObjectVersion"]) {
      const canRead = (caller: string) =>
        isAllowed(statements, { action, resource: `<StorageBucket>/${key}`, context: { "aws:PrincipalArn": caller } });
      expect(CALLERS.filter(canRead)).toEqual(readers);
    }
  });
});

it("lets notifications through the key of an encrypted topic, and uses it for nothing else", () => {
  const statements = statementsOf(synth(EVERY_OPTION), "Policy", "MonitoringNotifications");
  const mayUse = (topic?: string) =>
    ["kms:GenerateDataKey", "kms:Decrypt"].map((action) =>
      isAllowed(statements, { action, resource: "any", context: { "kms:EncryptionContext:aws:sns:topicArn": topic } }),
    );
  expect([mayUse(EVERY_OPTION.topic), mayUse()]).toEqual([
    [true, true],
    [false, false],
  ]);
});
