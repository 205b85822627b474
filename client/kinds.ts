import type * as z from "zod";
import type { ResourceSummary } from "../schemas/api/bodies.ts";
import type { rolloutPolicySchema } from "../schemas/api/rollout-policy.ts";
import type { Outputs } from "../schemas/kinds/outputs.ts";
import type { DEFINITIONS, Kind, SpecOf } from "../schemas/kinds/registry.ts";
import type { EnvelopeInput } from "../schemas/kinds/resource.ts";

/** A spec as people write it, where a field with a default may be left out. */
export type Spec<K extends Kind> = z.input<(typeof DEFINITIONS)[K]["spec"]>;

/** A resource as people write it. */
export type ResourceOf<K extends Kind = Kind> = {
  [Each in K]: Omit<EnvelopeInput, "kind" | "metadata" | "spec"> & {
    kind: Each;
    metadata: Omit<EnvelopeInput["metadata"], "name"> & { name: string };
    spec: Spec<Each>;
  };
}[K];

export type RolloutPolicy = z.input<typeof rolloutPolicySchema>;

export type { Kind, Outputs };

export type DigitalOceanCluster = ResourceOf<"DigitalOceanCluster">;
export type K0sCluster = ResourceOf<"K0sCluster">;
export type Mk8sCluster = ResourceOf<"Mk8sCluster">;
export type Gvc = ResourceOf<"Gvc">;
export type ControlPlaneLocation = ResourceOf<"ControlPlaneLocation">;
export type ControlPlaneSecret = ResourceOf<"ControlPlaneSecret">;
export type AddOn = ResourceOf<"AddOn">;
export type Settings = ResourceOf<"Settings">;

/** A stored resource, without its spec. Its `kind` tells the compiler which outputs it has. */
export type Summary<K extends Kind = Kind> = {
  [Each in K]: Omit<ResourceSummary, "kind" | "status"> & {
    kind: Each;
    status: Omit<ResourceSummary["status"], "outputs"> & { outputs: Outputs<Each> };
  };
}[K];

/** A stored resource. Its spec has its defaults, and no secret's value. */
export type Stored<K extends Kind = Kind> = { [Each in K]: Summary<Each> & { spec: SpecOf<Each> } }[K];

interface ShortNames {
  doks: "DigitalOceanCluster";
  k0s: "K0sCluster";
  mk8s: "Mk8sCluster";
  gvc: "Gvc";
  location: "ControlPlaneLocation";
  "cpln-secret": "ControlPlaneSecret";
  addon: "AddOn";
  settings: "Settings";
}

/** Names a resource: as `doks/staging`, by its kind and name, or by its definition. */
export type Reference = string | { kind: Kind; name: string } | { kind: Kind; metadata: { name: string } };

/** The kind that a reference names, or any if the compiler cannot tell. */
export type KindIn<R> = R extends { kind: infer K extends Kind }
  ? K
  : R extends `${infer Word}/${string}`
    ? Word extends keyof ShortNames
      ? ShortNames[Word]
      : Word extends Kind
        ? Word
        : Kind
    : Kind;
