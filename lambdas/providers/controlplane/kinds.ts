import { KINDS, type Kind } from "../../../schemas/kinds/registry.ts";
import { valueAt } from "../../../schemas/values/path.ts";
import type { Item, WireKind } from "../../vendors/controlplane/client.ts";
import type { Difference } from "./compare.ts";
import type { Body } from "./model.ts";
import { disruptsCluster, disruptsWorkloads } from "./risk.ts";

/** All that sets one of Control Plane's kinds apart from the others. */
export interface CplnKind {
  kind: "Mk8sCluster" | "Gvc" | "ControlPlaneLocation" | "ControlPlaneSecret";
  wire: WireKind;
  noun: string;
  bodyOf(live: Item): Body;
  createFields(body: Body): object;
  /** They replace the whole body, so that what a spec no longer has is removed. */
  patchFields(body: Body): object;
  disrupts(difference: Difference, hasWorkloads: boolean): boolean;
}

const inSpec = {
  bodyOf: ({ spec }: Item): Body => spec,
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

export function schemaOf({ kind }: CplnKind): (typeof KINDS)[Kind]["spec"] {
  return KINDS[kind].spec;
}

export function outputsOf(live: Item, org: string): Record<string, unknown> {
  const { id, alias, links, spec, status } = live;
  const selfLink = links.find(({ rel }) => rel === "self")?.href;
  return { id, org, alias, selfLink, ...status, version: valueAt(spec, ["version"])?.toString() };
}

export function serverUrlOf({ status }: Item): string | undefined {
  return valueAt(status, ["serverUrl"])?.toString() || undefined;
}
