import * as z from "zod";
import { ok, orNotFound, type SimulatedReply } from "../../reply.ts";
import { hasScope } from "../accounts.ts";
import {
  describeRegion,
  describeSize,
  describeVersion,
  NODE_SIZES,
  newestFirst,
  nodeSize,
  REGIONS,
  SIZES,
} from "../catalog.ts";
import { unprocessable } from "../errors.ts";
import { parse } from "../requests.ts";
import type { ClusterRecord, NodeRecord, PoolRecord, Team } from "../state.ts";
import { describePool, nodeName } from "../views.ts";
import { timestamp } from "../wire.ts";
import { type DoCall, type DoRoute, findCluster, paged, route } from "./route.ts";

/** What an account may have, and how much of it is in use. */
export const accountRoutes: DoRoute[] = [
  route("GET", "/v2/account", ["account:read"], account),
  route("GET", "/v2/kubernetes/options", ["kubernetes:read"], options),
  route("GET", "/v2/sizes", ["sizes:read", "regions:read"], (call) => paged(call, "sizes", SIZES, describeSize)),
  route("GET", "/v2/regions", ["regions:read"], (call) =>
    paged(call, "regions", REGIONS, ({ slug }) => describeRegion(slug)),
  ),
  route("GET", "/v2/droplets", ["droplet:read"], listDroplets),
];

interface Droplet {
  cluster: ClusterRecord;
  pool: PoolRecord;
  node: NodeRecord;
  tags: string[];
}

function account({ team }: DoCall): SimulatedReply {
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

function options({ state }: DoCall): SimulatedReply {
  return ok({
    options: {
      regions: REGIONS,
      versions: newestFirst(state.versions).map(describeVersion),
      sizes: NODE_SIZES.map(({ slug }) => ({ name: slug, slug })),
    },
  });
}

/** The only Droplets here are nodes. Those with GPUs are listed apart. */
function listDroplets(call: DoCall): SimulatedReply {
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

function describeDroplet({ now, grant }: DoCall, { cluster, pool, node, tags }: Droplet): object {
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

export const tagRoutes: DoRoute[] = [
  route("GET", "/v2/tags", ["tag:read"], (call) =>
    paged(call, "tags", call.team.tags, (name) => describeTag(call.team, name)),
  ),
];

function describeTag(team: Team, name: string): object {
  const taggable = team.clusters.flatMap((cluster) => [
    cluster.settings,
    ...cluster.pools.map((pool) => pool.settings),
  ]);
  return { name, resources: { count: taggable.filter(({ tags }) => tags.includes(name)).length } };
}

const registryRequest = z.object({
  cluster_uuids: z.array(z.string()).min(1),
  registries: z.array(z.string()).nullish(),
});

// The newer, plural path differs only in that its callers name the registries.
export const registryRoutes = ["/v2/kubernetes/registry", "/v2/kubernetes/registries"].flatMap((path): DoRoute[] => [
  route("POST", path, ["kubernetes:create", "kubernetes:update"], add),
  route("DELETE", path, ["kubernetes:update"], remove),
]);

function add(call: DoCall): SimulatedReply {
  const { cluster_uuids, registries } = parse(registryRequest, call.body);
  const names = registries?.length ? registries : [call.team.registries[0] ?? "sandbox"];
  if (!call.settings.assumePrerequisites && !names.every((name) => call.team.registries.includes(name))) {
    throw unprocessable("the container registry does not exist");
  }
  return changeRegistries(call, cluster_uuids, (current) => [...new Set([...current, ...names])]);
}

function remove(call: DoCall): SimulatedReply {
  const { cluster_uuids, registries } = parse(registryRequest, call.body);
  return changeRegistries(call, cluster_uuids, (current) =>
    registries?.length ? current.filter((name) => !registries.includes(name)) : [],
  );
}

function changeRegistries(call: DoCall, clusterIds: string[], change: (current: string[]) => string[]): SimulatedReply {
  // All are looked up first, so that one unknown ID changes nothing.
  for (const cluster of clusterIds.map((id) => findCluster(call, id))) {
    cluster.registries = change(cluster.registries);
    cluster.staleViews = [];
  }
  return { status: 204 };
}
