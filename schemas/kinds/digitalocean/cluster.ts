import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, duplicatesIn, problemAt, rule } from "../../values/check.ts";
import { isRecord, listAt, valueAt } from "../../values/path.ts";
import { flag, kubeconfigLifeSchema, like, matching, nameSchema, section } from "../fields.ts";
import { slug, tagsSchema } from "./fields.ts";
import { poolNameSchema, poolSchema } from "./pool.ts";

/** Only one of each pair can be on. */
export const EXCLUSIVE_ADD_ONS = [
  ["amdGpuDevicePlugin", "amdGpuDraDriver"],
  ["nvidiaGpuDevicePlugin", "nvidiaGpuDraDriver"],
] as const;

const enabled = z.boolean().describe("Turns it on or off.");
const addOn = (description: string) => section(description, { enabled });

const addOnShape = {
  routingAgent: addOn("The add-on that manages custom routes on the nodes."),
  corednsAutoscaler: addOn("The add-on that scales CoreDNS with the cluster."),
  p2pOciRegistryPlugin: addOn("The add-on by which nodes fetch images from each other."),
  amdGpuDevicePlugin: addOn("AMD's GPU device plugin. Turning it on turns amdGpuDraDriver off."),
  amdGpuDeviceMetricsExporterPlugin: addOn("The exporter of AMD GPUs' metrics."),
  amdGpuDraDriver: addOn("AMD's driver for dynamic resource allocation. Turning it on turns amdGpuDevicePlugin off."),
  nvidiaGpuDevicePlugin: addOn("NVIDIA's GPU device plugin. Turning it on turns nvidiaGpuDraDriver off."),
  nvidiaGpuDraDriver: addOn(
    "NVIDIA's driver for dynamic resource allocation. Turning it on turns nvidiaGpuDevicePlugin off.",
  ),
  rdmaSharedDevicePlugin: addOn("The plugin that shares RDMA devices among pods."),
};
export type AddOn = keyof typeof addOnShape;

const id = like(z.guid(), "an ID", "c33931f2-a26a-4e61-b85c-4e95a2ec431b").optional();
const subnet = like(z.cidrv4(), "an IPv4 range", "10.110.0.0/20").optional();

const share = z.number().min(0).max(1);
const duration = matching(/^(\d+(\.\d+)?[hms])+$/, "is not a duration", "Write it like 1m30s.");
const day = z.enum(["any", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]);
const time = matching(/^([01]\d|2[0-3]):[0-5]\d$/, "is not a time", 'Write it in UTC, like "04:00".');
// DigitalOcean's own documents disagree on the spelling.
const expander = z.enum(["random", "priority", "least-waste", "least_waste"]);
const httpsUrl = like(z.url({ protocol: /^https$/ }), "an HTTPS URL", "https://login.example.com");
const addresses = z.array(like(z.union([z.ipv4(), z.cidrv4()]), "an IPv4 address or range", "203.0.113.0/24"));

const autoscalerSchema = closed({
  scaleDownUtilizationThreshold: share
    .optional()
    .describe("A node that uses less than this share of its capacity may be removed."),
  scaleDownUnneededTime: duration
    .optional()
    .describe("How long a node must be unneeded before it is removed, like 1m30s."),
  expanders: z
    .array(expander)
    .optional()
    .describe("How the autoscaler chooses the pool to grow, in order of precedence."),
});

export const specSchema = closed({
  credential: nameSchema.optional().describe("The stored token to use. Default: the one named default."),
  name: matching(/^[a-z0-9][\w.-]{0,254}$/i, "is not a valid cluster name", "Use letters, digits and hyphens.")
    .optional()
    .describe("The name at DigitalOcean. Default: metadata.name."),
  region: slug("fra1").describe("A region's slug, such as fra1. Changing it replaces the cluster."),
  version: matching(
    /^(latest|\d+\.\d+(\.\d+-do\.\d+)?)$/,
    "is not a DigitalOcean Kubernetes version",
    'Use a minor such as "1.33", a slug such as 1.33.1-do.2, or latest.',
  ).describe('The least version to run: a minor in quotes ("1.33"), a slug, or latest. See: slipway versions doks'),
  ha: flag.describe("A highly available control plane. Turning it off replaces the cluster."),
  autoUpgrade: flag.describe("Lets DigitalOcean install patch releases in the maintenance window. Default: false."),
  surgeUpgrade: flag.describe("Adds new nodes before old ones are drained in an upgrade. Default: true."),
  maintenancePolicy: section("When DigitalOcean may do maintenance.", {
    day: day.optional().describe("The day of the window."),
    startTime: time.optional().describe('When the window opens, in UTC and in quotes, like "04:00".'),
  }),
  vpcUuid: id.describe("The ID of the cluster's VPC. Changing it replaces the cluster."),
  workerSubnetUuid: id.describe("The ID of the nodes' subnet in that VPC. Changing it replaces the cluster."),
  clusterSubnet: subnet.describe(
    "The pods' address range, which needs serviceSubnet too. Changing it replaces the cluster.",
  ),
  serviceSubnet: subnet.describe(
    "The services' address range, which needs clusterSubnet too. Changing it replaces the cluster.",
  ),
  isolatedWorkers: flag.describe(
    "Gives nodes no public address. The VPC needs a NAT gateway. Changing it replaces the cluster.",
  ),
  tags: tagsSchema.optional().describe("DigitalOcean tags."),
  registryIntegration: flag.describe("Lets the cluster pull from the account's container registry, which must exist."),
  controlPlaneFirewall: section("Limits who may reach the Kubernetes API. Slipway itself needs no entry.", {
    enabled,
    allowedAddresses: addresses.optional().describe("The IPv4 addresses and ranges that may reach it."),
  }),
  clusterAutoscalerConfigurations: z
    .array(autoscalerSchema)
    .max(1)
    .optional()
    .describe("The autoscaler's settings, as a list of one."),
  sso: section("Single sign-on to the cluster, by OpenID Connect.", {
    enabled,
    required: flag.describe("Allows no other way for people to sign in."),
    issuerUrl: httpsUrl.optional().describe("The identity provider's HTTPS URL."),
    clientId: z.string().min(1).optional().describe("The cluster's client ID at the identity provider."),
  }),
  ...addOnShape,
  destroyAllAssociatedResources: flag.describe(
    "Deletes the cluster's load balancers, volumes and snapshots with it. Default: false.",
  ),
  kubeconfigExpireSeconds: kubeconfigLifeSchema,
  nodePools: z.array(poolSchema).min(1).describe("The groups of nodes. Removing one needs approval."),
  externalNodePools: z
    .array(poolNameSchema)
    .optional()
    .describe("The names of pools that another tool owns, which Slipway leaves alone."),
}).check(rule((spec) => [...checkPools(spec), ...checkCompanions(spec)]));
export type DigitalOceanSpec = z.infer<typeof specSchema>;

function checkPools(spec: unknown): FieldProblem[] {
  const [pools, external] = [listAt(spec, ["nodePools"]), listAt(spec, ["externalNodePools"])];
  const named = [
    ...pools.map((pool, index) => ({ name: valueAt(pool, ["name"]), path: ["nodePools", index, "name"] })),
    ...external.map((name, index) => ({ name, path: ["externalNodePools", index] })),
  ];
  const problems = duplicatesIn(
    named,
    ({ name }) => (typeof name === "string" ? name : undefined),
    (_name, index, first) => ({
      path: named[index]?.path ?? [],
      message: first < pools.length ? `is also the name of nodePools[${first}]` : "is listed twice",
      remedy: "Give each pool a name of its own.",
    }),
  );
  const startsEmpty = (pool: unknown): boolean =>
    isRecord(pool) && (pool.nodeCount ?? (pool.autoScale ? (pool.minNodes ?? 0) : undefined)) === 0;
  if (pools.length > 0 && external.length === 0 && pools.every(startsEmpty)) {
    const remedy = "Give at least one pool a nodeCount or minNodes above 0.";
    problems.push({ path: ["nodePools"], message: "has no nodes", remedy });
  }
  return problems;
}

/** By a field, the one that it cannot be set without. */
const NEEDS = {
  clusterSubnet: "serviceSubnet",
  serviceSubnet: "clusterSubnet",
  workerSubnetUuid: "vpcUuid",
  "controlPlaneFirewall.enabled": "controlPlaneFirewall.allowedAddresses",
  "sso.required": "sso.enabled",
  "sso.issuerUrl": "sso.enabled",
  "sso.clientId": "sso.enabled",
};

function checkCompanions(spec: unknown): FieldProblem[] {
  const isSet = (field: string): boolean => Boolean(valueAt(spec, field.split(".")));
  const alone = Object.entries(NEEDS).filter(([field, needed]) => isSet(field) && !isSet(needed));
  const clashes = EXCLUSIVE_ADD_ONS.filter((pair) => pair.every((name) => isSet(`${name}.enabled`)));
  return [
    ...alone.map(([field, needed]) => problemAt(field.split("."), `needs ${needed}`, "Set both, or neither.")),
    ...clashes.map(([plugin, driver]) =>
      problemAt([driver, "enabled"], `cannot be on together with ${plugin}`, "Turn one of them off."),
    ),
  ];
}
