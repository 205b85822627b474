import * as z from "zod";
import { type KubernetesObject, typeOf } from "../../../schemas/kinds/addon/objects.ts";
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

/** Whether its replicas were last set by scaling it, and not by writing the object. */
export function wasScaled({ metadata }: Live): boolean {
  return metadata.managedFields.some((entry) => entry.subresource === "scale" && valueAt(entry, REPLICAS));
}

/** The fields that Slipway has applied, and that no one has changed since. */
export function ownEntry({ metadata }: Live): Record<string, unknown> | undefined {
  return metadata.managedFields.find(({ manager, operation }) => manager === MANAGER && operation === "Apply");
}

/**
 * Changes whenever the object may have stopped matching `inputs`: whoever edits or removes a field takes it out of
 * Slipway's entry in `managedFields`. The UID is stored nowhere, so the digest gives no way to guess a secret.
 */
export function syncDigest(live: Live, inputs: string, isAutoscaled: boolean): string {
  const { uid, deletionTimestamp } = live.metadata;
  const own = ownEntry(live);
  const hasReplicas = isAutoscaled || valueAt(own, REPLICAS) !== undefined;
  const fields = own && withValueAt(own, REPLICAS, undefined);
  return sha256(canonicalJson({ uid, inputs, fields, hasReplicas, deletionTimestamp })).slice(0, 32);
}

/** The seconds after which a Job that has ended deletes itself. */
export function lifetimeOf(object: KubernetesObject): number | undefined {
  const seconds = valueAt(object, ["spec", "ttlSecondsAfterFinished"]);
  return typeOf(object) === "Job.batch" && typeof seconds === "number" ? seconds : undefined;
}
