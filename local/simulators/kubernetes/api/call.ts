import type { ResourceType } from "../kinds.ts";
import type { KubeObject, User } from "../objects.ts";
import type { ObjectStore } from "../store.ts";
import { noSuchPath, notFound } from "./refusals.ts";

export interface ClusterRequest {
  method: string;
  /** Without the query, and without any prefix that leads to the cluster. */
  path: string;
  query: Record<string, string>;
  headers: { accept?: string; authorization?: string; "content-type"?: string; "user-agent"?: string };
  /** Parsed. */
  body?: unknown;
  /** Whom a verified client certificate names. */
  certified?: User | undefined;
}

/** A request for objects of one type. */
export interface Call extends ClusterRequest {
  store: ObjectStore;
  type: ResourceType;
  namespace: string | undefined;
  /** Empty for the collection. */
  name: string;
  subresource: string | undefined;
}

const OBJECT_PATH =
  /^\/(?:api|apis\/(?<group>[^/]+))\/(?<version>[^/]+)(?:\/namespaces\/(?<namespace>[^/]+)(?=\/(?!status$)))?\/(?<plural>[^/]+)(?:\/(?<name>[^/]+))?(?:\/(?<subresource>[^/]+))?$/;

export function route(store: ObjectStore, request: ClusterRequest): Call {
  const {
    group = "",
    version,
    namespace,
    plural,
    name = "",
    subresource,
  } = OBJECT_PATH.exec(request.path)?.groups ?? {};
  const type = store.types().find((type) => type.group === group && type.version === version && type.plural === plural);
  const spansNamespaces = !name && request.method === "GET";
  if (!type || (namespace ? !type.namespaced : type.namespaced && !spansNamespaces)) throw noSuchPath();
  return { ...request, store, type, namespace, name: decodeURIComponent(name), subresource };
}

/** A custom resource is stored once, and shown in the version that is asked for. */
export function find(call: Call): KubeObject | undefined {
  const object = call.store.get(call.type, call);
  return object && { ...object, apiVersion: call.type.apiVersion };
}

export function existing(call: Call): KubeObject {
  const object = find(call);
  if (!object) throw notFound(call.type, call.name);
  return object;
}
