import { ok, orNotFound } from "../../reply.ts";
import { addPools, checkNotDeleting, deletePool, resizePool, updatePool } from "../pools.ts";
import { parse, poolCreate, poolUpdate } from "../requests.ts";
import type { ClusterRecord, PoolRecord } from "../state.ts";
import { removeNode, stayingNodes } from "../timeline.ts";
import { CLUSTER, changing, type DoCall, type DoRoute, readCluster, route, writtenCluster } from "./route.ts";

const POOLS = `${CLUSTER}/node_pools`;
const POOL = `${POOLS}/:pool`;

export const nodePoolRoutes: DoRoute[] = [
  route("GET", POOLS, ["kubernetes:read"], (call) => ok({ node_pools: readCluster(call).node_pools })),
  changing("POST", POOLS, (call, cluster) => {
    addPools(call, cluster, [parse(poolCreate, call.body)]);
    return { status: 201, body: { node_pool: writtenCluster(call, cluster).node_pools.at(-1) } };
  }),
  route("GET", POOL, ["kubernetes:read"], (call) =>
    ok({ node_pool: withId(readCluster(call).node_pools, call.params.pool) }),
  ),
  changing("PUT", POOL, (call, cluster) => {
    const pool = findPool(call, cluster);
    updatePool(call, cluster, pool, parse(poolUpdate, call.body));
    return { status: 202, body: { node_pool: withId(writtenCluster(call, cluster).node_pools, pool.id) } };
  }),
  changing("DELETE", POOL, (call, cluster) => {
    deletePool(call, cluster, findPool(call, cluster));
    return { status: 204 };
  }),
  changing("DELETE", `${POOL}/nodes/:node`, (call, cluster) => {
    const pool = findPool(call, cluster);
    checkNotDeleting(pool);
    const countBefore = stayingNodes(pool).length;
    removeNode(call, withId(pool.nodes, call.params.node), call.query.skip_drain !== "1");
    if (call.query.replace === "1") resizePool(call, cluster, pool, countBefore);
    return { status: 202 };
  }),
];

function findPool(call: DoCall, cluster: ClusterRecord): PoolRecord {
  return withId(cluster.pools, call.params.pool);
}

function withId<T extends { id: string }>(items: T[], id: string | undefined): T {
  return orNotFound(items.find((item) => item.id === id));
}
