import { type App, CfnOutput, Duration, Fn, RemovalPolicy, Stack } from "aws-cdk-lib";
import { CfnEIP, GatewayVpcEndpointAwsService, NatProvider, Subnet, Vpc } from "aws-cdk-lib/aws-ec2";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Key } from "aws-cdk-lib/aws-kms";
import { Topic } from "aws-cdk-lib/aws-sns";
import { AwsCustomResource, PhysicalResourceId } from "aws-cdk-lib/custom-resources";
import { VENDORS } from "../schemas/kinds/vendors.ts";
import { secondsIn } from "../schemas/values/duration.ts";
import { WORKERS } from "../schemas/workers.ts";
import { acknowledge } from "./nag.ts";
import { allow } from "./permissions.ts";
import type { SlipwayProps } from "./props.ts";
import { Slipway } from "./slipway.ts";

/** The stack of `cdk deploy`. It names no account or region, so it goes wherever the credentials point. */
export function addStack(app: App): Stack {
  const name = String(app.node.tryGetContext("name") ?? "Slipway");
  const stack = new Stack(app, name, { description: "Slipway: a serverless control plane for Kubernetes clusters" });
  const slipway = new Slipway(stack, "Slipway", propsFromContext(stack));
  (slipway.node.findChild("Endpoint") as CfnOutput).overrideLogicalId("Endpoint");

  new CfnOutput(stack, "NextSteps", {
    description: "What to run next",
    value: `slipway context add ${name.toLowerCase()} --stack ${name} --region ${stack.region} && slipway doctor`,
  });
  for (const [role, policy] of Object.entries(slipway.policies)) {
    const id = `${role.charAt(0).toUpperCase()}${role.slice(1)}Policy`;
    new CfnOutput(stack, id, { description: "Attach it to a role or a user", value: policy.managedPolicyArn });
  }
  return stack;
}

const URL_SETTINGS = [...VENDORS.map(({ api }) => api), ...Object.values(WORKERS).flatMap(({ urls }) => urls)];

/** Turns `cdk deploy -c NAME=VALUE` into props. Nothing is looked up, so it synthesizes without an account. */
function propsFromContext(stack: Stack): SlipwayProps {
  const option = (name: string, pattern: RegExp, expected: string): string | undefined => {
    const value: unknown = stack.node.tryGetContext(name);
    if (value === undefined || pattern.test(String(value))) return value?.toString();
    throw new Error(`-c ${name} must be ${expected}.`);
  };
  const isOn = (name: string): boolean => option(name, /^(true|false)$/, "true or false") === "true";
  const schedule = option("schedule", /^\d+[mh]$/, "minutes or hours, such as 15m or 1h");
  const kmsKey = option("kmsKey", /^arn:[\w-]+:kms:.+:key\/.+$/, "the ARN of a key, not of an alias");
  const topic = option("topic", /^arn:[\w-]+:sns:/, "the ARN of an SNS topic");
  const vpc = option("vpc", /^(new|vpc-\w+)$/, "new, or the ID of a VPC");
  const subnets = option("subnets", /^subnet-\w+(,subnet-\w+)*$/, "subnet IDs, separated by commas");
  if (vpc?.startsWith("vpc-") ? !subnets : subnets) throw new Error("-c vpc=ID and -c subnets=ID,ID go together.");
  const sshAddress = option("sshAddress", /^eipalloc-\w+$/, "the allocation ID of an Elastic IP");
  if (sshAddress && vpc !== "new") throw new Error("-c sshAddress=ID and -c vpc=new go together.");
  const sources = option("sshSources", /^[^,]+(,[^,]+)*$/, "addresses or ranges, separated by commas");
  if (sources && !subnets) throw new Error("-c sshSources=ADDRESS and -c subnets=ID,ID go together.");
  const ipv6 = isOn("ipv6");
  if (ipv6 && !subnets) throw new Error("-c ipv6=true and -c subnets=ID,ID go together.");
  const readers = option("backupReaders", /^arn:[^,]+(,arn:[^,]+)*$/, "ARNs of roles or users, separated by commas");

  return {
    schedule: schedule ? Duration.minutes(secondsIn(schedule) / 60) : undefined,
    kmsKey: kmsKey ? Key.fromKeyArn(stack, "Key", kmsKey) : undefined,
    topic: topic ? Topic.fromTopicArn(stack, "Topic", topic) : undefined,
    sshSources: sources?.split(",").map((source) => source.trim()),
    ...(vpc === "new" && vpcWithFixedAddress(stack, sshAddress)),
    ...(vpc && subnets && existingVpc(stack, vpc, subnets.split(","))),
    ipv6,
    table: option("table", /^[\w.-]{3,255}$/, "the name of a DynamoDB table, not its ARN"),
    bucket: option("bucket", /^[a-z0-9][a-z0-9.-]{2,62}$/, "the name of an S3 bucket, not its ARN or URL"),
    giveUp: option("giveUp", /^(vpc-|arn:)[^,]+(,(vpc-|arn:)[^,]+)*$/, "a VPC's ID or an ARN")?.split(","),
    backupReaders: readers?.split(","),
    dashboard: isOn("dashboard"),
    ...Object.fromEntries(URL_SETTINGS.map(({ prop }) => [prop, option(prop, /^https?:\/\/\S+$/, "a URL")])),
  };
}

function existingVpc(stack: Stack, vpcId: string, subnetIds: string[]): Pick<SlipwayProps, "vpc" | "vpcSubnets"> {
  return {
    vpc: Vpc.fromVpcAttributes(stack, "Vpc", { vpcId, availabilityZones: Fn.getAzs() }),
    vpcSubnets: { subnets: subnetIds.map((id) => Subnet.fromSubnetId(stack, id, id)) },
  };
}

interface FixedAddress {
  allocationId: string;
  publicIp: string;
}

/** No resource of CloudFormation's tells an allocation's address, so it is asked for during the deploy. */
function existingAddress(stack: Stack, allocationId: string): FixedAddress {
  const path = "Addresses.0.PublicIp";
  const role = new Role(stack, "SshAddressRole", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
  role.addToPolicy(allow("ec2", ["DescribeAddresses"], ["*"]));
  acknowledge(role, "IAM5", "EC2's descriptions take no resource.");
  const lookup = new AwsCustomResource(stack, "SshAddressLookup", {
    onUpdate: {
      service: "ec2",
      action: "DescribeAddresses",
      parameters: { AllocationIds: [allocationId] },
      outputPaths: [path],
      physicalResourceId: PhysicalResourceId.of(allocationId),
    },
    installLatestAwsSdk: false,
    role,
  });
  const handler = stack.node.findChild(`AWS${AwsCustomResource.PROVIDER_FUNCTION_UUID.replaceAll("-", "")}`);
  acknowledge(handler, "L1", "The CDK chooses the runtime of its own function.");
  return { allocationId, publicIp: lookup.getResponseField(path) };
}

function newAddress(stack: Stack): FixedAddress {
  const address = new CfnEIP(stack, "SshAddressAllocation", { domain: "vpc" });
  // Firewalls trust it, and a released address goes to another of AWS's customers.
  address.applyRemovalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);
  new CfnOutput(stack, "SshAddress", {
    value: address.attrPublicIp,
    description: "Let this address reach your hosts' SSH ports. It and its NAT gateway cost about $36.50 a month.",
  });
  return { allocationId: address.attrAllocationId, publicIp: address.attrPublicIp };
}

/** One zone and one NAT gateway, so that there is one address to allow and one gateway to pay for. */
function vpcWithFixedAddress(stack: Stack, allocationId: string | undefined): Pick<SlipwayProps, "vpc" | "sshSources"> {
  const address = allocationId ? existingAddress(stack, allocationId) : newAddress(stack);
  // A VPC for each address, so that the guard sees a change of address as a change of VPC.
  const vpc = new Vpc(stack, `Vpc${allocationId ?? ""}`, {
    maxAzs: 1,
    natGatewayProvider: NatProvider.gateway({ eipAllocationIds: [address.allocationId] }),
    // Free, and they keep uploads off the gateway's meter.
    gatewayEndpoints: {
      S3: { service: GatewayVpcEndpointAwsService.S3 },
      DynamoDb: { service: GatewayVpcEndpointAwsService.DYNAMODB },
    },
  });
  acknowledge(vpc, "VPC7", "It holds only the SSH worker, which takes no connections and logs its own actions.");
  return { vpc, sshSources: [address.publicIp] };
}
