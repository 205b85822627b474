import { RemovalPolicy, Stack } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import { type IManagedPolicy, ManagedPolicy } from "aws-cdk-lib/aws-iam";
import type { Construct } from "constructs";
import type { Permission } from "../schemas/api/route.ts";
import { ROUTE_LIST } from "../schemas/api/routes.ts";
import { STAGE } from "./gateway.ts";
import { acknowledge } from "./nag.ts";
import { allow } from "./permissions.ts";

/** What people and pipelines may be given. Each includes the viewer's rights, and they add up. */
export interface SlipwayPolicies {
  /** Reads resources, operations and the names of secrets. */
  readonly viewer: IManagedPolicy;
  /** Previews, as a pull request does, and looks up versions and existing clusters. */
  readonly planner: IManagedPolicy;
  /** Previews, submits, pauses, cancels, asks for deletions, backups and restores, stores secrets and credentials, manages SSH keys, and revokes access. */
  readonly operator: IManagedPolicy;
  /** Approves destructive actions that someone has submitted, and deletes backups. */
  readonly approver: IManagedPolicy;
  /** Gets a personal kubeconfig for an hour, with any role in any cluster. */
  readonly kubeconfigReader: IManagedPolicy;
  /** Reads the stored admin credentials, which `slipway access revoke` does not end. */
  readonly breakGlass: IManagedPolicy;
}

/** The resources in an IAM policy, such as `GET/v1/resources/*`, that allow the routes with these permissions. */
function routePatterns(permissions: Permission[]): string[] {
  const routes = ROUTE_LIST.filter(({ permission }) => permissions.includes(permission));
  return [...new Set(routes.map(({ method, path }) => method + path.replace(/\{.*/, "*")))];
}

export function addPolicies(scope: Construct, api: HttpApi): SlipwayPolicies {
  const stack = Stack.of(scope);
  const policy = (id: string, ...permissions: Permission[]): IManagedPolicy => {
    // The stage is named: a wildcard there would also match a method and a path.
    const resources = routePatterns(["viewer", ...permissions]).map((route) =>
      stack.formatArn({ service: "execute-api", resource: api.apiId, resourceName: `${STAGE}/${route}` }),
    );
    const managed = new ManagedPolicy(scope, `${id}Policy`, {
      description: `Slipway: ${id}`,
      statements: [
        allow("execute-api", ["Invoke"], resources),
        // The CLI finds the endpoint among the stack's outputs.
        allow("cloudformation", ["DescribeStacks"], [stack.stackId]),
      ],
    });
    // IAM refuses to delete a policy that is attached. Without its API, one that stays grants nothing.
    managed.applyRemovalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);
    acknowledge(managed, "IAM5", "A wildcard stands for the name of a resource, an operation or a secret.");
    return managed;
  };
  return {
    viewer: policy("Viewer"),
    planner: policy("Planner", "planner"),
    operator: policy("Operator", "planner", "operator"),
    approver: policy("Approver", "approver"),
    kubeconfigReader: policy("KubeconfigReader", "kubeconfig reader"),
    breakGlass: policy("BreakGlass", "break-glass"),
  };
}
