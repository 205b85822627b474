import * as z from "zod";
import { ACCESS_NAMESPACE } from "../../../schemas/api/access.ts";
import type { Identity } from "../../engine/access/ports.ts";
import { NotFoundError } from "../../engine/errors.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";

// An identity is a ServiceAccount, and one binding to a role that Kubernetes has built in.

const RBAC = "rbac.authorization.k8s.io";
const labels = { "app.kubernetes.io/managed-by": "slipway" };
const anything = z.unknown();
const tokenSchema = z.object({ status: z.object({ token: z.string().min(1) }) });

const namespacePath = (namespace: string): string => `/api/v1/namespaces/${namespace}`;
const accountPath = ({ name }: Identity): string => `${namespacePath(ACCESS_NAMESPACE)}/serviceaccounts/${name}`;
const bindingName = ({ name }: Identity): string => `${ACCESS_NAMESPACE}.${name}`;

function bindingPath(identity: Identity): string {
  const { namespace } = identity;
  const collection = namespace ? `namespaces/${namespace}/rolebindings` : "clusterrolebindings";
  return `/apis/${RBAC}/v1/${collection}/${bindingName(identity)}`;
}

export async function issueToken(
  api: Kubernetes,
  identity: Identity,
  { seconds, hasNamespace }: { seconds: number; hasNamespace: boolean },
): Promise<string> {
  const { name, person, role, namespace } = identity;
  if (namespace && !(await api.get(namespacePath(namespace), z.object({})))) {
    throw new NotFoundError(`The cluster has no namespace ${namespace}.`, "Check its name, or have it made first.");
  }
  if (!hasNamespace) {
    const home = { apiVersion: "v1", kind: "Namespace", metadata: { name: ACCESS_NAMESPACE, labels } };
    await api.apply(namespacePath(ACCESS_NAMESPACE), home, anything);
  }

  const marks = { labels, annotations: { "slipway/person": person } };
  const account = {
    apiVersion: "v1",
    kind: "ServiceAccount",
    metadata: { name, namespace: ACCESS_NAMESPACE, ...marks },
    automountServiceAccountToken: false,
  };
  const binding = {
    apiVersion: `${RBAC}/v1`,
    kind: namespace ? "RoleBinding" : "ClusterRoleBinding",
    metadata: { name: bindingName(identity), namespace, ...marks },
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role === "admin" && !namespace ? "cluster-admin" : role },
    subjects: [{ kind: "ServiceAccount", name, namespace: ACCESS_NAMESPACE }],
  };
  await api.apply(accountPath(identity), account, anything);
  await api.apply(bindingPath(identity), binding, anything);

  const body = { apiVersion: "authentication.k8s.io/v1", kind: "TokenRequest", spec: { expirationSeconds: seconds } };
  return (await api.send("POST", `${accountPath(identity)}/token`, tokenSchema, { body })).status.token;
}

/** Without the binding a token has no rights at once. Without the account it is refused, within ten seconds. */
export async function removeIdentity(api: Kubernetes, identity: Identity): Promise<void> {
  await api.delete(bindingPath(identity)).finally(() => api.delete(accountPath(identity)));
}
