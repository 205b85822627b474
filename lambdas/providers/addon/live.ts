import * as z from "zod";
import type { KubernetesObject } from "../../../schemas/kinds/addon/objects.ts";
import { valueAt, withValueAt } from "../../../schemas/values/path.ts";
import { canonicalJson, sha256 } from "../../engine/ids.ts";
import type { AddOnTarget } from "./model.ts";

// An object as the cluster has it, and who owns it and its fields.

export const OWNER_LABEL = "slipway-owner";
export const NAME_ANNOTATION = "slipway-add-on";
export const MANAGER = "slipway";

const textsSchema = z.record(z.string(), z.string()).nullish();

export const liveSchema = z.looseObject({
  metadata: z.looseObject({
    name: z.string(),
    namespace: z.string().optional(),
    uid: z.string(),
    resourceVersion: z.string().optional(),
    creationTimestamp: z.string().nullish(),
    deletionTimestamp: z.string().optional(),
    finalizers: z.array(z.string()).optional(),
    labels: textsSchema,
    annotations: textsSchema,
    managedFields: z
      .array(z.looseObject({ manager: z.string(), operation: z.string(), subresource: z.string().optional() }))
      .default([]),
  }),
});
export type Live = z.infer<typeof liveSchema>;

/** A resource that is only being previewed has no ID yet, and a label cannot end in a dot. */
export const markOf = ({ mark }: AddOnTarget): string => `${mark.serviceId}.${mark.resourceId || "new"}`;

export const markOn = ({ metadata }: Live): string | undefined => metadata.labels?.[OWNER_LABEL];

export function withMark(object: KubernetesObject, target: AddOnTarget): KubernetesObject {
  const labelled = withValueAt(object, ["metadata", "labels", OWNER_LABEL], markOf(target));
  return withValueAt(labelled, ["metadata", "annotations", NAME_ANNOTATION], target.name);
}

const REPLICAS = ["fieldsV1", "f:spec", "f:replicas"];

/** Whoever has last set its replicas by scaling it. */
export function scalerOf({ metadata }: Live): string | undefined {
  return metadata.managedFields.find((entry) => entry.subresource === "scale" && valueAt(entry, REPLICAS))?.manager;
}

/**
 * Changes whenever the object may have stopped matching `inputs`: whoever edits or removes a field takes it out of
 * Slipway's entry in `managedFields`. The UID is stored nowhere, so the digest gives no way to guess a secret.
 */
export function syncDigest(live: Live, inputs: string): string {
  const { uid, managedFields, deletionTimestamp } = live.metadata;
  const own = managedFields.find(({ manager, operation }) => manager === MANAGER && operation === "Apply");
  const hasReplicas = valueAt(own, REPLICAS) !== undefined || scalerOf(live) === "kube-controller-manager";
  const fields = own && withValueAt(own, REPLICAS, undefined);
  return sha256(canonicalJson({ uid, inputs, fields, hasReplicas, deletionTimestamp })).slice(0, 32);
}
