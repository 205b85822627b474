import { valueAt } from "../../values/path.ts";
import { holdsData, type KubernetesObject, type Typed, typeOf } from "./objects.ts";

export type HookEvent = `${"pre" | "post"}-${"install" | "upgrade" | "delete"}`;

/** What Helm's annotations say of an object. */
export interface Hook {
  events: string[];
  weight: number;
  deletedOn: string[];
}

function annotation(object: unknown, name: string): string[] {
  const text = String(valueAt(object, ["metadata", "annotations", `helm.sh/${name}`]) ?? "");
  return text.split(",").flatMap((word) => word.trim().toLowerCase() || []);
}

export function hookOf(object: KubernetesObject): Hook | undefined {
  const events = annotation(object, "hook");
  const [weight] = annotation(object, "hook-weight");
  const deletesItself = valueAt(object, ["spec", "ttlSecondsAfterFinished"]) !== undefined;
  const deletedOn = [...annotation(object, "hook-delete-policy"), ...(deletesItself ? ["hook-succeeded"] : [])];
  return events.length > 0 ? { events, weight: Number(weight) || 0, deletedOn } : undefined;
}

/** It is waited for until it has ended. Any other hook is done once it exists. */
export const isWorkloadHook = (object: Typed): boolean => ["Job.batch", "Pod"].includes(typeOf(object));

/** A hook that is there from the install on, and is kept up to date, such as the Secret of a migration. */
export function isLasting(object: KubernetesObject): boolean {
  const { events = [], deletedOn = [] } = hookOf(object) ?? {};
  const isAlways = ["-install", "-upgrade"].every((ending) => events.some((event) => event.endsWith(ending)));
  return isAlways && !isWorkloadHook(object) && !deletedOn.includes("hook-succeeded");
}

export function isTest(object: KubernetesObject): boolean {
  return hookOf(object)?.events.every((event) => event.startsWith("test")) === true;
}

/** It stays in the cluster when it leaves the spec. */
export function isKept(object: unknown): boolean {
  return annotation(object, "resource-policy").includes("keep");
}

/** Completes a sentence that starts with the object. */
export function whyUnsupported(object: KubernetesObject): string | undefined {
  const { events = [], deletedOn = [] } = hookOf(object) ?? {};
  // A rollback is an upgrade to an earlier spec.
  const forRollback = events.find((event) => !events.includes(event.replace("rollback", "upgrade")));
  if (forRollback) return `is a ${forRollback} hook, and a rollback runs only the upgrade hooks`;
  const isDeleted = deletedOn.some((policy) => policy !== "before-hook-creation");
  return isDeleted && holdsData(object)
    ? "is a hook that holds data, and would be deleted without approval"
    : undefined;
}
