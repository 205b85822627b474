import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, duplicatesIn, problemAt, rule } from "../../values/check.ts";
import { listAt, valueAt } from "../../values/path.ts";
import { flag, matching, taintEffectSchema } from "../fields.ts";
import { defaultsTo, fixedText, group, keyedBy, link, memory, oneOf, text, textMap, textSet, texts } from "./fields.ts";
import { withTraits } from "./traits.ts";

// Regions, sizes and images are plain text: Control Plane extends those lists, so a plan asks it.

export const POOL_LISTS = ["nodePools", "unmanagedNodePools", "dedicatedServerNodePools"];

const count = z.int().min(0);
const distinctTexts = withTraits({ list: "distinct" }, texts);

const taint = closed({ key: text.optional(), value: z.string().optional(), effect: taintEffectSchema.optional() });

const poolShape = {
  name: matching(
    /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/,
    "is not a valid pool name",
    "Use up to 63 letters, digits, dots, hyphens and underscores, with a letter or digit at each end.",
  ).describe("The pool's name."),
  labels: textMap.optional().describe("Kubernetes labels for its nodes."),
  taints: withTraits({ list: "distinct" }, z.array(taint)).optional().describe("Kubernetes taints for its nodes."),
};
const maxPods = z.int().min(16).max(250).optional().describe("The most pods on one node.");

// Fields that several providers have.
const fixed = (description: string) => fixedText.describe(`${description} Changing it replaces the cluster.`);
const region = fixed("The cloud's region.");
const location = fixed("The Control Plane location that runs the control plane, such as aws-eu-central-1.");
const vpcId = fixed("The ID of the nodes' VPC.");
const machineType = text.describe("The type of machine, as the cloud names it.");
const diskSize = count.describe("The size of each node's disk, in GB.");
const subnetId = text.describe("The ID of the nodes' subnet.");
const secretWith = (what: string) =>
  link("secret").describe(`The Control Plane secret that holds ${what}: a name or a link.`);
const IMAGE = "The nodes' operating system image.";
const POOL_IMAGE = "An image for this pool, in place of the cluster's.";
const NETWORK_ID = "The ID of the nodes' network.";
const SSH_KEY = "An SSH key that may log in to the nodes.";
const SSH_KEYS = "The SSH keys that may log in to the nodes.";
const POOLS = "The groups of nodes. Removing one needs approval.";
const recommended = text.describe("One of the images that Control Plane recommends, by name.");
const overrideImage = text.optional().describe(POOL_IMAGE);
const exact = text.describe("An image of your choice, by its ID.");

function pools<Shape extends z.ZodRawShape>(shape: Shape) {
  return keyedBy("name", closed({ ...poolShape, ...shape }))
    .optional()
    .describe(POOLS);
}

/** The pools that Control Plane's autoscaler sizes. */
function sizedPools<Shape extends z.ZodRawShape>(shape: Shape) {
  const pool = closed({
    ...poolShape,
    maxPods,
    minSize: count.default(0).describe("The fewest nodes that the autoscaler leaves."),
    maxSize: count.default(0).describe("The most nodes that the autoscaler makes."),
    ...shape,
  });
  return keyedBy("name", pool.check(rule(checkSizes)))
    .optional()
    .describe(POOLS);
}

function checkSizes(pool: unknown): FieldProblem[] {
  const numberAt = (field: string): number => Number(valueAt(pool, [field]));
  return ["minSize", "onDemandBaseCapacity"]
    .filter((field) => numberAt(field) > numberAt("maxSize"))
    .map((field) => problemAt([field], "is above maxSize", `Set maxSize to ${numberAt(field)} or more.`));
}

/** Finds a name that two lists share. `keyedBy` reports repeats within one list. */
function checkPoolNames(provider: unknown): FieldProblem[] {
  const named = POOL_LISTS.flatMap((list) => {
    const pools = listAt(provider, [list]).map((pool, index) => ({ list, index, name: valueAt(pool, ["name"]) }));
    return [...new Map(pools.map((pool) => [pool.name, pool])).values()];
  });
  return duplicatesIn(
    named,
    ({ name }) => name?.toString(),
    (_name, at, first) => ({
      path: [named[at]?.list ?? "", named[at]?.index ?? 0, "name"],
      message: `is also the name of one of the ${named[first]?.list}`,
      remedy: "Give each pool a name of its own.",
    }),
  );
}

function provider<Shape extends z.ZodRawShape>(description: string, shape: Shape) {
  return closed(shape).check(rule(checkPoolNames)).describe(description);
}

export function providerSchema() {
  const networking = group({
    serviceNetwork: defaultsTo("10.43.0.0/16", fixed("The services' address range.")),
    podNetwork: defaultsTo("10.42.0.0/16", fixed("The pods' address range.")),
    dnsForwarder: text.optional(),
  }).describe("The cluster's own address ranges and DNS.");
  const autoscaler = group({
    expander: defaultsTo(["most-pods"], texts.min(1).max(3)),
    unneededTime: defaultsTo("10m", text),
    unreadyTime: defaultsTo("20m", text),
    utilizationThreshold: defaultsTo(0.7, z.number().min(0.1).max(1)),
  });
  const script = matching(/^\s*(#!|resolve:ssm:)/, "is not a script", "Start it with a line such as #!/bin/bash.");
  const preInstallScript = withTraits({ stored: (value) => String(value).trim() }, script).optional();
  const managed = {
    autoscaler: autoscaler.describe("How pools grow and shrink between minSize and maxSize."),
    preInstallScript: preInstallScript.describe("A script that each new node runs before it joins. It starts with #!."),
  };
  const networked = { ...managed, networking };
  const tokenSecretLink = secretWith("the cloud's API token");
  const unmanagedNodePools = pools({}).describe("Pools of machines that you add yourself, with: slipway join");

  const choice = oneOf({
    aws: provider("EC2 instances in your AWS account.", { ...networked, ...awsShape() }),
    azure: provider("Virtual machines in your Azure subscription.", { ...networked, ...azureShape() }),
    gcp: provider("Virtual machines in your Google Cloud project.", { ...networked, ...gcpShape() }),
    triton: provider("Instances in a Triton data center.", { ...networked, ...tritonShape() }),
    digitalocean: provider("Droplets in your DigitalOcean account.", {
      ...networked,
      region,
      vpcId,
      tokenSecretLink,
      image: text.describe(IMAGE),
      sshKeys: texts.min(1).describe(SSH_KEYS),
      extraSshKeys: texts.optional(),
      digitalOceanTags: textSet.optional(),
      reservedIPs: textSet.optional().describe("Reserved addresses to give to the nodes."),
      nodePools: sizedPools({ dropletSize: machineType, overrideImage }),
    }),
    ephemeral: provider("Short-lived nodes of Control Plane's own, for tests.", {
      location,
      nodePools: pools({
        maxPods,
        count: count.max(4).describe("How many nodes it has."),
        arch: text.describe("The nodes' architecture: amd64 or arm64."),
        flavor: text.default("debian").describe("The nodes' Linux distribution."),
        cpu: text.describe('Each node\'s CPUs, like "2".'),
        memory: memory.describe("Each node's memory, like 4Gi."),
      }),
    }),
    generic: provider("Machines of your own. Add each with: slipway join", {
      location,
      networking,
      nodePools: pools({ maxPods }),
    }),
    hetzner: provider("Servers in your Hetzner project.", {
      ...networked,
      region,
      networkId: fixedText.describe(NETWORK_ID),
      tokenSecretLink,
      image: text.default("ubuntu-20.04").describe(IMAGE),
      firewallId: text.optional(),
      sshKey: text.optional().describe(SSH_KEY),
      hetznerLabels: textMap.optional(),
      floatingIPSelector: textMap.optional(),
      nodePools: sizedPools({ serverType: machineType, overrideImage }),
      dedicatedServerNodePools: pools({ maxPods }).describe(
        "Pools of dedicated servers that you add yourself, with: slipway join",
      ),
    }),
    lambdalabs: provider("GPU instances in your Lambda account.", {
      ...managed,
      region,
      tokenSecretLink,
      sshKey: text.describe(SSH_KEY),
      fileSystems: texts.optional(),
      nodePools: sizedPools({ instanceType: machineType }),
      unmanagedNodePools,
    }),
    linode: provider("Linodes in your account.", {
      ...networked,
      region,
      vpcId,
      tokenSecretLink,
      image: text.describe(IMAGE),
      firewallId: text.optional(),
      authorizedUsers: textSet.optional(),
      authorizedKeys: textSet.optional(),
      nodePools: sizedPools({ serverType: machineType, subnetId, overrideImage }),
    }),
    oblivus: provider("GPU machines in your Oblivus account.", {
      ...managed,
      datacenter: fixed("The cloud's data center."),
      tokenSecretLink,
      sshKeys: textSet.optional().describe(SSH_KEYS),
      nodePools: sizedPools({ flavor: machineType }),
      unmanagedNodePools,
    }),
    paperspace: provider("Machines in your Paperspace account.", {
      ...managed,
      region,
      networkId: text.describe(NETWORK_ID),
      tokenSecretLink,
      sharedDrives: texts.optional(),
      userIds: textSet.optional(),
      nodePools: sizedPools({
        machineType,
        publicIpType: z
          .enum(["none", "dynamic", "static"])
          .describe("Whether each node has a public address, and whether it keeps it."),
        bootDiskSize: diskSize.optional(),
      }),
      unmanagedNodePools,
    }),
  });
  return withTraits({ fixed: true }, choice);
}

function awsShape() {
  const image = oneOf({ recommended, exact });
  return {
    region,
    vpcId,
    deployRoleArn: text.describe("The role that Control Plane assumes to make the nodes."),
    deployRoleChain: z
      .array(closed({ roleArn: text, externalId: text.optional(), sessionNamePrefix: text.optional() }))
      .optional(),
    image: image.describe(IMAGE),
    skipCreateRoles: defaultsTo(false, z.boolean()),
    awsTags: textMap.optional(),
    keyPair: text.optional(),
    diskEncryptionKeyArn: text.optional(),
    securityGroupIds: distinctTexts.optional(),
    extraNodePolicies: texts.optional(),
    nodePools: sizedPools({
      instanceTypes: distinctTexts.min(1).describe("The EC2 instance types to choose from."),
      subnetIds: distinctTexts.min(1).describe("The IDs of the subnets to spread the nodes over."),
      bootDiskSize: diskSize.min(20).default(20),
      onDemandBaseCapacity: count.default(0).describe("How many nodes are always on demand, not spot."),
      onDemandPercentageAboveBaseCapacity: count
        .max(100)
        .default(0)
        .describe("The share of further nodes that are on demand. The rest are spot."),
      spotAllocationStrategy: defaultsTo("lowest-price", text),
      overrideImage: image.optional().describe(POOL_IMAGE),
      extraSecurityGroupIds: distinctTexts.optional(),
      cpuOptions: closed({ nestedVirtualization: flag }).optional(),
    }),
  };
}

function azureShape() {
  const image = oneOf({
    recommended,
    reference: closed({ publisher: text, offer: text, sku: text, version: text }),
  });
  return {
    location: fixed("The Azure region."),
    subscriptionId: fixed("The Azure subscription."),
    resourceGroup: fixed("The Azure resource group."),
    networkId: fixedText.describe(NETWORK_ID),
    sdkSecretLink: secretWith("the Azure login"),
    sshKeys: texts.min(1).describe(SSH_KEYS),
    image: image.describe(IMAGE),
    tags: textMap.optional(),
    nodePools: sizedPools({
      size: machineType,
      subnetId,
      zones: withTraits({ list: "set" }, z.array(z.int().min(1).max(3))).describe(
        "The availability zones to spread the nodes over.",
      ),
      bootDiskSize: diskSize.min(30),
      overrideImage: image.optional().describe(POOL_IMAGE),
    }),
  };
}

function gcpShape() {
  const image = oneOf({ recommended, exact, family: closed({ project: text, family: text }) });
  return {
    projectId: text.describe("The Google Cloud project."),
    region,
    network: fixed("The name of the nodes' VPC network."),
    saKeyLink: secretWith("the service account's key"),
    image: image.describe(IMAGE),
    labels: textMap.optional(),
    tags: textSet.optional(),
    metadata: textMap.optional(),
    nodePools: sizedPools({
      machineType,
      zone: text.describe("The nodes' zone."),
      subnet: text.describe("The nodes' subnet."),
      bootDiskSize: diskSize.min(20),
      assignPublicIP: flag,
      preemptible: flag,
      localPersistentDisks: count.optional(),
      overrideImage: image.optional().describe(POOL_IMAGE),
    }),
  };
}

function tritonShape() {
  const manual = closed({
    packageId: text,
    imageId: text.describe("The ID of the nodes' operating system image."),
    publicNetworkId: text,
    count: count.min(1).max(3).default(1),
    cnsInternalDomain: text,
    cnsPublicDomain: text,
    privateNetworkIds: textSet.optional(),
    metadata: textMap.optional(),
    tags: textMap.optional(),
    logging: closed({ nodePort: count.max(65_535).optional(), externalSyslog: text.optional() }).optional(),
  });
  return {
    location,
    privateNetworkId: fixed("The ID of the nodes' private network."),
    imageId: text.describe("The ID of the nodes' operating system image."),
    connection: closed({
      url: text.describe("The API's URL."),
      account: text.describe("The Triton account."),
      user: text.optional(),
      privateKeySecretLink: secretWith("the account's key pair"),
    }).describe("How Control Plane reaches Triton's API."),
    loadBalancer: defaultsTo({ gateway: {} }, oneOf({ manual, gateway: closed({}), none: closed({}) })),
    firewallEnabled: flag,
    sshKeys: texts.optional().describe(SSH_KEYS),
    nodePools: sizedPools({
      packageId: machineType,
      overrideImageId: text.optional(),
      publicNetworkId: text.optional(),
      privateNetworkIds: textSet.optional(),
      tritonTags: textMap.optional(),
    }),
  };
}
