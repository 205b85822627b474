import type * as z from "zod";
import type { rolloutPolicySchema } from "../schemas/api/rollout-policy.ts";
import type { DEFINITIONS, Kind } from "../schemas/kinds/registry.ts";
import type { EnvelopeInput } from "../schemas/kinds/resource.ts";

/** A spec as people write it, where a field with a default may be left out. */
export type Spec<K extends Kind> = z.input<(typeof DEFINITIONS)[K]["spec"]>;

/** A resource as people write it. */
export type ResourceOf<K extends Kind = Kind> = {
  [Each in K]: Omit<EnvelopeInput, "kind" | "spec"> & { kind: Each; spec: Spec<Each> };
}[K];

export type RolloutPolicy = z.input<typeof rolloutPolicySchema>;
