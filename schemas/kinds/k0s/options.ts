import * as z from "zod";
import { closed } from "../../values/check.ts";
import { flag, matching } from "../fields.ts";

export const durationSchema = matching(
  /^((\d+(\.\d+)?(ms|[hms]))+|0)$/,
  "is not a duration",
  "Write it like 2m or 90s.",
);

export const optionsSchema = closed({
  wait: closed({
    enabled: z.boolean().default(true).describe("Waits for nodes to be Ready. If false, only for them to register."),
  })
    .prefault({})
    .describe("Waiting for nodes."),
  drain: closed({
    enabled: z.boolean().default(true).describe("Drains nodes. If false, their pods are not moved first."),
    gracePeriod: durationSchema.default("120s").describe("How long each pod has to stop."),
    timeout: durationSchema.default("300s").describe("How long a drain may take."),
    force: z.boolean().default(true).describe("Also evicts pods that nothing would make again."),
    ignoreDaemonSets: z.boolean().default(true).describe("Goes on although DaemonSets' pods stay."),
    deleteEmptyDirData: z
      .boolean()
      .default(true)
      .describe("Also evicts pods that have emptyDir volumes, whose data is lost."),
    podSelector: z.string().min(1).optional().describe("Evicts only the pods with these labels."),
    skipWaitForDeleteTimeout: durationSchema
      .optional()
      .describe("Does not wait for pods whose deletion began longer ago than this."),
  })
    .prefault({})
    .describe("Draining a node before its upgrade or removal."),
  evictTaint: closed({
    enabled: z.boolean().default(false).describe("Puts the taint on."),
    taint: matching(/^\w[\w./-]*=[\w.-]*$/, "is not a taint", "Write it as key=value.")
      .default("k0sctl.k0sproject.io/evict=true")
      .describe("The taint, as key=value."),
    effect: z
      .enum(["NoExecute", "NoSchedule", "PreferNoSchedule"])
      .default("NoExecute")
      .describe("What happens to pods that do not tolerate it."),
    controllerWorkers: z.boolean().default(false).describe("Also taints controller+worker hosts."),
  })
    .prefault({})
    .describe("Tainting a node before its upgrade or removal."),
  concurrency: closed({
    limit: z.int().min(1).default(30).describe("The most hosts to work on at once."),
    uploads: z.int().min(1).default(5).describe("The most hosts to upload to at once."),
    workerDisruptionPercent: z
      .int()
      .min(0)
      .max(100)
      .default(10)
      .describe("The share of workers that restart together, and at least one."),
  })
    .prefault({})
    .describe("How much happens at once."),
  skipDowngradeCheck: z.boolean().default(false).describe("Lets the version go back, which k0s does not support."),
  skipPortCheck: flag.describe("Joins a node even if a port that it needs is blocked."),
});
export type K0sOptions = z.infer<typeof optionsSchema>;
