import * as z from "zod";
import { saying } from "../../values/check.ts";

const required = (example: string): z.ZodString =>
  z.string().refine((text) => text !== "", saying("is empty", `Write it like ${example}.`));

/** It becomes part of a URL, where a slash or dots would lead to another object. */
const pathSegment = z
  .string()
  .refine(
    (text) => /^[^/%]+$/.test(text) && !/^\.\.?$/.test(text),
    saying("is not a name that Kubernetes takes", 'Give one without "/" or "%".'),
  );

/** Checks only what identifies an object. The rest is for the cluster to judge, and is sent as it is written. */
export const objectSchema = z.looseObject({
  apiVersion: z
    .string()
    .refine(
      (text) => /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9]+$/.test(text),
      saying("is not an API version", "Write it like v1 or apps/v1."),
    )
    .describe("As in Kubernetes, such as apps/v1."),
  kind: required("Deployment").describe("As in Kubernetes, such as Deployment."),
  metadata: z
    .looseObject({
      name: pathSegment.describe("The object's name."),
      namespace: z
        .union([pathSegment, z.literal("")])
        .nullish()
        .describe("The default is the add-on's."),
    })
    .describe("As in Kubernetes."),
});
export type KubernetesObject = z.infer<typeof objectSchema>;

export type Typed = Pick<KubernetesObject, "apiVersion" | "kind">;

/** Empty for the core group. */
export function groupOf({ apiVersion }: Typed): string {
  return apiVersion.includes("/") ? apiVersion.replace(/\/.*/, "") : "";
}

/** `Deployment.apps`, or `Secret`. Another group may have a kind of the same name. */
export function typeOf(object: Typed): string {
  return [object.kind, groupOf(object)].filter(Boolean).join(".");
}

export const CRD = "CustomResourceDefinition.apiextensions.k8s.io";

export const isSecret = (object: Typed): boolean => typeOf(object) === "Secret";

const HOLDERS = ["Namespace", CRD, "PersistentVolumeClaim", "PersistentVolume", "StatefulSet.apps"];

/** Deleting it may delete data that no apply brings back. */
export function holdsData(object: Typed): boolean {
  return HOLDERS.includes(typeOf(object));
}

/** `Deployment ingress/traefik` */
export function titleOf(
  kind: string,
  { namespace, name }: { namespace?: string | null | undefined; name: string },
): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
}
