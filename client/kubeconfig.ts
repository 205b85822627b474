import { NOTICE, type Scope } from "../schemas/api/access.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import type { ApiClient } from "./api.ts";

/** The caller's own kubeconfig, and what the service has to say about its credential. */
export async function requestKubeconfig(
  api: ApiClient,
  ref: Ref,
  scope: Scope,
): Promise<{ text: string; notice?: string }> {
  const text = await request(api, ref, scope);
  const [firstLine = ""] = text.split("\n", 1);
  return firstLine.startsWith(NOTICE) ? { text, notice: firstLine.slice(NOTICE.length) } : { text };
}

function request(api: ApiClient, ref: Ref, { role, namespace }: Scope): Promise<string> {
  if (namespace !== undefined) return api.call("getNamespaceKubeconfig", { ...ref, role, namespace });
  return role === "admin" ? api.call("getKubeconfig", ref) : api.call("getRoleKubeconfig", { ...ref, role });
}
