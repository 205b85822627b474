import { isRecord } from "../../../../schemas/values/path.ts";

/** Each field of an object, parents first, by its path in the notation of `managedFields`. */
export type Fields = Map<string, unknown>;

const SEPARATOR = "\n";
/** In place of a value, for what is merged and not replaced. */
export const MAP = Symbol("map");
export const LIST = Symbol("list");

/** The lists of built-in kinds whose items are merged, and what identifies an item. Every other list is one value. */
const LIST_KEYS: Record<string, string[]> = {
  containers: ["name"],
  initContainers: ["name"],
  env: ["name"],
  volumes: ["name"],
  webhooks: ["name"],
  volumeMounts: ["mountPath"],
  conditions: ["type"],
  ownerReferences: ["uid"],
  ports: ["containerPort", "port", "protocol"],
};
const ATOMIC_MAPS = ["selector", "nodeSelector", "podSelector", "roleRef"];

export function fieldsOf(object: object, isCustom = false): Fields {
  const fields: Fields = new Map();
  const visit = (path: string, name: string, value: unknown): void => {
    const keys = isCustom || !Object.hasOwn(LIST_KEYS, name) ? undefined : LIST_KEYS[name];
    if (Array.isArray(value) && (keys || name === "finalizers")) {
      fields.set(path, LIST);
      for (const item of value) visit(path + SEPARATOR + stepTo(item, keys), "", item);
    } else if (isRecord(value) && (isCustom || !ATOMIC_MAPS.includes(name))) {
      fields.set(path, MAP);
      for (const key of Object.keys(value).sort()) visit(`${path}${SEPARATOR}f:${key}`, key, value[key]);
    } else if (value !== null && value !== undefined) fields.set(path, value);
  };
  visit("", "", object);
  fields.delete("");
  return fields;
}

function stepTo(item: unknown, keys: string[] | undefined): string {
  return keys && isRecord(item)
    ? `k:${JSON.stringify({ protocol: "TCP", ...item }, keys)}`
    : `v:${JSON.stringify(item)}`;
}

export function objectOf(fields: Fields): Record<string, unknown> {
  const root = {};
  const made = new Map<string, unknown>([["", root]]);
  for (const [path, field] of fields) {
    const parent = made.get(parentOf(path));
    const value = field === MAP ? {} : field === LIST ? [] : field;
    if (Array.isArray(parent)) parent.push(value);
    else if (isRecord(parent)) Object.defineProperty(parent, lastStep(path).slice(2), { value, ...PLAIN });
    else continue;
    if (typeof field === "symbol") made.set(path, value);
  }
  return root;
}

const PLAIN = { enumerable: true, writable: true, configurable: true };

export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf(SEPARATOR));
const lastStep = (path: string): string => path.slice(path.lastIndexOf(SEPARATOR) + 1);
export const isItem = (path: string): boolean => !lastStep(path).startsWith("f:");
export const isUnder = (path: string, parent: string): boolean => path.startsWith(parent + SEPARATOR);

/** As a message names it, such as `.spec.replicas`. */
export function dotted(path: string): string {
  return path.replaceAll(`${SEPARATOR}f:`, ".").replaceAll(SEPARATOR, "");
}

/** A field that has others under it is marked with a dot. */
export function toFieldsV1(paths: Iterable<string>): Record<string, unknown> {
  const owned = new Set(paths);
  const root: Record<string, unknown> = {};
  for (const path of [...owned].sort()) {
    let [node, at] = [root, ""];
    for (const step of path.split(SEPARATOR).slice(1)) {
      if (owned.has(at)) node["."] = {};
      node[step] ??= {};
      [node, at] = [node[step] as typeof root, at + SEPARATOR + step];
    }
  }
  return root;
}

export function fromFieldsV1(node: object, path = ""): string[] {
  const entries = Object.entries(node);
  if (entries.length === 0) return path ? [path] : [];
  return entries.flatMap(([step, child]) => (step === "." ? path : fromFieldsV1(child, path + SEPARATOR + step)));
}
