import { isDeepStrictEqual } from "node:util";
import { isRecord, listAt, valueAt } from "../../../../schemas/values/path.ts";
import { qualified, type ResourceType } from "../kinds.ts";
import { type KubeObject, mergePatch } from "../objects.ts";
import type { ObjectStore } from "../store.ts";
import { invalid, refusal } from "./refusals.ts";

const DEFAULTS: Record<string, object> = {
  Deployment: { spec: { replicas: 1, progressDeadlineSeconds: 600, strategy: { type: "RollingUpdate" } } },
  StatefulSet: { spec: { replicas: 1, updateStrategy: { type: "RollingUpdate" } } },
  DaemonSet: { spec: { updateStrategy: { type: "RollingUpdate" } } },
  Job: { spec: { backoffLimit: 6 } },
  Namespace: { spec: { finalizers: ["kubernetes"] }, status: { phase: "Active" } },
  Node: { spec: {} },
  PersistentVolumeClaim: { status: { phase: "Pending" } },
  Pod: { status: { phase: "Pending" } },
  Secret: { type: "Opaque" },
  Service: { spec: { type: "ClusterIP" }, status: { loadBalancer: {} } },
};

const REQUIRED: Record<string, string[]> = {
  CustomResourceDefinition: ["spec.group", "spec.names.kind", "spec.names.plural", "spec.scope", "spec.versions"],
  DaemonSet: ["spec.selector", "spec.template.spec.containers"],
  Deployment: ["spec.selector", "spec.template.spec.containers"],
  StatefulSet: ["spec.selector", "spec.template.spec.containers"],
  Job: ["spec.template.spec.containers"],
  Pod: ["spec.containers"],
  ClusterRoleBinding: ["roleRef.name"],
  RoleBinding: ["roleRef.name"],
};

const IMMUTABLE: Record<string, string[]> = {
  DaemonSet: ["spec.selector"],
  Deployment: ["spec.selector"],
  StatefulSet: ["spec.selector", "spec.serviceName", "spec.volumeClaimTemplates"],
  Job: ["spec.template"],
  Secret: ["type"],
  ClusterRoleBinding: ["roleRef"],
  RoleBinding: ["roleRef"],
};

const SUBDOMAIN = /^[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$/;
const LABEL_VALUE = /^([a-z0-9]([-\w.]{0,61}[a-z0-9])?)?$/i;

/** Server-side apply answers these with a 500, as the real server does. */
export function checkTypes(type: ResourceType, object: KubeObject): void {
  const known = type.fields && ["apiVersion", "kind", "metadata", ...type.fields];
  const unknown = known && Object.keys(object).find((field) => !known.includes(field));
  const maps = ["metadata.labels", "metadata.annotations", ...(type.isCustom ? [] : ["data", "stringData"])];
  const texts = maps.flatMap((path) =>
    Object.entries(at(object, path) ?? {}).flatMap(([key, value]) =>
      typeof (value ?? "") === "string" ? [] : `.${path}.${key}: expected string, got ${JSON.stringify(value)}`,
    ),
  );
  const replicas = type.isCustom ? 0 : (at(object, "spec.replicas") ?? 0);
  const fault =
    (unknown && `.${unknown}: field not declared in schema`) ??
    (typeof replicas === "number"
      ? texts[0]
      : `.spec.replicas: expected numeric (int or float), got ${typeof replicas}`);
  if (!fault) return;
  const { namespace = "", name } = object.metadata;
  const subject = `${namespace}/${name}; ${type.group}/${type.version}, Kind=${type.kind}`;
  throw refusal(500, undefined, `failed to create typed patch object (${subject}): ${fault}`);
}

export function withDefaults(type: ResourceType, object: KubeObject): KubeObject {
  if (type.isCustom) return object;
  const { stringData, ...rest } = mergePatch<Partial<KubeObject>>(
    { ...(type.hasStatus && { status: {} }), ...DEFAULTS[type.kind] },
    object,
  );
  const encoded = Object.entries(stringData ?? {}).map(([key, text]) => [
    key,
    Buffer.from(`${text}`).toString("base64"),
  ]);
  const additions = {
    ...(encoded.length > 0 && { data: Object.fromEntries(encoded) }),
    ...(type.kind === "Namespace" && { metadata: { labels: { "kubernetes.io/metadata.name": object.metadata.name } } }),
  };
  const whole = mergePatch(rest as KubeObject, additions);
  const ifEmpty = (path: string): null | undefined => (isDeepStrictEqual(at(whole, path), {}) ? null : undefined);
  const metadata = { labels: ifEmpty("metadata.labels"), annotations: ifEmpty("metadata.annotations") };
  return mergePatch(whole, { metadata, data: ifEmpty("data") });
}

export function validate(type: ResourceType, object: KubeObject, live: KubeObject | undefined): void {
  const { name = "", labels = {} } = object.metadata;
  const rules = (table: Record<string, string[]>): string[] => (type.isCustom ? [] : (table[type.kind] ?? []));
  const fixed = live ? [...rules(IMMUTABLE), ...(live.immutable ? ["data", "immutable"] : [])] : [];
  const [fault] = [
    SUBDOMAIN.test(name) || type.group === "rbac.authorization.k8s.io"
      ? []
      : `metadata.name: Invalid value: "${name}": a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.'`,
    Object.values(labels).flatMap((value) =>
      LABEL_VALUE.test(value) ? [] : `metadata.labels: Invalid value: "${value}"`,
    ),
    rules(REQUIRED).flatMap((path) => (at(object, path) === undefined ? `${path}: Required value` : [])),
    listAt(object, ["spec", "template", "spec", "containers"]).flatMap((container, index) =>
      type.isCustom || valueAt(container, ["image"])
        ? []
        : `spec.template.spec.containers[${index}].image: Required value`,
    ),
    fixed.flatMap((path) =>
      isDeepStrictEqual(at(object, path), at(live, path)) ? [] : `${path}: Invalid value: field is immutable`,
    ),
  ].flat();
  if (fault) throw invalid(type, name, fault);
}

export function requireNamespace(store: ObjectStore, type: ResourceType, { metadata }: KubeObject): void {
  const { name, namespace } = metadata;
  if (namespace === undefined) return;
  const home = store.get("Namespace", { name: namespace });
  if (!home) throw refusal(404, "NotFound", `namespaces "${namespace}" not found`);
  if (!home.metadata.deletionTimestamp) return;
  const why = `unable to create new content in namespace ${namespace} because it is being terminated`;
  throw refusal(403, "Forbidden", `${qualified(type)} "${name}" is forbidden: ${why}`);
}

export function asObject(body: unknown): KubeObject {
  if (!isRecord(body)) throw refusal(400, "BadRequest", "the request's body is not an object");
  return { ...body, metadata: isRecord(body.metadata) ? body.metadata : {} } as unknown as KubeObject;
}

function at(object: unknown, path: string): unknown {
  return valueAt(object, path.split("."));
}
