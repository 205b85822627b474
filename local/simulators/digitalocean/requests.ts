import * as z from "zod";
import { REGIONS } from "./catalog.ts";
import { unprocessable } from "./errors.ts";
import { ASSOCIATED_KINDS } from "./state.ts";
import { forEachAddOn } from "./wire.ts";

// The server is written in Go, where null means the same as absent, and unknown fields are ignored.

function anyOf<Shape extends Record<string, z.ZodType>>(shape: Shape) {
  const fields = Object.fromEntries(Object.entries(shape).map(([key, field]) => [key, field.nullish()]));
  return z.object(fields as { [Key in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Key]>> });
}

export const tagName = z
  .string()
  .max(255)
  .regex(/^[\w:-]+$/, "tags may contain only letters, numbers, colons, dashes and underscores");
export const regionSlug = z.enum(REGIONS.map(({ slug }) => slug));
const nodeCount = z.int().min(0).max(1000);
const poolName = z.string().min(1).max(55);
const clusterName = z.string().min(1);
const effect = z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]);

export const poolUpdate = anyOf({
  name: poolName,
  count: nodeCount,
  tags: z.array(tagName),
  labels: z.record(z.string().min(1), z.string()),
  taints: z.array(z.object({ key: z.string().min(1), value: z.string().default(""), effect })),
  auto_scale: z.boolean(),
  min_nodes: nodeCount,
  max_nodes: nodeCount,
});
export type PoolUpdate = z.infer<typeof poolUpdate>;

export const poolCreate = poolUpdate.extend({
  name: poolName,
  size: z.string(),
  gpu_partition_mode: z.enum(["AMD_PARTITION_MODE_SPX_NPS1", "AMD_PARTITION_MODE_DPX_NPS2"]).nullish(),
});
export type PoolCreate = z.infer<typeof poolCreate>;

export const clusterUpdate = anyOf({
  name: clusterName,
  tags: z.array(tagName),
  ha: z.boolean(),
  auto_upgrade: z.boolean(),
  surge_upgrade: z.boolean(),
  maintenance_policy: anyOf({
    day: z.enum(["any", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]),
    start_time: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, "must be HH:MM"),
  }),
  control_plane_firewall: anyOf({ enabled: z.boolean(), allowed_addresses: z.array(z.union([z.ipv4(), z.cidrv4()])) }),
  cluster_autoscaler_configuration: anyOf({
    scale_down_utilization_threshold: z.number().min(0).max(1),
    scale_down_unneeded_time: z.string().regex(/^(\d+(\.\d+)?(ms|s|m|h))*$/, "must be a duration, such as 1m30s"),
    expanders: z.array(z.string()),
  }),
  sso: anyOf({ enabled: z.boolean(), required: z.boolean(), issuer_url: z.url(), client_id: z.string() }),
  ...forEachAddOn(() => anyOf({ enabled: z.boolean() })),
});
export type ClusterUpdate = z.infer<typeof clusterUpdate>;

export const clusterCreate = clusterUpdate.extend({
  name: clusterName,
  region: z.string(),
  version: z.string(),
  vpc_uuid: z.guid().nullish(),
  worker_subnet_uuid: z.guid().nullish(),
  cluster_subnet: z.cidrv4().nullish(),
  service_subnet: z.cidrv4().nullish(),
  isolated_workers: z.boolean().nullish(),
  node_pools: z.array(poolCreate).min(1, "at least one node pool is required"),
});
export type ClusterCreate = z.infer<typeof clusterCreate>;

export const selectiveDelete = z.partialRecord(z.enum(ASSOCIATED_KINDS), z.array(z.string()).nullable());

export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.infer<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  throw unprocessable(`validation error: ${problems.join("; ")}`);
}
