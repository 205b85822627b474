import { listAt, valueAt } from "../../../../schemas/values/path.ts";
import { BUILT_IN_TYPES, qualified } from "../kinds.ts";
import type { KubeObject, User } from "../objects.ts";
import type { Call } from "./call.ts";
import { refusal } from "./refusals.ts";

interface Rule {
  verbs: string[];
  apiGroups?: string[];
  resources?: string[];
  resourceNames?: string[];
}

export const MASTERS = "system:masters";

const RBAC = "rbac.authorization.k8s.io";
const READ = ["get", "list", "watch"];
const ALL = [...READ, "create", "update", "patch", "delete", "deletecollection"];
const EVERYDAY = BUILT_IN_TYPES.filter(
  ({ namespaced, group, kind }) => namespaced && group !== RBAC && kind !== "Secret",
);
const apiGroups = [...new Set(EVERYDAY.map(({ group }) => group))];
const everyday = EVERYDAY.map(({ plural }) => plural);
const writable = everyday.filter((plural) => !["limitranges", "resourcequotas"].includes(plural));
const forEditors = ["secrets", "pods/eviction", "serviceaccounts/token", "deployments/scale", "statefulsets/scale"];

const view: Rule[] = [{ verbs: READ, apiGroups, resources: [...everyday, "namespaces", "pods/log"] }];
const edit: Rule[] = [...view, { verbs: ALL, apiGroups, resources: [...writable, ...forEditors] }];

export const DEFAULT_ROLES: Record<string, Rule[]> = {
  view,
  edit,
  admin: [...edit, { verbs: ALL, apiGroups: [RBAC], resources: ["roles", "rolebindings"] }],
  "cluster-admin": [{ verbs: ["*"], apiGroups: ["*"], resources: ["*"] }],
};

export function authorize(call: Call, user: User): void {
  if (user.groups.includes(MASTERS)) return;
  const { store, type, name, subresource } = call;
  const namespace = type.kind === "Namespace" ? name : call.namespace;
  const verb = verbOf(call);
  const resource = subresource ? `${type.plural}/${subresource}` : type.plural;
  const covers = (list: string[] | undefined, item: string): boolean =>
    !!list?.some((each) => [item, "*"].includes(each));
  const allows = (rule: Rule): boolean =>
    covers(rule.verbs, verb) &&
    covers(rule.apiGroups, type.group) &&
    covers(rule.resources, resource) &&
    (rule.resourceNames?.includes(name) ?? true);

  const bindings = [...store.list("ClusterRoleBinding"), ...(namespace ? store.list("RoleBinding", namespace) : [])];
  const roles = bindings.flatMap((binding) => {
    const { kind, name } = binding.roleRef as { kind: string; name: string };
    const role = kind === "Role" ? store.get(kind, { name, namespace }) : store.get("ClusterRole", { name });
    return (binds(binding, user) && role) || [];
  });
  if (roles.some((role) => (listAt(role, ["rules"]) as Rule[]).some(allows))) return;
  const subject = name ? `${qualified(type)} "${name}"` : qualified(type);
  const scope = namespace ? `in the namespace "${namespace}"` : "at the cluster scope";
  const deed = `${verb} resource "${resource}" in API group "${type.group}" ${scope}`;
  throw refusal(403, "Forbidden", `${subject} is forbidden: User "${user.name}" cannot ${deed}`);
}

function verbOf({ method, name }: Call): string {
  const verbs = {
    GET: name ? "get" : "list",
    POST: "create",
    PUT: "update",
    DELETE: name ? "delete" : "deletecollection",
  };
  return verbs[method as keyof typeof verbs] ?? method.toLowerCase();
}

function binds(binding: KubeObject, user: User): boolean {
  return listAt(binding, ["subjects"]).some((subject) => {
    const [kind, name, namespace] = ["kind", "name", "namespace"].map((field) => valueAt(subject, [field]));
    if (kind === "Group") return [...user.groups, "system:authenticated"].includes(`${name}`);
    return user.name === (kind === "User" ? name : `system:serviceaccount:${namespace}:${name}`);
  });
}
