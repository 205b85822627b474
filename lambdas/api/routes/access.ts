import { listAccess, revokeAccess } from "../../engine/requests/access.ts";
import { personalKubeconfig, storedKubeconfig } from "../../engine/requests/kubeconfig.ts";
import type { Handlers } from "../request.ts";

export const accessHandlers = {
  getKubeconfig: ({ ports, caller: person }, cluster) => personalKubeconfig(ports, { cluster, person, role: "admin" }),
  getRoleKubeconfig: ({ ports, caller: person }, { role, ...cluster }) =>
    personalKubeconfig(ports, { cluster, person, role }),
  getNamespaceKubeconfig: ({ ports, caller: person }, { role, namespace, ...cluster }) =>
    personalKubeconfig(ports, { cluster, person, role, namespace }),
  breakGlass: ({ ports, caller: person }, cluster) => storedKubeconfig(ports, { cluster, person }),

  listAccess: ({ ports }, { cluster, cursor }) => listAccess(ports, cluster, cursor),
  revokeAccess: async ({ ports, caller }, { body }) => ({ items: await revokeAccess(ports, body, caller) }),
} satisfies Partial<Handlers>;
