import { createHash } from "node:crypto";
import { Duration, Fn, RemovalPolicy, Stack, Token } from "aws-cdk-lib";
import { Policy, type PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import { DefinitionBody, StateMachine } from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import { type ApiRoute, mountedAt } from "../../schemas/api/route.ts";
import { ROUTES, type RouteId } from "../../schemas/api/routes.ts";
import type { Kind } from "../../schemas/kinds/registry.ts";
import { customResourceDefinition } from "../../state-machines/custom-resource.ts";
import { bundledFunction } from "../functions.ts";
import { STAGE } from "../gateway.ts";
import { acknowledge } from "../nag.ts";
import { allow } from "../permissions.ts";
import type { SlipwayService } from "./props.ts";

/** A custom resource's `ServiceToken` cannot change, so neither may this ID or the starter's. */
const ID = "SlipwayResources";

const ROUTES_TO = {
  Manage: ["getResource", "getOperation", "submitResource", "deleteResource"],
  Approve: ["approveChange"],
  Upload: ["requestManifestUpload"],
} satisfies Record<string, RouteId[]>;

/** Names a service in IDs. */
export function keyOf(service: SlipwayService, scope: Construct): string {
  if (Construct.isConstruct(service)) return service.node.addr.slice(-8);
  const endpoint = JSON.stringify(Stack.of(scope).resolve(service.endpoint));
  return createHash("sha256").update(endpoint).digest("hex").slice(0, 8);
}

export const rootOf = (stack: Stack): Stack => (stack.nestedStackParent ? rootOf(stack.nestedStackParent) : stack);

/**
 * What answers CloudFormation for all the resources of one stack. The CDK's own provider would hold a second function for
 * each poll, and fail the resource when that is throttled.
 */
export class ResourceProvider extends Construct {
  readonly serviceToken: string;
  readonly #role: Role;

  static of(scope: Construct): ResourceProvider {
    const stack = Stack.of(scope);
    return (stack.node.tryFindChild(ID) as ResourceProvider | undefined) ?? new ResourceProvider(stack);
  }

  private constructor(stack: Stack) {
    super(stack, ID);
    const logGroup = new LogGroup(this, "Logs", {
      retention: RetentionDays.THREE_MONTHS,
      // They tell why a first deploy has failed.
      removalPolicy: RemovalPolicy.RETAIN,
    });
    const addFunction = (id: string, description: string, environment?: Record<string, string>) => {
      const role = new Role(this, `${id}Role`, { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
      role.addToPolicy(allow("logs", ["CreateLogStream", "PutLogEvents"], [logGroup.logGroupArn]));
      const props = { description, timeout: Duration.minutes(5), role, logGroup, environment };
      return { role, arn: bundledFunction(this, id, "resources", props).functionArn };
    };

    const step = addFunction("Step", "Slipway's calls for a construct");
    const stacks = new Set([stack, rootOf(stack)].map(({ stackId }) => stackId));
    step.role.addToPolicy(allow("cloudformation", ["DescribeStacks"], [...stacks]));
    const machine = new StateMachine(this, "Machine", {
      definitionBody: DefinitionBody.fromString(stack.toJsonString(customResourceDefinition(step.arn))),
    });
    machine.addToRolePolicy(allow("lambda", ["InvokeFunction"], [step.arn]));
    acknowledge(machine, "SF1", "A Standard execution keeps its own history for 90 days, and the steps log.");
    acknowledge(machine, "SF2", "It calls one function, whose log names the resource.");

    const environment = { SLIPWAY_MACHINE_ARN: machine.stateMachineArn };
    const starter = addFunction("Starter", "Slipway's entry for CloudFormation", environment);
    starter.role.addToPolicy(allow("states", ["StartExecution"], [machine.stateMachineArn]));
    this.serviceToken = starter.arn;
    this.#role = step.role;
  }

  allowRoutes(service: SlipwayService, kind: Kind, purpose: keyof typeof ROUTES_TO): Policy {
    const [apiId, region] = apiAt(service.endpoint);
    const resources = ROUTES_TO[purpose].map((id) => {
      const { method, path, guardsSettings }: ApiRoute = ROUTES[id];
      const mounted = mountedAt(kind === "Settings" && guardsSettings ? "admin" : "plain", path);
      const route = method + mounted.replace("{kind}", kind).replace(/\{.*/, "*");
      const resourceName = `${STAGE}/${route}`;
      return Stack.of(this).formatArn({ service: "execute-api", region, resource: apiId, resourceName });
    });
    return this.#policy(purpose + kind + keyOf(service, this), allow("execute-api", ["Invoke"], resources));
  }

  allowAssets(objectsArn: string): Policy {
    return this.#policy("ReadBundles", allow("s3", ["GetObject"], [objectsArn]));
  }

  /** Apart from the role's own, which an update would narrow before it removes the resources that need it. */
  #policy(id: string, statement: PolicyStatement): Policy {
    const existing = this.node.tryFindChild(id) as Policy | undefined;
    if (existing) return existing;
    const policy = new Policy(this, id, { roles: [this.#role], statements: [statement] });
    acknowledge(policy, "IAM5", "A wildcard stands for the name of a resource, an operation or an asset.");
    return policy;
  }
}

function apiAt(endpoint: string): [id: string, region: string] {
  if (!Token.isUnresolved(endpoint) && !/^https:\/\/\w+\.execute-api\.[\w-]+\.amazonaws\.[a-z.]+\/?$/.test(endpoint)) {
    throw new Error(`service.endpoint must be the Endpoint output of Slipway's stack, and "${endpoint}" is not one.`);
  }
  const labels = Fn.split(".", Fn.select(2, Fn.split("/", endpoint)));
  return [Fn.select(0, labels), Fn.select(2, labels)];
}
