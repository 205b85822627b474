import { ok, orNotFound, type Reply } from "../../reply.ts";
import { hasScope } from "../accounts.ts";
import { describeRegion, describeSize, NODE_SIZES, nodeSize, REGIONS, SIZES } from "../catalog.ts";
import type { ClusterRecord, NodeRecord, PoolRecord } from "../state.ts";
import { describeVersion, newestFirst } from "../versions.ts";
import { describePool, nodeName } from "../views.ts";
import { timestamp } from "../wire.ts";
import { type Call, paged, type Route } from "./route.ts";

/** What an account may have, and how much of it is in use. */
export const accountRoutes: Route[] = [
  { method: "GET", path: "/v2/account", scopes: ["account:read"], handle: account },
  { method: "GET", path: "/v2/kubernetes/options", scopes: ["kubernetes:read"], handle: options },
  { method: "GET", path: "/v2/sizes", scopes: ["sizes:read", "regions:read"], handle: listSizes },
  { method: "GET", path: "/v2/regions", scopes: ["regions:read"], handle: listRegions },
  { method: "GET", path: "/v2/droplets", scopes: ["droplet:read"], handle: listDroplets },
];

interface Droplet {
  cluster: ClusterRecord;
  pool: PoolRecord;
  node: NodeRecord;
  tags: string[];
}

function account({ team }: Call): Reply {
  return ok({
    account: {
      uuid: team.uuid,
      name: "Sandbox User",
      email: "user@sandbox.invalid",
      email_verified: true,
      droplet_limit: team.dropletLimit,
      floating_ip_limit: 5,
      status: "active",
      status_message: "",
      team: { uuid: team.uuid, name: "Sandbox" },
    },
  });
}

function options({ state }: Call): Reply {
  return ok({
    options: {
      regions: REGIONS,
      versions: newestFirst(state.versions).map(describeVersion),
      sizes: NODE_SIZES.map(({ slug }) => ({ name: slug, slug })),
    },
  });
}

function listSizes(call: Call): Reply {
  return paged(call, "sizes", SIZES, describeSize);
}

function listRegions(call: Call): Reply {
  return paged(call, "regions", REGIONS, ({ slug }) => describeRegion(slug));
}

/** The only Droplets here are nodes. Those with GPUs are listed apart. */
function listDroplets(call: Call): Reply {
  const droplets = call.team.clusters.flatMap((cluster) =>
    cluster.pools.flatMap((pool) => {
      const { tags } = describePool(call, cluster, pool);
      return pool.nodes.map((node): Droplet => ({ cluster, pool, node, tags }));
    }),
  );
  const { tag_name: tag, type } = call.query;
  const matching = droplets
    .filter(({ tags }) => !tag || tags.includes(tag))
    .filter(({ pool }) => Boolean(nodeSize(pool.settings.size)?.gpu) === (type === "gpus"));
  return paged(call, "droplets", matching, (droplet) => describeDroplet(call, droplet));
}

function describeDroplet({ now, grant }: Call, { cluster, pool, node, tags }: Droplet): object {
  const size = orNotFound(nodeSize(pool.settings.size));
  return {
    id: node.dropletId,
    name: nodeName(pool, node),
    status: node.readyAt <= now ? "active" : "new",
    created_at: timestamp(node.createdAt),
    region: describeRegion(cluster.region),
    vpc_uuid: cluster.network.vpc_uuid,
    tags: hasScope(grant, "tag:read") ? tags : [],
    size_slug: size.slug,
    size: describeSize(size),
    vcpus: size.vcpus,
    memory: size.memoryGiB * 1024,
    disk: size.diskGiB,
    image: { name: `do-kube-${cluster.version}` },
    networks: { v4: [], v6: [] },
    locked: false,
    features: [],
    backup_ids: [],
    snapshot_ids: [],
    volume_ids: [],
    next_backup_window: null,
  };
}
