import type { Scope } from "../../../schemas/api/access.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import { listAccess, revokeAccess } from "../../engine/requests/access.ts";
import { personalKubeconfig, storedKubeconfig } from "../../engine/requests/kubeconfig.ts";
import type { Handlers, RequestContext } from "../request.ts";

export const accessHandlers = {
  getKubeconfig: (context, cluster) => kubeconfigFor(context, { ...cluster, role: "admin" }),
  getRoleKubeconfig: kubeconfigFor,
  getNamespaceKubeconfig: kubeconfigFor,
  breakGlass: ({ ports, caller: person }, cluster) => storedKubeconfig(ports, { cluster, person }),

  listAccess: ({ ports }, { cluster, cursor }) => listAccess(ports, cluster, cursor),
  revokeAccess: async ({ ports, caller }, { body }) => ({ items: await revokeAccess(ports, body, caller) }),
} satisfies Partial<Handlers>;

function kubeconfigFor(context: RequestContext, { role, namespace, ...cluster }: Ref & Scope): Promise<string> {
  const { ports, caller: person, isByGrant } = context;
  return personalKubeconfig(ports, { cluster, person, role, namespace, isByGrant });
}
