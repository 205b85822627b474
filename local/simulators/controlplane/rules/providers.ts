import * as z from "zod";
import type { Fields } from "../wire.ts";
import {
  anyOf,
  arn,
  count,
  deduplicated,
  exactlyOneOf,
  fields,
  flag,
  isUnique,
  type LinkRule,
  mapOfAtMost,
  sortedSet,
  text,
  textMap,
  texts,
  toggle,
  uuid,
} from "./common.ts";
import { autoscaler, networking, pools, script, sizedPools, unmanagedPools } from "./provider-blocks.ts";

// The long lists of regions and machine types that the server also checks are left open here.

export const HOME_LOCATIONS = ["aws-eu-central-1", "aws-us-east-2", "aws-us-west-2", "gcp-me-west1", "gcp-us-east1"];
const DIGITALOCEAN_REGIONS = "ams3 blr1 fra1 lon1 nyc1 nyc2 nyc3 sfo2 sfo3 sgp1 syd1 tor1".split(" ");
const UBUNTU = ["ubuntu/focal-20.04", "ubuntu/jammy-22.04", "ubuntu/noble-24.04"];

const home = z.enum(HOME_LOCATIONS);
const scalable = { networking: networking(), autoscaler };
const preInstallScript = script();
const set = sortedSet(texts);

export function poolNames(provider: Fields): string[] {
  const lists = [provider.nodePools, provider.dedicatedServerNodePools, provider.unmanagedNodePools];
  return lists.flatMap((list) => (Array.isArray(list) ? list.map((pool) => pool?.name) : []));
}

export function provider(link: LinkRule) {
  const secret = link("secret");
  const token = { tokenSecretLink: secret };
  const gpuOptions = { preInstallScript, unmanagedNodePools: unmanagedPools };
  return exactlyOneOf({
    aws: aws(),
    azure: azure(secret),
    digitalocean: fields(
      { region: z.enum(DIGITALOCEAN_REGIONS), vpcId: uuid, image: text, sshKeys: texts.min(1), ...token, ...scalable },
      {
        extraSshKeys: texts,
        digitalOceanTags: set,
        reservedIPs: set,
        preInstallScript,
        nodePools: sizedPools({ dropletSize: text }, { overrideImage: text }),
      },
    ),
    ephemeral: fields(
      { location: home },
      {
        nodePools: pools({
          count: count.max(4),
          arch: z.enum(["any", "arm64", "amd64"]),
          flavor: z.enum(["debian", "ubuntu", "fedora"]),
          cpu: text,
          memory: text,
        }),
      },
    ),
    gcp: gcp(secret),
    generic: fields({ location: home, networking: networking() }, { nodePools: pools() }),
    hetzner: fields(
      { region: z.enum(["fsn1", "nbg1", "hel1", "ash", "hil"]), networkId: text, image: text, ...token, ...scalable },
      {
        firewallId: text,
        sshKey: text,
        hetznerLabels: textMap,
        floatingIPSelector: textMap,
        preInstallScript,
        dedicatedServerNodePools: pools(),
        nodePools: sizedPools({ serverType: text }, { overrideImage: text }),
      },
    ),
    lambdalabs: fields(
      { region: text, sshKey: text, ...token, autoscaler },
      { fileSystems: texts, ...gpuOptions, nodePools: sizedPools({ instanceType: text }) },
    ),
    linode: fields(
      { region: text, vpcId: text, image: text, ...token, ...scalable },
      {
        firewallId: text,
        authorizedUsers: set,
        authorizedKeys: set,
        preInstallScript,
        nodePools: sizedPools({ serverType: text, subnetId: text }, { overrideImage: text }),
      },
    ),
    oblivus: fields(
      { datacenter: z.enum(["MON1", "OSL1"]), ...token, autoscaler },
      { sshKeys: set, ...gpuOptions, nodePools: sizedPools({ flavor: text }) },
    ),
    paperspace: fields(
      { region: z.enum(["AMS1", "NY2", "CA1"]), networkId: text, ...token, autoscaler },
      {
        sharedDrives: texts,
        userIds: set,
        ...gpuOptions,
        nodePools: sizedPools(
          { machineType: text, publicIpType: z.enum(["none", "dynamic", "static"]) },
          { bootDiskSize: z.literal([50, 100, 250, 500, 1000, 2000]) },
        ),
      },
    ),
    triton: triton(secret),
  }).refine(
    (chosen) => Object.values(chosen).every((one) => isUnique(poolNames(one))),
    "has two node pools of the same name",
  );
}

function aws() {
  const withDrivers = UBUNTU.map((name) => `${name}+nvidia`);
  const recommended = z.enum([...UBUNTU, ...withDrivers, "ubuntu/bionic-18.04", "amazon/amzn2", "amazon/al2023"]);
  const image = exactlyOneOf({ recommended, exact: text });
  const strategies = [
    "lowest-price",
    "capacity-optimized",
    "capacity-optimized-prioritized",
    "price-capacity-optimized",
  ];
  return fields(
    {
      region: text.regex(/^[a-z]{2}(-[a-z]+)+-\d$/),
      vpcId: text,
      deployRoleArn: arn,
      image,
      skipCreateRoles: flag.default(false),
      networking: networking("vpc"),
      autoscaler,
    },
    {
      deployRoleChain: z.array(fields({ roleArn: arn }, { externalId: text, sessionNamePrefix: text })),
      awsTags: mapOfAtMost(10),
      keyPair: text,
      diskEncryptionKeyArn: arn,
      securityGroupIds: deduplicated(texts),
      extraNodePolicies: texts,
      preInstallScript: script("resolve:ssm:"),
      nodePools: sizedPools(
        {
          instanceTypes: deduplicated(texts.min(1)),
          subnetIds: deduplicated(texts.min(1)),
          bootDiskSize: z.int().min(20),
          onDemandBaseCapacity: count,
          onDemandPercentageAboveBaseCapacity: z.number().min(0).max(100),
          spotAllocationStrategy: z.enum(strategies).default("lowest-price"),
        },
        {
          overrideImage: image,
          extraSecurityGroupIds: deduplicated(texts),
          cpuOptions: anyOf({ nestedVirtualization: flag }),
        },
      ),
    },
  );
}

function azure(secret: z.ZodType) {
  const image = exactlyOneOf({
    recommended: z.enum([...UBUNTU, "debian/bullseye-11", "debian/bookworm-12"]),
    reference: z.strictObject({ publisher: text, offer: text, sku: text, version: text }),
  });
  const zones = sortedSet(z.array(z.literal([1, 2, 3])));
  return fields(
    {
      location: text,
      subscriptionId: uuid,
      resourceGroup: text,
      networkId: text,
      sdkSecretLink: secret,
      sshKeys: texts.min(1),
      image,
      ...scalable,
    },
    {
      tags: mapOfAtMost(10),
      preInstallScript,
      nodePools: sizedPools(
        { size: text, subnetId: text, zones, bootDiskSize: z.int().min(30) },
        { overrideImage: image },
      ),
    },
  );
}

function gcp(secret: z.ZodType) {
  const image = exactlyOneOf({
    recommended: z.enum(["ubuntu/jammy-22.04", "ubuntu/noble-24.04", "debian/bookworm-12", "debian/trixie-13"]),
    exact: text,
    family: z.strictObject({ project: text, family: text }),
  });
  return fields(
    {
      projectId: text,
      region: text,
      network: text,
      saKeyLink: secret,
      image,
      networking: networking("vpc"),
      autoscaler,
    },
    {
      labels: mapOfAtMost(10),
      tags: set,
      metadata: textMap,
      preInstallScript,
      nodePools: sizedPools(
        { machineType: text, zone: text, subnet: text, bootDiskSize: z.int().min(20) },
        { assignPublicIP: flag, preemptible: flag, localPersistentDisks: count, overrideImage: image },
      ),
    },
  );
}

function triton(secret: z.ZodType) {
  const privateNetworkIds = sortedSet(z.array(uuid));
  const manual = fields(
    {
      packageId: text,
      imageId: text,
      publicNetworkId: text,
      count: z.int().min(1).max(3),
      cnsInternalDomain: text,
      cnsPublicDomain: text,
    },
    { privateNetworkIds, metadata: textMap, tags: textMap, logging: anyOf({ nodePort: count, externalSyslog: text }) },
  );
  return fields(
    {
      location: home,
      privateNetworkId: uuid,
      imageId: text,
      connection: fields(
        { url: z.url({ protocol: /^https$/ }), account: text, privateKeySecretLink: secret },
        { user: text },
      ),
      loadBalancer: exactlyOneOf({ manual, gateway: toggle, none: toggle }).prefault({ gateway: {} }),
      ...scalable,
    },
    {
      firewallEnabled: flag,
      sshKeys: texts,
      preInstallScript,
      nodePools: sizedPools(
        { packageId: uuid },
        { overrideImageId: uuid, publicNetworkId: uuid, privateNetworkIds, tritonTags: textMap },
      ),
    },
  );
}
