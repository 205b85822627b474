import { formatRef } from "../../schemas/kinds/registry.ts";
import type { ApiClient } from "../api.ts";
import { ClientError } from "../errors.ts";
import { requestKubeconfig } from "../kubeconfig.ts";
import { toRef } from "./arguments.ts";
import type { Open } from "./resources.ts";
import type { AccessOptions, ClusterAccess } from "./types.ts";

const clusterIn = async (api: ApiClient, { cluster }: AccessOptions): Promise<string | undefined> =>
  cluster === undefined ? undefined : formatRef(await toRef(api, cluster));

export function accessOver(open: Open): ClusterAccess {
  return {
    async kubeconfig(cluster, options = {}) {
      const { api, io } = open(options);
      const { role = "admin", namespace } = options;
      const { text, notice } = await requestKubeconfig(api, await toRef(api, cluster), { role, namespace });
      if (notice) io.notify({ type: "warning", text: notice });
      return text;
    },

    async list(options = {}) {
      const { api } = open(options);
      return await api.list("listAccess", { cluster: await clusterIn(api, options) });
    },

    async revoke(whose, options = {}) {
      const { api } = open(options);
      const { items } = await api.call("revokeAccess", { body: { ...whose, cluster: await clusterIn(api, options) } });
      const left = items.filter(({ state }) => state !== "Revoked");
      if (left.length === 0) return items;
      const message = `Not revoked: ${left.map(({ person, cluster, via }) => `${person} in ${cluster} (${via})`).join(", ")}.`;
      throw new ClientError("NotRevoked", message, "The sweep keeps trying for tokens. The others cannot be revoked.");
    },
  };
}
