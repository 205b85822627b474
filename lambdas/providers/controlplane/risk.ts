import type { Risk } from "../../../schemas/api/plan.ts";
import { POOL_LISTS } from "../../../schemas/kinds/controlplane/mk8s-providers.ts";
import { valueAt } from "../../../schemas/values/path.ts";
import { canonicalJson } from "../../engine/ids.ts";
import type { Difference } from "./compare.ts";

export const isEnvelope = ({ path }: Difference): boolean => path[0] === "description" || path[0] === "tags";

/** It differs, and yet looks the same once its secrets are hidden. */
const isNewSecret = ({ from, to }: Difference): boolean => canonicalJson(from) === canonicalJson(to);

const isPool = ({ path }: Difference): boolean => path[0] === "provider" && POOL_LISTS.includes(String(path[2]));

export function droppedPools(differences: Difference[]): string[] {
  const drops = differences.filter((each) => isPool(each) && each.path.length === 4 && each.to === undefined);
  return drops.map(({ path }) => String(path[3])).sort();
}

export function riskOf(differences: Difference[], disrupts: (difference: Difference) => boolean): Risk {
  if (droppedPools(differences).length > 0) return "destructive";
  return differences.some((difference) => !isEnvelope(difference) && !isNewSecret(difference) && disrupts(difference))
    ? "disruptive"
    : "safe";
}

function rangesIn(rules: unknown): string {
  return [...new Set([rules].flat().map((rule) => valueAt(rule, ["sourceCIDR"])))].sort().join();
}

/** Control Plane does not say which changes replace nodes, so all do but those that plainly need not. */
export function disruptsCluster(difference: Difference): boolean {
  const { path, from, to } = difference;
  // It lets someone in or shuts someone out, unless only the order or the descriptions change.
  if (path[0] === "firewall") return rangesIn(from) !== rangesIn(to);
  if (path[0] === "addOns") return from !== undefined;
  if (!isPool(difference)) return path[2] !== "autoscaler";
  const field = path[4];
  if (field === "maxSize" || field === "count") return Number(to) < Number(from);
  return field !== undefined && field !== "labels" && field !== "minSize";
}

/** A workload's replicas are made anew when what they inherit changes. One more location or pull secret leaves them be. */
export function disruptsWorkloads(difference: Difference): boolean {
  const { path, from = [], to } = difference;
  if (["aliasWorkloadLink", "identityLink"].includes(String(path.at(-1))) && difference.from === undefined)
    return false;
  const isList = ["locationLinks", "pullSecretLinks"].includes(String(path.at(-1)));
  return !(isList && Array.isArray(from) && Array.isArray(to) && from.every((link) => to.includes(link)));
}
