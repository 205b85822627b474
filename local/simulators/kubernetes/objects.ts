import { isRecord } from "../../../schemas/values/path.ts";

export type Labels = Record<string, string>;

export interface FieldsEntry {
  manager: string;
  operation: "Apply" | "Update";
  apiVersion: string;
  time: string;
  fieldsType: "FieldsV1";
  fieldsV1: Record<string, unknown>;
  subresource?: string;
}

export interface Metadata {
  name: string;
  generateName?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Labels;
  annotations?: Labels;
  finalizers?: string[];
  ownerReferences?: { apiVersion: string; kind: string; name: string; uid?: string; controller?: boolean }[];
  managedFields?: FieldsEntry[];
}

export interface KubeObject<Spec = Record<string, unknown>> {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: Spec;
  status?: Record<string, unknown>;
  [field: string]: unknown;
}

export interface User {
  name: string;
  groups: string[];
}

export interface Token {
  user: User;
  expiresAt: number;
  /** The objects that it dies with. */
  boundTo?: string[];
}

export interface DeprecatedUse {
  group: string;
  version: string;
  resource: string;
  /** Such as `1.35`, or empty if no removal is planned. */
  removedIn: string;
}

/** All of one cluster, as plain JSON. */
export interface ClusterState {
  revision: number;
  /** By `PLURAL.GROUP`, and then by `NAMESPACE/NAME`. */
  objects: Record<string, Record<string, KubeObject>>;
  tokens: Record<string, Token>;
  deprecatedUses: DeprecatedUse[];
}

export function emptyCluster(): ClusterState {
  return { revision: 0, objects: {}, tokens: {}, deprecatedUses: [] };
}

/** Kubernetes keeps whole seconds. */
export function timestamp(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

/** RFC 7386. Neither argument is changed. */
export function mergePatch<T>(target: T, patch: unknown): T {
  if (!isRecord(patch)) return patch as T;
  const result = new Map(Object.entries(isRecord(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) result.delete(key);
    else if (value !== undefined) result.set(key, mergePatch(result.get(key), value));
  }
  return Object.fromEntries(result) as T;
}
