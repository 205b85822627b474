import * as z from "zod";
import { closed } from "../../values/check.ts";
import { flag, matching, settings } from "../fields.ts";

export const durationSchema = matching(
  /^((\d+(\.\d+)?(ms|[hms]))+|0)$/,
  "is not a duration",
  "Write it like 2m or 90s.",
);

const onByDefault = z.boolean().default(true);
const offByDefault = z.boolean().default(false);
const taint = matching(/^\w[\w./-]*=[\w.-]*$/, "is not a taint", "Write it as key=value.");
const effect = z.enum(["NoExecute", "NoSchedule", "PreferNoSchedule"]);
const percentage = z.int().min(0).max(100);

export const optionsSchema = closed({
  wait: settings("Waiting for nodes.", {
    enabled: onByDefault.describe("Waits for nodes to be Ready. If false, only for them to register."),
  }),
  drain: settings("Draining a node before its upgrade or removal.", {
    enabled: onByDefault.describe("Drains nodes. If false, their pods are not moved first."),
    gracePeriod: durationSchema.default("120s").describe("How long each pod has to stop."),
    timeout: durationSchema.default("300s").describe("How long a drain may take."),
    force: onByDefault.describe("Also evicts pods that nothing would make again."),
    ignoreDaemonSets: onByDefault.describe("Goes on although DaemonSets' pods stay."),
    deleteEmptyDirData: onByDefault.describe("Also evicts pods that have emptyDir volumes, whose data is lost."),
    podSelector: z.string().min(1).optional().describe("Evicts only the pods with these labels."),
    skipWaitForDeleteTimeout: durationSchema
      .optional()
      .describe("Does not wait for pods whose deletion began longer ago than this."),
  }),
  evictTaint: settings("Tainting a node before its upgrade or removal.", {
    enabled: offByDefault.describe("Puts the taint on."),
    taint: taint.default("k0sctl.k0sproject.io/evict=true").describe("The taint, as key=value."),
    effect: effect.default("NoExecute").describe("What happens to pods that do not tolerate it."),
    controllerWorkers: offByDefault.describe("Also taints controller+worker hosts."),
  }),
  concurrency: settings("How much happens at once.", {
    limit: z.int().min(1).default(30).describe("The most hosts to work on at once."),
    uploads: z.int().min(1).default(5).describe("The most hosts to upload to at once."),
    workerDisruptionPercent: percentage
      .default(10)
      .describe("The share of workers that restart together, and at least one."),
  }),
  skipDowngradeCheck: offByDefault.describe("Lets the version go back, which k0s does not support."),
  skipPortCheck: flag.describe("Joins a node even if a port that it needs is blocked."),
});
export type K0sOptions = z.infer<typeof optionsSchema>;
