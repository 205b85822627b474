import type { Machine } from "../kubernetes/controllers/nodes.ts";
import type { Host } from "../kubernetes/index.ts";
import type { ClusterRecord, DoWorld } from "./state.ts";
import { catchUpCluster } from "./timeline.ts";
import { nodeName } from "./views.ts";

/** What DigitalOcean's clusters run on. It looks at one cluster only, so that a large fleet stays cheap. */
export function kubernetesHost(present: () => DoWorld): Host {
  const find = (id: string): ClusterRecord | undefined => {
    const world = present();
    const [cluster] = world.state.teams.flatMap(({ clusters }) => clusters.find((each) => each.id === id) ?? []);
    if (cluster) catchUpCluster(world, cluster);
    return cluster && cluster.readyAt <= world.now && world.now < (cluster.goneAt ?? Infinity) ? cluster : undefined;
  };
  return {
    serves: (id) => find(id) !== undefined,
    platformOf: (id) => ({
      now: () => present().now,
      version: () => `v${find(id)?.version.replace(/-do\.\d+$/, "")}`,
      machines: () => machinesOf(find(id), present().now),
    }),
  };
}

function machinesOf(cluster: ClusterRecord | undefined, now: number): Machine[] {
  return (cluster?.pools ?? []).flatMap((pool) =>
    pool.nodes
      .filter(({ readyAt }) => readyAt <= now)
      .map((node) => ({
        name: nodeName(pool, node),
        joinedAt: node.readyAt,
        isCordoned: node.removal && true,
        labels: { ...pool.settings.labels, "doks.digitalocean.com/node-pool": pool.settings.name },
      })),
  );
}
