import type { Risk } from "../../../schemas/api/plan.ts";
import { POOL_LISTS } from "../../../schemas/kinds/controlplane/mk8s-providers.ts";
import type { FieldSchema } from "../../../schemas/kinds/controlplane/traits.ts";
import { KINDS } from "../../../schemas/kinds/registry.ts";
import { valueAt } from "../../../schemas/values/path.ts";
import { canonicalJson } from "../../engine/ids.ts";
import type { CplnObject, WireKind } from "../../vendors/controlplane/client.ts";
import type { Difference } from "./compare.ts";
import type { Body } from "./model.ts";

/** All that sets one of Control Plane's kinds apart from the others. */
export interface CplnKind {
  kind: "Mk8sCluster" | "Gvc" | "ControlPlaneLocation" | "ControlPlaneSecret";
  wire: WireKind;
  noun: string;
  bodyOf(live: CplnObject): Body;
  createFields(body: Body): object;
  /** They replace the whole body, so that what a spec no longer has is removed. */
  patchFields(body: Body): object;
  disrupts(difference: Difference, hasWorkloads: boolean): boolean;
}

const inSpec = {
  bodyOf: ({ spec }: CplnObject): Body => spec,
  createFields: (spec: Body): object => ({ spec }),
  patchFields: (spec: Body): object => ({ "$replace/spec": spec }),
};

export const MK8S: CplnKind = {
  ...inSpec,
  kind: "Mk8sCluster",
  wire: "mk8s",
  noun: "cluster",
  disrupts: disruptsCluster,
};

export const GVC: CplnKind = {
  ...inSpec,
  kind: "Gvc",
  wire: "gvc",
  noun: "GVC",
  disrupts: (difference, hasWorkloads) => hasWorkloads && disruptsWorkloads(difference),
};

export const LOCATION: CplnKind = {
  kind: "ControlPlaneLocation",
  wire: "location",
  noun: "location",
  bodyOf: ({ provider, spec }) => ({ provider, enabled: spec.enabled }),
  createFields: ({ provider, enabled = true }) => ({ provider, spec: { enabled } }),
  patchFields: ({ enabled = true }) => ({ spec: { enabled } }),
  disrupts: ({ to }) => to === false,
};

export const SECRET: CplnKind = {
  kind: "ControlPlaneSecret",
  wire: "secret",
  noun: "secret",
  bodyOf: ({ type, data }) => ({ type, data }),
  createFields: (body) => body,
  patchFields: ({ data }) => ({ "$replace/data": data }),
  disrupts: () => false,
};

export function specSchemaFor({ kind }: CplnKind): FieldSchema {
  return KINDS[kind].spec;
}

export function toOutputs(live: CplnObject, org: string): Record<string, unknown> {
  const { id, alias, links, spec, status } = live;
  const selfLink = links.find(({ rel }) => rel === "self")?.href;
  return { id, org, alias, selfLink, ...status, version: valueAt(spec, ["version"])?.toString() };
}

export function apiServerUrl({ status }: CplnObject): string | undefined {
  return valueAt(status, ["serverUrl"])?.toString() || undefined;
}

export const isEnvelope = ({ path }: Difference): boolean => path[0] === "description" || path[0] === "tags";

/** Whether only a secret's value differs. Secrets are masked in a difference, so its two sides are then equal. */
const isNewSecret = ({ from, to }: Difference): boolean => canonicalJson(from) === canonicalJson(to);

const isPool = ({ path }: Difference): boolean => path[0] === "provider" && POOL_LISTS.includes(String(path[2]));

export function droppedPools(differences: Difference[]): string[] {
  const drops = differences.filter((each) => isPool(each) && each.path.length === 4 && each.to === undefined);
  return drops.map(({ path }) => String(path[3])).sort();
}

export function assessRisk(differences: Difference[], disrupts: (difference: Difference) => boolean): Risk {
  if (droppedPools(differences).length > 0) return "destructive";
  return differences.some((difference) => !isEnvelope(difference) && !isNewSecret(difference) && disrupts(difference))
    ? "disruptive"
    : "safe";
}

function rangesIn(rules: unknown): string {
  return [...new Set([rules].flat().map((rule) => valueAt(rule, ["sourceCIDR"])))].sort().join();
}

/**
 * Control Plane does not say which changes replace nodes, so a change counts as disruptive unless it plainly is not.
 */
function disruptsCluster(difference: Difference): boolean {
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
function disruptsWorkloads(difference: Difference): boolean {
  const { path, from = [], to } = difference;
  if (["aliasWorkloadLink", "identityLink"].includes(String(path.at(-1))) && difference.from === undefined)
    return false;
  const isList = ["locationLinks", "pullSecretLinks"].includes(String(path.at(-1)));
  return !(isList && Array.isArray(from) && Array.isArray(to) && from.every((link) => to.includes(link)));
}
