import { showsIn } from "../../lag.ts";
import { orNotFound, type Reply } from "../../reply.ts";
import { hasScope } from "../accounts.ts";
import { unprocessable } from "../errors.ts";
import type { ClusterRecord } from "../state.ts";
import { endOf } from "../timeline.ts";
import { describeCluster } from "../views.ts";
import type { WireCluster } from "../wire.ts";
import type { Call, Route } from "./route.ts";

export const CLUSTERS = "/v2/kubernetes/clusters";
export const CLUSTER = `${CLUSTERS}/:cluster`;

/** Another team's cluster is as absent as one that never was. */
export function clusterOf(call: Call, id = call.params.cluster): ClusterRecord {
  const found = call.team.clusters.find((cluster) => cluster.id === id);
  return orNotFound(found && showsIn(call.settings.lag, "reads", found.createdAt, call.now) ? found : undefined);
}

/** What a GET shows, which may lag behind the truth. */
export function readCluster(call: Call, cluster = clusterOf(call)): WireCluster {
  return withinScope(call, cluster.staleViews[0]?.view ?? describeCluster(call, cluster));
}

/** What the reply to a write shows, which never lags. */
export function writtenCluster(call: Call, cluster: ClusterRecord): WireCluster {
  return withinScope(call, describeCluster(call, cluster));
}

/** Wraps a change to the cluster in the path. After a 202, reads show the state before it for a while. */
export function changing(change: (call: Call, cluster: ClusterRecord) => Reply): Route["handle"] {
  return (call) => {
    const cluster = clusterOf(call);
    if (cluster.goneAt !== undefined) throw unprocessable("the cluster is being deleted");
    const before = describeCluster(call, cluster);
    const reply = change(call, cluster);
    cluster.updatedAt = call.now;
    if (reply.status === 202) cluster.staleViews.push({ view: before, until: endOf(call, "staleReads") });
    else cluster.staleViews = [];
    return reply;
  };
}

/** Without `tag:read` there is no error: the tags are just not there. */
function withinScope({ grant }: Call, cluster: WireCluster): WireCluster {
  if (hasScope(grant, "tag:read")) return cluster;
  return { ...cluster, tags: [], node_pools: cluster.node_pools.map((pool) => ({ ...pool, tags: [] })) };
}
