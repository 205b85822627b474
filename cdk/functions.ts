import { fileURLToPath } from "node:url";
import { Duration, Stack } from "aws-cdk-lib";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Architecture, Code, type FunctionProps, Function as LambdaFunction, Runtime } from "aws-cdk-lib/aws-lambda";
import type { Construct } from "constructs";
import { MACHINE_VENDORS } from "../schemas/kinds/k0s/machine-vendors.ts";
import { VENDORS } from "../schemas/kinds/vendors.ts";
import {
  K0S_CHANNELS,
  MACHINES_FUNCTION,
  type UrlSetting,
  WORKERS,
  type WorkerDefinition,
} from "../schemas/workers.ts";
import { WORKER_TIMEOUT_SECONDS } from "../state-machines/asl.ts";
import { acknowledge } from "./nag.ts";
import {
  allow,
  type FunctionName,
  functionPermissions,
  type MachineArns,
  machinesPermissions,
  networkPermission,
} from "./permissions.ts";
import type { SlipwayProps, SlipwayUrls } from "./props.ts";
import type { Storage } from "./storage.ts";

/** Just inside API Gateway's own limit. */
const API_TIMEOUT_SECONDS = 29;

/** It calls vendors for queries, and to try a new credential. */
const API: Pick<WorkerDefinition, "id" | "joinsVpc" | "readsSecrets" | "urls"> = {
  id: "Api",
  joinsVpc: false,
  readsSecrets: ["credentials"],
  urls: [K0S_CHANNELS],
};

/** This code runs from dist/cdk, and from its source in tests. */
export const DIST = new URL(import.meta.url.endsWith(".ts") ? "../dist/" : "../", import.meta.url);

interface FunctionContext {
  deployment: string;
  storage: Storage;
  machines: MachineArns;
  props: SlipwayProps;
}

export function bundledFunction(
  scope: Construct,
  id: string,
  bundle: string,
  props: Omit<FunctionProps, "runtime" | "code" | "handler">,
): LambdaFunction {
  const lambda = new LambdaFunction(scope, id, {
    runtime: Runtime.NODEJS_24_X,
    architecture: Architecture.ARM_64,
    code: Code.fromAsset(fileURLToPath(new URL(`lambdas/${bundle}`, DIST))),
    handler: "index.handler",
    memorySize: 512,
    ...props,
  });
  acknowledge(lambda, "L1", "The runtime is the one that the bundles are built for, and changes with Slipway.");
  return lambda;
}

/** None reserves concurrency: that fails on a new account, whose limit is 10. */
export function addFunction(
  scope: Construct,
  name: FunctionName,
  { deployment, storage, machines, props }: FunctionContext,
): { lambda: LambdaFunction; role: Role } {
  const { id, joinsVpc, readsSecrets, urls } = name === "api" ? API : WORKERS[name];
  const { vpc, vpcSubnets, ipv6, giveUp }: SlipwayProps = joinsVpc ? props : {};
  const role = new Role(scope, `${id}Role`, { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
  for (const statement of functionPermissions(name, storage, machines)) role.addToPolicy(statement);
  // To tell a restored table from the one that it was restored from.
  role.addToPolicy(allow("dynamodb", ["DescribeTable"], [storage.table.tableArn]));
  // Lambda deletes its interfaces for up to 20 minutes after a function has left a VPC.
  if (vpc || giveUp?.some((id) => id.startsWith("vpc-"))) role.addToPolicy(networkPermission());
  acknowledge(
    role,
    "IAM5",
    "Wildcards end a prefix of this service's own, or stand where AWS has no narrower resource.",
  );

  const settings = [...urls, ...(readsSecrets.includes("credentials") ? VENDORS.map(({ api }) => api) : [])];
  const optional = [
    ["SLIPWAY_KMS_KEY", storage.key?.keyArn],
    ["SLIPWAY_GIVEN_TABLE", props.table],
    ["SLIPWAY_GIVEN_BUCKET", props.bucket],
  ];
  const lambda = bundledFunction(scope, id, name, {
    description: `Slipway's ${name === "api" ? "API" : `${name} worker`}`,
    timeout: Duration.seconds(name === "api" ? API_TIMEOUT_SECONDS : WORKER_TIMEOUT_SECONDS),
    role,
    logGroup: storage.logs,
    vpc,
    vpcSubnets,
    ...(ipv6 && { ipv6AllowedForDualStack: true, allowAllIpv6Outbound: true }),
    environment: {
      SLIPWAY_DEPLOYMENT: deployment,
      SLIPWAY_STACK: Stack.of(scope).stackId,
      SLIPWAY_TABLE: storage.table.tableName,
      SLIPWAY_BUCKET: storage.bucket.bucketName,
      SLIPWAY_LOG_GROUP: storage.logs.logGroupName,
      SLIPWAY_SECRET_PREFIX: storage.secretPrefix,
      SLIPWAY_RECONCILE_ARN: machines.reconcile,
      SLIPWAY_SWEEP_ARN: machines.sweep,
      SLIPWAY_ROLLOUT_ARN: machines.rollout,
      SLIPWAY_NOTIFY_ARN: machines.notify,
      ...Object.fromEntries(optional.filter(([, value]) => value)),
      ...urlVariables(settings, props),
    },
  });
  return { lambda, role };
}

function urlVariables(settings: UrlSetting[], props: SlipwayProps): Record<string, string> {
  const entries = settings.map(({ variable, prop }) => [variable, props[prop as keyof SlipwayUrls]]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** It holds the tokens of the machines' vendors, so that the worker which logs in to hosts need not. */
export function addMachinesFunction(
  scope: Construct,
  { storage, props }: FunctionContext,
): { lambda: LambdaFunction; role: Role } {
  const role = new Role(scope, "MachinesRole", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
  for (const statement of machinesPermissions(storage)) role.addToPolicy(statement);
  acknowledge(role, "IAM5", "Wildcards end a prefix of this service's own.");
  const lambda = bundledFunction(scope, "Machines", "machines", {
    description: "Slipway's calls to the vendors of machines",
    timeout: Duration.seconds(MACHINES_FUNCTION.timeoutSeconds),
    role,
    logGroup: storage.logs,
    environment: {
      SLIPWAY_TABLE: storage.table.tableName,
      SLIPWAY_SECRET_PREFIX: storage.secretPrefix,
      ...urlVariables(
        MACHINE_VENDORS.map(({ api }) => api),
        props,
      ),
    },
  });
  return { lambda, role };
}
