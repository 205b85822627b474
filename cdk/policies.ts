import { RemovalPolicy, Stack } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import { type IManagedPolicy, ManagedPolicy, PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { Construct } from "constructs";
import { STAGE } from "./gateway.ts";
import { acknowledge } from "./nag.ts";

/** What people and pipelines may be given. Each includes the viewer's rights, and they add up. */
export interface SlipwayPolicies {
  /** Reads resources, operations and the names of secrets. */
  readonly viewer: IManagedPolicy;
  /** Previews, as a pull request does, and looks up versions and existing clusters. */
  readonly planner: IManagedPolicy;
  /** Previews, submits, pauses, cancels, asks for deletions, backups and restores, stores secrets and credentials, and manages SSH keys. */
  readonly operator: IManagedPolicy;
  /** Approves destructive actions that someone has submitted, and deletes backups. */
  readonly approver: IManagedPolicy;
  readonly kubeconfigReader: IManagedPolicy;
}

const VIEW = [
  "service",
  "health",
  "openapi.json",
  "resources",
  "resources/*",
  "operations/*",
  "rollouts",
  "rollouts/*",
  "backups/*",
  "secrets",
  "credentials",
].map((path) => `GET/v1/${path}`);
const PLAN = ["POST/v1/previews/*", "POST/v1/probes/*", "POST/v1/queries/versions/*", "POST/v1/queries/import/*"];
const OPERATE = [
  ...["resources", "secrets", "credentials", "pauses"].flatMap((path) => [`PUT/v1/${path}/*`, `DELETE/v1/${path}/*`]),
  "POST/v1/checks/*",
  "POST/v1/sweeps",
  "POST/v1/cancellations/*",
  "POST/v1/rollouts",
  "POST/v1/rollouts/*",
  "POST/v1/tasks/*",
  "POST/v1/uploads",
  "POST/v1/ssh-key",
  "POST/v1/ssh-key/*",
  "POST/v1/host-keys",
  "POST/v1/queries/join/*",
];

export function addPolicies(scope: Construct, api: HttpApi): SlipwayPolicies {
  const stack = Stack.of(scope);
  const policy = (id: string, routes: string[]): IManagedPolicy => {
    // The stage is named: a wildcard there would also match a method and a path.
    const resources = [...VIEW, ...routes].map((route) =>
      stack.formatArn({ service: "execute-api", resource: api.apiId, resourceName: `${STAGE}/${route}` }),
    );
    const managed = new ManagedPolicy(scope, `${id}Policy`, {
      description: `Slipway: ${id}`,
      statements: [
        new PolicyStatement({ actions: ["execute-api:Invoke"], resources }),
        // The CLI finds the endpoint among the stack's outputs.
        new PolicyStatement({ actions: ["cloudformation:DescribeStacks"], resources: [stack.stackId] }),
      ],
    });
    // IAM refuses to delete a policy that is attached. Without its API, one that stays grants nothing.
    managed.applyRemovalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);
    acknowledge(managed, "IAM5", "A wildcard stands for the name of a resource, an operation or a secret.");
    return managed;
  };
  return {
    viewer: policy("Viewer", []),
    planner: policy("Planner", PLAN),
    operator: policy("Operator", [...PLAN, ...OPERATE]),
    approver: policy("Approver", ["POST/v1/approvals/*", "POST/v1/rollout-approvals/*", "DELETE/v1/backups/*"]),
    kubeconfigReader: policy("KubeconfigReader", ["GET/v1/kubeconfigs/*"]),
  };
}
