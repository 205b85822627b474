import * as z from "zod";
import { CRD, groupOf, type KubernetesObject, type Typed, typeOf } from "../../../schemas/kinds/addon/objects.ts";
import { isRecord } from "../../../schemas/values/path.ts";

/** Where an object is in a cluster's API. It has a namespace only if its kind has them. */
export const addressSchema = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  plural: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
});
export type Address = z.infer<typeof addressSchema>;

export function versionPath(apiVersion: string): string {
  return `/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`;
}

export function pathOf({ apiVersion, namespace, plural, name }: Address): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return `${versionPath(apiVersion)}${scope}/${plural}/${encodeURIComponent(name)}`;
}

/** The same in every version of an API. */
export function idOf(address: Omit<Address, "plural">): string {
  return [typeOf(address), address.namespace, address.name].filter(Boolean).join("/");
}

const WORKLOADS = ["Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch", "Pod"];

export const isWorkload = (object: Typed): boolean => WORKLOADS.includes(typeOf(object));

/** Objects are applied in this order, and deleted in the reverse. Each goes in the first tier that it fits. */
const TIERS: ((object: Typed) => boolean)[] = [
  (object) => ["Namespace", CRD].includes(typeOf(object)),
  (object) => isBuiltIn(object) && !isWorkload(object) && !extendsApi(object),
  isWorkload,
  // A webhook would refuse the very workload that is to serve it.
  extendsApi,
  // Custom resources need their controllers, to be admitted and to be finalized.
  () => true,
];

function isBuiltIn(object: Typed): boolean {
  return !groupOf(object).includes(".") || groupOf(object).endsWith(".k8s.io");
}

function extendsApi(object: Typed): boolean {
  return ["admissionregistration.k8s.io", "apiregistration.k8s.io"].includes(groupOf(object));
}

/** Namespaces and CRDs are the first tier. A tier may be empty. */
export function inTiers<Item>(items: Item[], objectOf: (item: Item) => Typed): Item[][] {
  return TIERS.map((tier) => items.filter((item) => TIERS.find((fits) => fits(objectOf(item))) === tier));
}

/** Server-side apply records who owns `stringData`, which is never stored, so it would never prune such a key. */
export function withDataEncoded({ stringData, ...secret }: KubernetesObject): KubernetesObject {
  if (!isRecord(stringData)) return { ...secret, stringData: stringData ?? undefined };
  const entries = Object.entries(stringData);
  const isText = ([, value]: [string, unknown]): boolean => typeof value === "string";
  const encoded = entries.filter(isText).map(([key, text]) => [key, Buffer.from(String(text)).toString("base64")]);
  // What is not text stays, for the server to refuse.
  const others = entries.filter((entry) => !isText(entry));
  return {
    ...secret,
    data: { ...(isRecord(secret.data) && secret.data), ...Object.fromEntries(encoded) },
    ...(others.length > 0 && { stringData: Object.fromEntries(others) }),
  };
}
