import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, duplicatesIn, rule, saying } from "../../values/check.ts";
import { isRecord, type Path, valueAt } from "../../values/path.ts";
import { kubeconfigLifeSchema, matching, nameSchema } from "../fields.ts";
import { slug, tagsSchema } from "./fields.ts";
import { poolNameSchema, poolSchema } from "./pool.ts";

/** Each add-on's field in a spec, and in DigitalOcean's API. */
export const ADD_ONS = {
  routingAgent: "routing_agent",
  corednsAutoscaler: "coredns_autoscaler",
  p2pOciRegistryPlugin: "p2p_oci_registry_plugin",
  amdGpuDevicePlugin: "amd_gpu_device_plugin",
  amdGpuDeviceMetricsExporterPlugin: "amd_gpu_device_metrics_exporter_plugin",
  amdGpuDraDriver: "amd_gpu_dra_driver",
  nvidiaGpuDevicePlugin: "nvidia_gpu_device_plugin",
  nvidiaGpuDraDriver: "nvidia_gpu_dra_driver",
  rdmaSharedDevicePlugin: "rdma_shared_dev_plugin",
} as const;
export type AddOn = keyof typeof ADD_ONS;
export const ADD_ON_NAMES = Object.keys(ADD_ONS) as AddOn[];

/** Only one of each pair can be on. */
export const RIVAL_ADD_ONS = [
  ["amdGpuDevicePlugin", "amdGpuDraDriver"],
  ["nvidiaGpuDevicePlugin", "nvidiaGpuDraDriver"],
] as const;

const switchSchema = closed({ enabled: z.boolean() }).optional();
const addOnShape = Object.fromEntries(ADD_ON_NAMES.map((name) => [name, switchSchema])) as Record<
  AddOn,
  typeof switchSchema
>;

const like = (format: z.ZodType, what: string, example: string): z.ZodString =>
  z.string().refine((text) => format.safeParse(text).success, saying(`is not ${what}`, `Write it like ${example}.`));
const idSchema = like(z.guid(), "an ID", "c33931f2-a26a-4e61-b85c-4e95a2ec431b");
const subnetSchema = like(z.cidrv4(), "an IPv4 range", "10.110.0.0/20");

const autoscalerSchema = closed({
  scaleDownUtilizationThreshold: z.number().min(0).max(1).optional(),
  scaleDownUnneededTime: matching(/^(\d+(\.\d+)?[hms])+$/, "is not a duration", "Write it like 1m30s.").optional(),
  // DigitalOcean's own documents disagree on the spelling.
  expanders: z.array(z.enum(["random", "priority", "least-waste", "least_waste"])).optional(),
});

export const specSchema = closed({
  credential: nameSchema.optional(),
  /** The name at DigitalOcean, where that is not the resource's. */
  name: matching(
    /^[a-z0-9][\w.-]{0,254}$/i,
    "is not a valid cluster name",
    "Use letters, digits and hyphens.",
  ).optional(),
  region: slug("fra1"),
  version: matching(
    /^(latest|\d+\.\d+(\.\d+-do\.\d+)?)$/,
    "is not a DigitalOcean Kubernetes version",
    'Use a minor such as "1.33", a slug such as 1.33.1-do.2, or latest.',
  ),
  ha: z.boolean().optional(),
  autoUpgrade: z.boolean().optional(),
  surgeUpgrade: z.boolean().optional(),
  maintenancePolicy: closed({
    day: z.enum(["any", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]).optional(),
    startTime: matching(/^([01]\d|2[0-3]):[0-5]\d$/, "is not a time", 'Write it in UTC, like "04:00".').optional(),
  }).optional(),
  vpcUuid: idSchema.optional(),
  workerSubnetUuid: idSchema.optional(),
  clusterSubnet: subnetSchema.optional(),
  serviceSubnet: subnetSchema.optional(),
  isolatedWorkers: z.boolean().optional(),
  tags: tagsSchema.optional(),
  registryIntegration: z.boolean().optional(),
  controlPlaneFirewall: closed({
    enabled: z.boolean(),
    allowedAddresses: z
      .array(like(z.union([z.ipv4(), z.cidrv4()]), "an IPv4 address or range", "203.0.113.0/24"))
      .optional(),
  }).optional(),
  clusterAutoscalerConfigurations: z.array(autoscalerSchema).max(1).optional(),
  sso: closed({
    enabled: z.boolean(),
    required: z.boolean().optional(),
    issuerUrl: like(z.url({ protocol: /^https$/ }), "an HTTPS URL", "https://login.example.com").optional(),
    clientId: z.string().min(1).optional(),
  }).optional(),
  ...addOnShape,
  destroyAllAssociatedResources: z.boolean().optional(),
  kubeconfigExpireSeconds: kubeconfigLifeSchema.optional(),
  nodePools: z.array(poolSchema).min(1),
  /** The names of pools that another tool owns. */
  externalNodePools: z.array(poolNameSchema).optional(),
}).check(rule((spec) => [...checkPools(spec), ...checkCompanions(spec)]));
export type DigitalOceanSpec = z.infer<typeof specSchema>;

function checkPools(spec: unknown): FieldProblem[] {
  const listAt = (field: string): unknown[] => [valueAt(spec, [field])].filter(Array.isArray).flat();
  const [pools, external] = [listAt("nodePools"), listAt("externalNodePools")];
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

/** A field, and the one that it cannot be set without. */
const NEEDS: [Path, Path][] = [
  [["clusterSubnet"], ["serviceSubnet"]],
  [["serviceSubnet"], ["clusterSubnet"]],
  [["workerSubnetUuid"], ["vpcUuid"]],
  [
    ["controlPlaneFirewall", "enabled"],
    ["controlPlaneFirewall", "allowedAddresses"],
  ],
  ...["required", "issuerUrl", "clientId"].map((field): [Path, Path] => [
    ["sso", field],
    ["sso", "enabled"],
  ]),
];

function checkCompanions(spec: unknown): FieldProblem[] {
  const isSet = (path: Path): boolean => Boolean(valueAt(spec, path));
  return [
    ...NEEDS.filter(([field, needed]) => isSet(field) && !isSet(needed)).map(([path, needed]) => ({
      path,
      message: `needs ${needed.join(".")}`,
      remedy: "Set both, or neither.",
    })),
    ...RIVAL_ADD_ONS.filter((pair) => pair.every((name) => isSet([name, "enabled"]))).map(([plugin, driver]) => ({
      path: [driver, "enabled"],
      message: `cannot be on together with ${plugin}`,
      remedy: "Turn one of them off.",
    })),
  ];
}
