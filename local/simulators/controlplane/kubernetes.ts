import { listAt, valueAt } from "../../../schemas/values/path.ts";
import { MASTERS } from "../kubernetes/api/rbac.ts";
import type { Machine } from "../kubernetes/controllers/nodes.ts";
import type { Host } from "../kubernetes/index.ts";
import { isLiveKey, nameOfKey } from "./service-accounts.ts";
import type { CplnState, Org, Stored } from "./state.ts";
import { providerOf } from "./timeline.ts";

/** What mk8s clusters run on. Every key of a service account in the cluster's org is an administrator's. */
export function kubernetesHost(state: CplnState, now: () => number): Host {
  const isUp = ({ readyAt = 0, goneAt = Infinity }: Stored): boolean => readyAt <= now() && now() < goneAt;
  const find = (id: string): { org: Org; cluster: Stored } | undefined =>
    state.orgs.flatMap((org) =>
      org.stored.flatMap((cluster) => (cluster.object.id === id && isUp(cluster) ? { org, cluster } : [])),
    )[0];
  return {
    serves: (id) => find(id) !== undefined,
    platformOf: (id) => ({
      now,
      version: () => `v${valueAt(find(id)?.cluster.object, ["spec", "version"]) ?? "1.34.2"}`,
      machines: () => machinesOf(find(id)?.cluster),
      userOf(token) {
        const org = find(id)?.org;
        return org && isLiveKey(org, token) ? { name: nameOfKey(token), groups: [MASTERS] } : undefined;
      },
    }),
  };
}

/** A pool has its least size. One whose machines are joined by hand has one. */
function machinesOf(cluster: Stored | undefined): Machine[] {
  return listAt(providerOf(cluster?.object).fields, ["nodePools"]).flatMap((pool) =>
    Array.from({ length: Number(valueAt(pool, ["minSize"]) ?? 1) }, (_, index) => ({
      name: `${valueAt(pool, ["name"])}-${index + 1}`,
      joinedAt: cluster?.readyAt,
    })),
  );
}
