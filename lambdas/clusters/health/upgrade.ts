import type { Readable } from "node:stream";
import * as z from "zod";
import { actionsOf } from "../../../schemas/api/plan.ts";
import { compareVersions, isBelow } from "../../../schemas/values/version.ts";
import { count, listSome } from "../../../schemas/values/words.ts";
import type { ProviderPlan } from "../../engine/provider.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { readNodes } from "./nodes.ts";

/** What the kinds' plans call the version of Kubernetes. */
const VERSION_FIELDS = ["version", "k0s"];
const DEPRECATED = "apiserver_requested_deprecated_apis{";
/** The metrics are megabytes of text. */
const METRICS_SECONDS = 30;
const MOST_NAMED = 10;

const budgetSchema = z.object({
  metadata: z.object({ name: z.string(), namespace: z.string() }),
  status: z.object({ expectedPods: z.number().default(0), desiredHealthy: z.number().default(0) }),
});

/** The highest version that a plan upgrades to, if it does. */
export function upgradeIn(plan: ProviderPlan): string | undefined {
  const actions = actionsOf(plan);
  if (actions.some(({ replaces }) => replaces)) return undefined;
  return actions
    .flatMap(({ changes }) => changes)
    .flatMap(({ field, from, to }) => (VERSION_FIELDS.includes(field) && isBelow(`${from}`, `${to}`) ? `${to}` : []))
    .sort(compareVersions)
    .at(-1);
}

export type UpgradeCheck = (api: Kubernetes, version: string, now: number) => Promise<string | undefined>;

/** By what each looks for. */
export const UPGRADE_CHECKS: Record<string, UpgradeCheck> = {
  async "nodes that are not Ready"(api, _version, now) {
    const troubles = (await readNodes(api, now)).flatMap(({ trouble }) => trouble?.message ?? []);
    if (troubles.length === 0) return undefined;
    return `The upgrade may stall on ${count(troubles.length, "node")} not Ready: ${listSome(troubles, MOST_NAMED)}. Repair or remove them first.`;
  },

  async "disruption budgets"(api) {
    const strict: string[] = [];
    for await (const { metadata, status } of api.list("/apis/policy/v1/poddisruptionbudgets", budgetSchema)) {
      const { expectedPods, desiredHealthy } = status;
      if (expectedPods > 0 && desiredHealthy >= expectedPods)
        strict.push(
          `${metadata.namespace}/${metadata.name} (needs ${desiredHealthy} of ${count(expectedPods, "pod")})`,
        );
    }
    if (strict.length === 0) return undefined;
    return `These disruption budgets can never allow a drain: ${listSome(strict, MOST_NAMED)}. Loosen them, or add replicas.`;
  },

  async "removed APIs"(api, version) {
    const uses = await api.stream(
      "GET",
      "/metrics",
      { accept: "text/plain", seconds: METRICS_SECONDS },
      deprecatedUses,
    );
    const removed = uses.flatMap(({ group, version: used, resource, removed_release: release }) =>
      release && !isBelow(version, release)
        ? `${resource} in ${group ? `${group}/` : ""}${used} (removed in ${release})`
        : [],
    );
    if (removed.length === 0) return undefined;
    return `Clients still use APIs that ${version} does not have: ${listSome([...new Set(removed)], MOST_NAMED)}. Move them to newer versions first.`;
  },
};

/** The labels of each of the metric's series. The rest of the text is not kept. */
async function deprecatedUses(metrics: Readable): Promise<Record<string, string | undefined>[]> {
  const series: string[] = [];
  let rest = "";
  for await (const chunk of metrics.setEncoding("utf8")) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    series.push(...lines.filter((line) => line.startsWith(DEPRECATED)));
  }
  return series.map((line) => Object.fromEntries([...line.matchAll(/(\w+)="([^"]*)"/g)].map(([, ...pair]) => pair)));
}
