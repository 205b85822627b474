import * as z from "zod";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";

// The stored credential is a token of this account. Deleting the account revokes every copy.

export const ACCOUNT = { name: "slipway-break-glass", namespace: "kube-system" };
export const ACCOUNT_PATH = `/api/v1/namespaces/${ACCOUNT.namespace}/serviceaccounts/${ACCOUNT.name}`;
export const BINDING_PATH = `/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/${ACCOUNT.name}`;

export const identifiedSchema = z.object({ metadata: z.object({ uid: z.string() }) });

/** The account's UID, which its tokens name. It is empty unless both the account and its binding are there. */
export async function accountIn(api: Kubernetes): Promise<string> {
  const binding = await api.get(BINDING_PATH, identifiedSchema);
  return (binding && (await api.get(ACCOUNT_PATH, identifiedSchema))?.metadata.uid) ?? "";
}

/** Changes when the cluster or the account is another one, or the cluster is to be reached or named another way. */
export function kubeconfigSource(
  { server, names }: { server: string; names: { cluster: string; user: string } },
  caDigest: string | undefined,
  account: string,
): string {
  return [caDigest, server, names.cluster, names.user, `account=${account}`].join(" ");
}

/** A certificate, which earlier releases stored, has none. */
export function accountOf(source: string | undefined): string | undefined {
  return / account=(\S+)$/.exec(source ?? "")?.[1];
}
