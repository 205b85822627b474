import { ok, orNotFound, type Reply } from "../../reply.ts";
import { addPools, checkNotDeleting, deletePool, resizePool, updatePool } from "../pools.ts";
import { parse, poolCreate, poolUpdate } from "../requests.ts";
import type { ClusterRecord, PoolRecord } from "../state.ts";
import { removeNode, stayingNodes } from "../timeline.ts";
import type { Call, Route } from "./route.ts";
import { CLUSTER, changing, readCluster, writtenCluster } from "./route.ts";

const POOLS = `${CLUSTER}/node_pools`;
const POOL = `${POOLS}/:pool`;

export const nodePoolRoutes: Route[] = [
  { method: "GET", path: POOLS, scopes: ["kubernetes:read"], handle: list },
  { method: "POST", path: POOLS, scopes: ["kubernetes:update"], handle: changing(create) },
  { method: "GET", path: POOL, scopes: ["kubernetes:read"], handle: get },
  { method: "PUT", path: POOL, scopes: ["kubernetes:update"], handle: changing(update) },
  { method: "DELETE", path: POOL, scopes: ["kubernetes:update"], handle: changing(destroy) },
  { method: "DELETE", path: `${POOL}/nodes/:node`, scopes: ["kubernetes:update"], handle: changing(destroyNode) },
];

function list(call: Call): Reply {
  return ok({ node_pools: readCluster(call).node_pools });
}

function create(call: Call, cluster: ClusterRecord): Reply {
  addPools(call, cluster, [parse(poolCreate, call.body)]);
  return { status: 201, body: { node_pool: writtenCluster(call, cluster).node_pools.at(-1) } };
}

function get(call: Call): Reply {
  return ok({ node_pool: withId(readCluster(call).node_pools, call.params.pool) });
}

function update(call: Call, cluster: ClusterRecord): Reply {
  const pool = poolOf(call, cluster);
  updatePool(call, cluster, pool, parse(poolUpdate, call.body));
  return { status: 202, body: { node_pool: withId(writtenCluster(call, cluster).node_pools, pool.id) } };
}

function destroy(call: Call, cluster: ClusterRecord): Reply {
  deletePool(call, cluster, poolOf(call, cluster));
  return { status: 204 };
}

function destroyNode(call: Call, cluster: ClusterRecord): Reply {
  const pool = poolOf(call, cluster);
  checkNotDeleting(pool);
  const countBefore = stayingNodes(pool).length;
  removeNode(call, withId(pool.nodes, call.params.node), call.query.skip_drain !== "1");
  if (call.query.replace === "1") resizePool(call, cluster, pool, countBefore);
  return { status: 202 };
}

function poolOf(call: Call, cluster: ClusterRecord): PoolRecord {
  return withId(cluster.pools, call.params.pool);
}

function withId<T extends { id: string }>(items: T[], id: string | undefined): T {
  return orNotFound(items.find((item) => item.id === id));
}
