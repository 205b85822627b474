import { randomUUID } from "node:crypto";

export const KINDS = ["mk8s", "gvc", "location", "secret", "serviceaccount"] as const;
export type ObjectKind = (typeof KINDS)[number];

export const CHILD_KINDS = ["workload", "volumeset", "identity"] as const;
export type ChildKind = (typeof CHILD_KINDS)[number];

export type Fields = Record<string, unknown>;

/** A service account's key as the account lists it. Its name is the part of the key before the first dot. */
export interface WireKey {
  name: string;
  description: string;
  created: string;
}

export interface WireObject extends Fields {
  id: string;
  kind: string;
  name: string;
  description: string;
  tags: Record<string, string | number>;
  /** The revision. A cluster's Kubernetes version is in `spec`. */
  version: number;
  created: string;
  lastModified: string;
  links: { rel: string; href: string }[];
  alias?: string;
  origin?: string;
  spec?: Fields;
  status?: Fields;
  data?: unknown;
  keys?: WireKey[];
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value at a dotted path, if there is one. */
export function valueAt(root: unknown, path: string): unknown {
  return path.split(".").reduce((node, key) => (isFields(node) ? node[key] : undefined), root);
}

export function fieldsAt(root: unknown, path: string): Fields {
  const value = valueAt(root, path);
  return isFields(value) ? value : {};
}

/** A new object with nothing but what every kind has. `parent` is the link of its org or its GVC. */
export function envelope(parent: string, kind: string, name: string, now: number): WireObject {
  const created = new Date(now).toISOString();
  const links = [{ rel: "self", href: `${parent}/${kind}/${name}` }];
  const [, , org, , gvc] = parent.split("/");
  if (org) links.push({ rel: "org", href: `/org/${org}` });
  if (gvc) links.push({ rel: "gvc", href: parent });
  return {
    id: randomUUID(),
    kind,
    name,
    description: name,
    tags: {},
    version: 1,
    created,
    lastModified: created,
    links,
  };
}

export function selfLink({ links }: WireObject): string {
  return links.find(({ rel }) => rel === "self")?.href ?? "";
}

export function raiseVersion(object: WireObject, now: number): void {
  object.version += 1;
  object.lastModified = new Date(now).toISOString();
}

/** A copy for a reply, without a secret's data. */
export function concealed({ data: _, ...object }: WireObject): WireObject {
  return structuredClone(object);
}
