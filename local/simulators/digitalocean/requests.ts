import * as z from "zod";
import { unprocessable } from "./errors.ts";
import { ASSOCIATED_KINDS } from "./state.ts";
import { forEachAddOn } from "./wire.ts";

// The server is written in Go, where null means the same as absent, and unknown fields are ignored.

export const tagName = z
  .string()
  .max(255)
  .regex(/^[\w:-]+$/, "tags may contain only letters, numbers, colons, dashes and underscores");
const nodeCount = z.int().min(0).max(1000);
const poolName = z.string().min(1).max(55);
const clusterName = z.string().min(1);

export const poolUpdate = z.object({
  name: poolName.nullish(),
  count: nodeCount.nullish(),
  tags: z.array(tagName).nullish(),
  labels: z.record(z.string().min(1), z.string()).nullish(),
  taints: z
    .array(
      z.object({
        key: z.string().min(1),
        value: z.string().default(""),
        effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]),
      }),
    )
    .nullish(),
  auto_scale: z.boolean().nullish(),
  min_nodes: nodeCount.nullish(),
  max_nodes: nodeCount.nullish(),
});
export type PoolUpdate = z.infer<typeof poolUpdate>;

export const poolCreate = poolUpdate.extend({
  name: poolName,
  size: z.string(),
  gpu_partition_mode: z.enum(["AMD_PARTITION_MODE_SPX_NPS1", "AMD_PARTITION_MODE_DPX_NPS2"]).nullish(),
});
export type PoolCreate = z.infer<typeof poolCreate>;

export const clusterUpdate = z.object({
  name: clusterName.nullish(),
  tags: z.array(tagName).nullish(),
  ha: z.boolean().nullish(),
  auto_upgrade: z.boolean().nullish(),
  surge_upgrade: z.boolean().nullish(),
  maintenance_policy: z
    .object({
      day: z.enum(["any", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]).nullish(),
      start_time: z
        .string()
        .regex(/^([01]\d|2[0-3]):[0-5]\d$/, "must be HH:MM")
        .nullish(),
    })
    .nullish(),
  control_plane_firewall: z
    .object({
      enabled: z.boolean().nullish(),
      allowed_addresses: z.array(z.union([z.ipv4(), z.cidrv4()])).nullish(),
    })
    .nullish(),
  cluster_autoscaler_configuration: z
    .object({
      scale_down_utilization_threshold: z.number().min(0).max(1).nullish(),
      scale_down_unneeded_time: z
        .string()
        .regex(/^(\d+(\.\d+)?(ms|s|m|h))*$/, "must be a duration, such as 1m30s")
        .nullish(),
      expanders: z.array(z.string()).nullish(),
    })
    .nullish(),
  sso: z
    .object({
      enabled: z.boolean().nullish(),
      required: z.boolean().nullish(),
      issuer_url: z.url().nullish(),
      client_id: z.string().nullish(),
    })
    .nullish(),
  ...forEachAddOn(() => z.object({ enabled: z.boolean().nullish() }).nullish()),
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
