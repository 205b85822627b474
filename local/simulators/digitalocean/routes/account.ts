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
import { parse, tagName } from "../requests.ts";
import type { ClusterRecord, NodeRecord, PoolRecord, Team } from "../state.ts";
import { knownTag, registerTag } from "../tags.ts";
import { describePool, nodeName } from "../views.ts";
import { timestamp } from "../wire.ts";
import { type DoCall, type DoRoute, findCluster, paged } from "./route.ts";

/** What an account may have, and how much of it is in use. */
export const accountRoutes: DoRoute[] = [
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

function listSizes(call: DoCall): SimulatedReply {
  return paged(call, "sizes", SIZES, describeSize);
}

function listRegions(call: DoCall): SimulatedReply {
  return paged(call, "regions", REGIONS, ({ slug }) => describeRegion(slug));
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

const tagCreate = z.object({ name: tagName });

export const tagRoutes: DoRoute[] = [
  { method: "GET", path: "/v2/tags", scopes: ["tag:read"], handle: list },
  { method: "POST", path: "/v2/tags", scopes: ["tag:create"], handle: create },
  { method: "GET", path: "/v2/tags/:tag", scopes: ["tag:read"], handle: get },
  { method: "DELETE", path: "/v2/tags/:tag", scopes: ["tag:delete"], handle: destroy },
];

function list(call: DoCall): SimulatedReply {
  return paged(call, "tags", call.team.tags, (name) => describeTag(call.team, name));
}

function create(call: DoCall): SimulatedReply {
  const name = registerTag(call, parse(tagCreate, call.body).name);
  return { status: 201, body: { tag: describeTag(call.team, name) } };
}

function get(call: DoCall): SimulatedReply {
  return ok({ tag: describeTag(call.team, findTag(call)) });
}

/** Deleting a tag takes it off everything that has it. */
function destroy(call: DoCall): SimulatedReply {
  const name = findTag(call);
  for (const holder of [call.team, ...taggable(call.team)]) holder.tags = holder.tags.filter((tag) => tag !== name);
  return { status: 204 };
}

function findTag({ team, params }: DoCall): string {
  return orNotFound(knownTag(team, params.tag ?? ""));
}

function taggable(team: Team): { tags: string[] }[] {
  return team.clusters.flatMap((cluster) => [cluster.settings, ...cluster.pools.map((pool) => pool.settings)]);
}

function describeTag(team: Team, name: string): object {
  return { name, resources: { count: taggable(team).filter(({ tags }) => tags.includes(name)).length } };
}

const registryRequest = z.object({
  cluster_uuids: z.array(z.string()).min(1),
  registries: z.array(z.string()).nullish(),
});

// The newer, plural path differs only in that its callers name the registries.
export const registryRoutes = ["/v2/kubernetes/registry", "/v2/kubernetes/registries"].flatMap((path): DoRoute[] => [
  { method: "POST", path, scopes: ["kubernetes:create", "kubernetes:update"], handle: add },
  { method: "DELETE", path, scopes: ["kubernetes:update"], handle: remove },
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
