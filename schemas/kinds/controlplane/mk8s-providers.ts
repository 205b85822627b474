import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, duplicatesIn, rule } from "../../values/check.ts";
import { valueAt } from "../../values/path.ts";
import { matching } from "../fields.ts";
import { fixedText, flag, keyedBy, link, meaning, memory, oneOf, text, textMap, textSet, texts } from "./fields.ts";
import { having } from "./traits.ts";

// Regions, sizes and images are plain text: Control Plane extends those lists, so a plan asks it.

export const POOL_LISTS = ["nodePools", "unmanagedNodePools", "dedicatedServerNodePools"];

const count = z.int().min(0);
const distinctTexts = having({ list: "distinct" }, texts);

const poolShape = {
  name: matching(
    /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/,
    "is not a valid pool name",
    "Use up to 63 letters, digits, dots, hyphens and underscores, with a letter or digit at each end.",
  ),
  labels: textMap.optional(),
  taints: having(
    { list: "distinct" },
    z.array(
      closed({
        key: text.optional(),
        value: z.string().optional(),
        effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]).optional(),
      }),
    ),
  ).optional(),
};
const maxPods = z.int().min(16).max(250).optional();

function pools(shape: z.ZodRawShape = {}): z.ZodType {
  return keyedBy("name", closed({ ...poolShape, ...shape })).optional();
}

/** The pools that Control Plane's autoscaler sizes. */
function sizedPools(shape: z.ZodRawShape): z.ZodType {
  const pool = closed({ ...poolShape, maxPods, minSize: count.default(0), maxSize: count.default(0), ...shape });
  return keyedBy("name", pool.check(rule(checkSizes))).optional();
}

function checkSizes(pool: unknown): FieldProblem[] {
  const numberAt = (field: string): number => Number(valueAt(pool, [field]));
  return ["minSize", "onDemandBaseCapacity"]
    .filter((field) => numberAt(field) > numberAt("maxSize"))
    .map((field) => ({
      path: [field],
      message: "is above maxSize",
      remedy: `Set maxSize to ${numberAt(field)} or more.`,
    }));
}

/** Repeats within one list have an error already. */
function checkPoolNames(provider: unknown): FieldProblem[] {
  const named = POOL_LISTS.flatMap((list) => {
    const items = valueAt(provider, [list]);
    const pools = (Array.isArray(items) ? items : []).map((pool, index) => ({
      list,
      index,
      name: valueAt(pool, ["name"]),
    }));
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

function provider(shape: z.ZodRawShape): z.ZodType {
  return closed(shape).check(rule(checkPoolNames));
}

export function providerSchema(): z.ZodType {
  const networking = meaning(
    {},
    closed({
      serviceNetwork: meaning("10.43.0.0/16", fixedText),
      podNetwork: meaning("10.42.0.0/16", fixedText),
      dnsForwarder: text.optional(),
    }),
  );
  const autoscaler = meaning(
    {},
    closed({
      expander: meaning(["most-pods"], texts.min(1).max(3)),
      unneededTime: meaning("10m", text),
      unreadyTime: meaning("20m", text),
      utilizationThreshold: meaning(0.7, z.number().min(0.1).max(1)),
    }),
  );
  const script = matching(/^\s*(#!|resolve:ssm:)/, "is not a script", "Start it with a line such as #!/bin/bash.");
  const preInstallScript = having({ stored: (value) => String(value).trim() }, script).optional();
  const managed = { autoscaler, preInstallScript };
  const networked = { ...managed, networking };
  const tokenSecretLink = link("secret");
  const unmanagedNodePools = pools();

  return having(
    { fixed: true },
    oneOf({
      aws: provider({ ...networked, ...awsShape() }),
      azure: provider({ ...networked, ...azureShape() }),
      gcp: provider({ ...networked, ...gcpShape() }),
      triton: provider({ ...networked, ...tritonShape() }),
      digitalocean: provider({
        ...networked,
        region: fixedText,
        vpcId: fixedText,
        tokenSecretLink,
        image: text,
        sshKeys: texts.min(1),
        extraSshKeys: texts.optional(),
        digitalOceanTags: textSet.optional(),
        reservedIPs: textSet.optional(),
        nodePools: sizedPools({ dropletSize: text, overrideImage: text.optional() }),
      }),
      ephemeral: provider({
        location: fixedText,
        nodePools: pools({
          maxPods,
          count: count.max(4),
          arch: text,
          flavor: text.default("debian"),
          cpu: text,
          memory,
        }),
      }),
      generic: provider({ location: fixedText, networking, nodePools: pools({ maxPods }) }),
      hetzner: provider({
        ...networked,
        region: fixedText,
        networkId: fixedText,
        tokenSecretLink,
        image: text.default("ubuntu-20.04"),
        firewallId: text.optional(),
        sshKey: text.optional(),
        hetznerLabels: textMap.optional(),
        floatingIPSelector: textMap.optional(),
        nodePools: sizedPools({ serverType: text, overrideImage: text.optional() }),
        dedicatedServerNodePools: pools({ maxPods }),
      }),
      lambdalabs: provider({
        ...managed,
        region: fixedText,
        tokenSecretLink,
        sshKey: text,
        fileSystems: texts.optional(),
        nodePools: sizedPools({ instanceType: text }),
        unmanagedNodePools,
      }),
      linode: provider({
        ...networked,
        region: fixedText,
        vpcId: fixedText,
        tokenSecretLink,
        image: text,
        firewallId: text.optional(),
        authorizedUsers: textSet.optional(),
        authorizedKeys: textSet.optional(),
        nodePools: sizedPools({ serverType: text, subnetId: text, overrideImage: text.optional() }),
      }),
      oblivus: provider({
        ...managed,
        datacenter: fixedText,
        tokenSecretLink,
        sshKeys: textSet.optional(),
        nodePools: sizedPools({ flavor: text }),
        unmanagedNodePools,
      }),
      paperspace: provider({
        ...managed,
        region: fixedText,
        networkId: text,
        tokenSecretLink,
        sharedDrives: texts.optional(),
        userIds: textSet.optional(),
        nodePools: sizedPools({
          machineType: text,
          publicIpType: z.enum(["none", "dynamic", "static"]),
          bootDiskSize: count.optional(),
        }),
        unmanagedNodePools,
      }),
    }),
  );
}

function awsShape(): z.ZodRawShape {
  const image = oneOf({ recommended: text, exact: text });
  return {
    region: fixedText,
    vpcId: fixedText,
    deployRoleArn: text,
    deployRoleChain: z
      .array(closed({ roleArn: text, externalId: text.optional(), sessionNamePrefix: text.optional() }))
      .optional(),
    image,
    skipCreateRoles: meaning(false, z.boolean()),
    awsTags: textMap.optional(),
    keyPair: text.optional(),
    diskEncryptionKeyArn: text.optional(),
    securityGroupIds: distinctTexts.optional(),
    extraNodePolicies: texts.optional(),
    nodePools: sizedPools({
      instanceTypes: having({ list: "distinct" }, texts.min(1)),
      subnetIds: having({ list: "distinct" }, texts.min(1)),
      bootDiskSize: count.min(20).default(20),
      onDemandBaseCapacity: count.default(0),
      onDemandPercentageAboveBaseCapacity: count.max(100).default(0),
      spotAllocationStrategy: meaning("lowest-price", text),
      overrideImage: image.optional(),
      extraSecurityGroupIds: distinctTexts.optional(),
      cpuOptions: closed({ nestedVirtualization: flag }).optional(),
    }),
  };
}

function azureShape(): z.ZodRawShape {
  const image = oneOf({
    recommended: text,
    reference: closed({ publisher: text, offer: text, sku: text, version: text }),
  });
  return {
    location: fixedText,
    subscriptionId: fixedText,
    resourceGroup: fixedText,
    networkId: fixedText,
    sdkSecretLink: link("secret"),
    sshKeys: texts.min(1),
    image,
    tags: textMap.optional(),
    nodePools: sizedPools({
      size: text,
      subnetId: text,
      zones: having({ list: "set" }, z.array(z.int().min(1).max(3))),
      bootDiskSize: count.min(30),
      overrideImage: image.optional(),
    }),
  };
}

function gcpShape(): z.ZodRawShape {
  const image = oneOf({ recommended: text, exact: text, family: closed({ project: text, family: text }) });
  return {
    projectId: text,
    region: fixedText,
    network: fixedText,
    saKeyLink: link("secret"),
    image,
    labels: textMap.optional(),
    tags: textSet.optional(),
    metadata: textMap.optional(),
    nodePools: sizedPools({
      machineType: text,
      zone: text,
      subnet: text,
      bootDiskSize: count.min(20),
      assignPublicIP: flag,
      preemptible: flag,
      localPersistentDisks: count.optional(),
      overrideImage: image.optional(),
    }),
  };
}

function tritonShape(): z.ZodRawShape {
  const manual = closed({
    packageId: text,
    imageId: text,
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
    location: fixedText,
    privateNetworkId: fixedText,
    imageId: text,
    connection: closed({ url: text, account: text, user: text.optional(), privateKeySecretLink: link("secret") }),
    loadBalancer: meaning({ gateway: {} }, oneOf({ manual, gateway: closed({}), none: closed({}) })),
    firewallEnabled: flag,
    sshKeys: texts.optional(),
    nodePools: sizedPools({
      packageId: text,
      overrideImageId: text.optional(),
      publicNetworkId: text.optional(),
      privateNetworkIds: textSet.optional(),
      tritonTags: textMap.optional(),
    }),
  };
}
