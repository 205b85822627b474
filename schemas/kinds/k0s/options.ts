import * as z from "zod";
import { closed } from "../../values/check.ts";
import { matching } from "../fields.ts";

export const durationSchema = matching(
  /^((\d+(\.\d+)?(ms|[hms]))+|0)$/,
  "is not a duration",
  "Write it like 2m or 90s.",
);

export const optionsSchema = closed({
  wait: closed({ enabled: z.boolean().default(true) }).prefault({}),
  drain: closed({
    enabled: z.boolean().default(true),
    gracePeriod: durationSchema.default("120s"),
    timeout: durationSchema.default("300s"),
    force: z.boolean().default(true),
    ignoreDaemonSets: z.boolean().default(true),
    deleteEmptyDirData: z.boolean().default(true),
    podSelector: z.string().min(1).optional(),
    skipWaitForDeleteTimeout: durationSchema.optional(),
  }).prefault({}),
  evictTaint: closed({
    enabled: z.boolean().default(false),
    taint: matching(/^\w[\w./-]*=[\w.-]*$/, "is not a taint", "Write it as key=value.").default(
      "k0sctl.k0sproject.io/evict=true",
    ),
    effect: z.enum(["NoExecute", "NoSchedule", "PreferNoSchedule"]).default("NoExecute"),
    controllerWorkers: z.boolean().default(false),
  }).prefault({}),
  concurrency: closed({
    limit: z.int().min(1).default(30),
    uploads: z.int().min(1).default(5),
    workerDisruptionPercent: z.int().min(0).max(100).default(10),
  }).prefault({}),
  skipDowngradeCheck: z.boolean().default(false),
  skipPortCheck: z.boolean().optional(),
});
export type Options = z.infer<typeof optionsSchema>;
