import { ANY, cannotIgnore, type IgnoredPath, type Objection } from "../ignore.ts";
import { isSecret, type KubernetesObject } from "./objects.ts";

// An add-on's ignored paths are in its objects: `Deployment.web.spec.replicas`.

export function whyNotIgnore([kind = "", , field, part, key = ANY]: IgnoredPath): Objection | undefined {
  if (!/^[A-Z]/.test(kind) || field === undefined || field === ANY) {
    const remedy = "Give the kind, the name or *, and the field, as in Deployment.web.spec.replicas.";
    return { message: "is not a field of one of the add-on's objects", remedy };
  }
  if (["apiVersion", "kind", "status"].includes(field)) return cannotIgnore("Slipway never changes it");
  const isOneKey = (part === "labels" || part === "annotations") && key !== ANY && !key.startsWith("slipway-");
  return field === "metadata" && !isOneKey
    ? cannotIgnore("it identifies the object and its owner", "Name one label or annotation of your own.")
    : undefined;
}

/** The paths that are in this object, from its own root. A cluster keeps a Secret's `stringData` in its `data`. */
export function ignoredIn(object: KubernetesObject, paths: readonly IgnoredPath[] = []): IgnoredPath[] {
  return paths
    .filter(([kind, name]) => kind === object.kind && (name === ANY || name === object.metadata.name))
    .map((path) => (isSecret(object) && path[2] === "stringData" ? ["data", ...path.slice(3)] : path.slice(2)));
}
