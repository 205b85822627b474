import * as z from "zod";
import { KUBECTL, MANAGER } from "../manifests.ts";
import type { InventoryEntry } from "../memo.ts";

const ADD_ON_LABEL = "slipway-owner";

const textsSchema = z.record(z.string(), z.string()).default({});

/** Of an object in the cluster, what tells whose it is. */
export const liveSchema = z.object({
  metadata: z.object({
    uid: z.string(),
    resourceVersion: z.string(),
    labels: textsSchema,
    annotations: textsSchema,
    ownerReferences: z.array(z.unknown()).default([]),
    managedFields: z.array(z.looseObject({ manager: z.string().optional() })).default([]),
  }),
});
export type Live = z.infer<typeof liveSchema>;

function isWrittenBy({ metadata }: Live, manager: typeof MANAGER | typeof KUBECTL): boolean {
  return metadata.managedFields.some((entry) => entry.manager === manager);
}

/** Undefined if the manifests have made it. The object itself remembers that it is shared, as the inventory may not. */
export function originOf(live: Live | undefined, isFromKubectl: boolean): InventoryEntry["origin"] {
  if (live === undefined) return undefined;
  if (isWrittenBy(live, MANAGER)) return live.metadata.annotations[MANAGER] === "shared" ? "shared" : undefined;
  return isFromKubectl && isWrittenBy(live, KUBECTL) ? "kubectl" : "shared";
}

export function isAddOns({ metadata }: Live): boolean {
  return metadata.labels[ADD_ON_LABEL] !== undefined;
}

/** An add-on, a Helm release, k0s itself or another object has it. */
export function hasOtherOwner(live: Live): boolean {
  const { labels, annotations, ownerReferences } = live.metadata;
  const names = [annotations["meta.helm.sh/release-name"], labels["k0s.k0sproject.io/stack"]];
  return isAddOns(live) || ownerReferences.length > 0 || names.some(Boolean);
}

/** A patch that hands over the fields which kubectl has applied, so that one which leaves the manifest is removed. */
export function takeOverFromKubectl(live: Live): object {
  const { resourceVersion, managedFields } = live.metadata;
  const first = managedFields.find(({ manager }) => manager === KUBECTL);
  const handedOver = managedFields.map((entry) =>
    entry === first ? { ...entry, manager: MANAGER, operation: "Apply" } : entry,
  );
  return { metadata: { resourceVersion, managedFields: handedOver } };
}
