import * as z from "zod";
import { anyOf, count, deduplicated, fields, text, textMap } from "./common.ts";

// The parts that several providers have.

const taint = anyOf({ key: text, value: z.string(), effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]) });
const poolName = { name: text.max(63).regex(/^([A-Za-z0-9][\w.-]*)?[A-Za-z0-9]$/) };
const scheduling = { labels: textMap, taints: deduplicated(z.array(taint)) };
const poolOptions = { ...scheduling, maxPods: z.int().min(16).max(250) };

export const unmanagedPools = z.array(fields(poolName, scheduling));

export function pools(required: Record<string, z.ZodType> = {}, optional: Record<string, z.ZodType> = {}) {
  return z.array(fields({ ...poolName, ...required }, { ...poolOptions, ...optional }));
}

export function sizedPools(required: Record<string, z.ZodType>, optional: Record<string, z.ZodType> = {}) {
  const atMostMaxSize = (field: string) =>
    z.refine<Record<string, unknown>>((pool) => Number(pool[field] ?? 0) <= Number(pool.maxSize ?? Infinity), {
      path: [field],
      message: "must not exceed maxSize",
    });
  const { element } = pools({ minSize: count, maxSize: count, ...required }, optional);
  return z.array(element.check(atMostMaxSize("minSize"), atMostMaxSize("onDemandBaseCapacity")));
}

const POD_NETWORKS = ["10.42.0.0/16", ...[16, 18, 20, 22, 24, 26, 28, 30].map((octet) => `172.${octet}.0.0/15`)];

export function networking(...morePodNetworks: string[]) {
  return fields(
    {
      serviceNetwork: z.enum(["10.43.0.0/16", "192.168.0.0/16"]).default("10.43.0.0/16"),
      podNetwork: z.enum([...POD_NETWORKS, ...morePodNetworks]).default("10.42.0.0/16"),
    },
    { dnsForwarder: text },
  ).prefault({});
}

export const autoscaler = z
  .strictObject({
    expander: z
      .array(z.enum(["random", "most-pods", "least-waste"]))
      .min(1)
      .max(3)
      .prefault(["most-pods"]),
    unneededTime: text.default("10m"),
    unreadyTime: text.default("20m"),
    utilizationThreshold: z.number().min(0.1).max(1).default(0.7),
  })
  .prefault({});

export function script(...otherStarts: string[]) {
  const starts = ["#!", ...otherStarts];
  return text
    .trim()
    .refine((body) => starts.some((start) => body.startsWith(start)), `must start with ${starts.join(" or ")}`);
}
