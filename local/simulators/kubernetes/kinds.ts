import type { KubeObject } from "./objects.ts";

/** A kind, in one version of its group. */
export interface ResourceType {
  group: string;
  version: string;
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  /** The top-level fields beside `apiVersion`, `kind` and `metadata`. Undefined if any is taken. */
  fields: string[] | undefined;
  hasStatus: boolean;
  isCustom?: boolean;
  isDeprecated?: boolean;
}

const USUAL = "spec status";
const BINDING = "roleRef subjects";
const STORAGE_CLASS =
  "provisioner parameters reclaimPolicy mountOptions allowVolumeExpansion volumeBindingMode allowedTopologies";

/** Each kind with its top-level fields. A leading slash marks one that has no namespace. */
const BUILT_IN: Record<string, Record<string, string>> = {
  v1: {
    "/Namespace": USUAL,
    "/Node": USUAL,
    "/PersistentVolume": USUAL,
    ConfigMap: "data binaryData immutable",
    Endpoints: "subsets",
    Event: "involvedObject reason message type source count firstTimestamp lastTimestamp",
    LimitRange: "spec",
    PersistentVolumeClaim: USUAL,
    Pod: USUAL,
    ResourceQuota: USUAL,
    Secret: "data stringData type immutable",
    Service: USUAL,
    ServiceAccount: "secrets imagePullSecrets automountServiceAccountToken",
  },
  "admissionregistration.k8s.io/v1": {
    "/MutatingWebhookConfiguration": "webhooks",
    "/ValidatingWebhookConfiguration": "webhooks",
    "/ValidatingAdmissionPolicy": USUAL,
    "/ValidatingAdmissionPolicyBinding": "spec",
  },
  "apiextensions.k8s.io/v1": { "/CustomResourceDefinition": USUAL },
  "apiregistration.k8s.io/v1": { "/APIService": USUAL },
  "apps/v1": { DaemonSet: USUAL, Deployment: USUAL, ReplicaSet: USUAL, StatefulSet: USUAL },
  "autoscaling/v2": { HorizontalPodAutoscaler: USUAL },
  "batch/v1": { CronJob: USUAL, Job: USUAL },
  "coordination.k8s.io/v1": { Lease: "spec" },
  "networking.k8s.io/v1": { "/IngressClass": "spec", Ingress: USUAL, NetworkPolicy: "spec" },
  "node.k8s.io/v1": { "/RuntimeClass": "handler overhead scheduling" },
  "policy/v1": { PodDisruptionBudget: USUAL },
  "rbac.authorization.k8s.io/v1": {
    "/ClusterRole": "rules aggregationRule",
    "/ClusterRoleBinding": BINDING,
    Role: "rules",
    RoleBinding: BINDING,
  },
  "scheduling.k8s.io/v1": { "/PriorityClass": "value globalDefault description preemptionPolicy" },
  "storage.k8s.io/v1": { "/CSIDriver": "spec", "/StorageClass": STORAGE_CLASS },
};

export const BUILT_IN_TYPES: ResourceType[] = Object.entries(BUILT_IN).flatMap(([apiVersion, kinds]) =>
  Object.entries(kinds).map(([marked, fields]) => {
    const [version = "", group = ""] = apiVersion.split("/").reverse();
    const kind = marked.replace("/", "");
    const plural = `${kind.toLowerCase().replace(/ss$/, "sse").replace(/y$/, "ie").replace(/s$/, "")}s`;
    const traits = { namespaced: kind === marked, hasStatus: fields === USUAL, isDeprecated: kind === "Endpoints" };
    return { group, version, apiVersion, kind, plural, fields: fields.split(" "), ...traits };
  }),
);

export function builtIn(kind: string): ResourceType {
  const type = BUILT_IN_TYPES.find((type) => type.kind === kind);
  if (!type) throw new Error(`${kind} is not a built-in kind.`);
  return type;
}

export interface DefinitionSpec {
  group: string;
  scope: string;
  names: { kind: string; plural: string };
  versions: {
    name: string;
    served: boolean;
    deprecated?: boolean;
    subresources?: { status?: object };
    schema?: { openAPIV3Schema?: { properties?: object; "x-kubernetes-preserve-unknown-fields"?: boolean } };
  }[];
}

export function typesDefinedBy({ spec }: KubeObject<DefinitionSpec>): ResourceType[] {
  if (!spec) return [];
  const { group, names, scope } = spec;
  return spec.versions.flatMap(({ name: version, served, deprecated, subresources, schema }) => {
    const { properties = {}, "x-kubernetes-preserve-unknown-fields": isOpen } = schema?.openAPIV3Schema ?? {};
    const type = { group, version, apiVersion: `${group}/${version}`, kind: names.kind, plural: names.plural };
    const traits = { namespaced: scope === "Namespaced", hasStatus: !!subresources?.status, isDeprecated: deprecated };
    return served ? { ...type, ...traits, isCustom: true, fields: isOpen ? undefined : Object.keys(properties) } : [];
  });
}

/** As messages name it, such as `deployments.apps`. */
export function qualified({ plural, group }: Pick<ResourceType, "plural" | "group">): string {
  return group ? `${plural}.${group}` : plural;
}
