import { RemovalPolicy, Stack } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import { type IManagedPolicy, ManagedPolicy } from "aws-cdk-lib/aws-iam";
import type { Construct } from "constructs";
import { mountedAt, type Permission, PREFIXES } from "../schemas/api/route.ts";
import { ROUTE_LIST } from "../schemas/api/routes.ts";
import { STAGE } from "./gateway.ts";
import { acknowledge } from "./nag.ts";
import { allow } from "./permissions.ts";

/** What people and pipelines may be given. They add up, and each but `teamMember` includes the viewer's rights. */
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
  /** Previews, and submits, approves and deletes the Settings. */
  readonly administrator: IManagedPolicy;
  /** Calls the API, and may do only what the Settings grant to the role's teams. */
  readonly teamMember: IManagedPolicy;
}

/** The resources in an IAM policy, such as `GET/v1/resources/*`, that allow the routes with these permissions. */
function routePatterns(...permissions: Permission[]): string[] {
  const routes = ROUTE_LIST.filter(({ permission }) => permission === "viewer" || permissions.includes(permission));
  return routes.map(({ method, path }) => method + path.replace(/\{.*/, "*"));
}

const ADMIN_PATTERNS = ROUTE_LIST.filter(({ guardsSettings }) => guardsSettings).map(
  ({ method, path }) => method + mountedAt("admin", path).replace(/\{.*/, "*"),
);
const TEAM_PATTERNS = ROUTE_LIST.filter(({ teams }) => teams).map(({ method }) => `${method}${PREFIXES.team}/*`);

export function addPolicies(scope: Construct, api: HttpApi): SlipwayPolicies {
  const stack = Stack.of(scope);
  const policy = (id: string, patterns: string[]): IManagedPolicy => {
    // The stage is named: a wildcard there would also match a method and a path.
    const resources = [...new Set(patterns)].map((route) =>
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
    viewer: policy("Viewer", routePatterns()),
    planner: policy("Planner", routePatterns("planner")),
    operator: policy("Operator", routePatterns("planner", "operator")),
    approver: policy("Approver", routePatterns("approver")),
    kubeconfigReader: policy("KubeconfigReader", routePatterns("kubeconfig reader")),
    breakGlass: policy("BreakGlass", routePatterns("break-glass")),
    administrator: policy("Administrator", [...routePatterns("planner", "administrator"), ...ADMIN_PATTERNS]),
    teamMember: policy("TeamMember", TEAM_PATTERNS),
  };
}
