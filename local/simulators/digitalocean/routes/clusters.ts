import * as z from "zod";
import { showsIn } from "../../faults.ts";
import { ok, type SimulatedReply } from "../../reply.ts";
import { describeVersion, upgradeTargets } from "../catalog.ts";
import { createCluster, deleteCluster, updateCluster, upgradeCluster } from "../clusters.ts";
import { clusterCreate, clusterUpdate, parse, selectiveDelete } from "../requests.ts";
import { ASSOCIATED_KINDS, type AssociatedResource, type ClusterRecord } from "../state.ts";
import { timestamp } from "../wire.ts";
import {
  CLUSTER,
  CLUSTERS,
  changing,
  type DoCall,
  type DoRoute,
  findCluster,
  paged,
  readCluster,
  writtenCluster,
} from "./route.ts";

const ASSOCIATED = `${CLUSTER}/destroy_with_associated_resources`;

const upgradeRequest = z.object({ version: z.string() });
const messagesQuery = z.object({ since: z.iso.datetime({ offset: true }).optional() });

export const clusterRoutes: DoRoute[] = [
  { method: "GET", path: CLUSTERS, scopes: ["kubernetes:read"], handle: list },
  { method: "POST", path: CLUSTERS, scopes: ["kubernetes:create"], handle: create },
  { method: "GET", path: CLUSTER, scopes: ["kubernetes:read"], handle: get },
  { method: "PUT", path: CLUSTER, scopes: ["kubernetes:update"], handle: changing(update) },
  { method: "GET", path: `${CLUSTER}/upgrades`, scopes: ["kubernetes:read"], handle: listUpgrades },
  { method: "POST", path: `${CLUSTER}/upgrade`, scopes: ["kubernetes:update"], handle: changing(upgrade) },
  { method: "GET", path: `${CLUSTER}/status_messages`, scopes: ["kubernetes:read"], handle: listMessages },
  { method: "GET", path: ASSOCIATED, scopes: ["kubernetes:read"], handle: listAssociated },
  { method: "DELETE", path: CLUSTER, scopes: ["kubernetes:delete"], handle: (call) => destroy(call, () => false) },
  { method: "DELETE", path: `${ASSOCIATED}/selective`, scopes: ["kubernetes:delete"], handle: destroySelected },
  {
    method: "DELETE",
    path: `${ASSOCIATED}/dangerous`,
    scopes: ["kubernetes:delete"],
    handle: (call) => destroy(call, () => true),
  },
];

function list(call: DoCall): SimulatedReply {
  const clusters = call.team.clusters.filter(({ createdAt }) =>
    showsIn(call.settings.lag, "lists", createdAt, call.now),
  );
  const ordered = call.settings.quirks.clusterListOrder === "newestFirst" ? clusters.toReversed() : clusters;
  return paged(call, "kubernetes_clusters", ordered, (cluster) => readCluster(call, cluster));
}

function create(call: DoCall): SimulatedReply {
  const cluster = createCluster(call, parse(clusterCreate, call.body));
  return { status: 201, body: { kubernetes_cluster: writtenCluster(call, cluster) } };
}

function get(call: DoCall): SimulatedReply {
  return ok({ kubernetes_cluster: readCluster(call) });
}

function update(call: DoCall, cluster: ClusterRecord): SimulatedReply {
  updateCluster(call, cluster, parse(clusterUpdate, call.body));
  return { status: 202, body: { kubernetes_cluster: writtenCluster(call, cluster) } };
}

function listUpgrades(call: DoCall): SimulatedReply {
  const targets = upgradeTargets(call.state.versions, readCluster(call).version);
  return ok({ available_upgrade_versions: targets.length > 0 ? targets.map(describeVersion) : null });
}

function upgrade(call: DoCall, cluster: ClusterRecord): SimulatedReply {
  upgradeCluster(call, cluster, parse(upgradeRequest, call.body).version);
  return { status: 202 };
}

function listMessages(call: DoCall): SimulatedReply {
  const { since } = parse(messagesQuery, call.query);
  const from = since ? Date.parse(since) : 0;
  const messages = findCluster(call).messages.filter(({ at }) => from <= at && at <= call.now);
  return ok({ messages: messages.map(({ message, at }) => ({ message, timestamp: timestamp(at) })) });
}

function listAssociated(call: DoCall): SimulatedReply {
  const cluster = findCluster(call);
  const resources = call.team.associatedResources.filter(({ clusterId }) => clusterId === cluster.id);
  const byKind = ASSOCIATED_KINDS.map((kind) => [
    kind,
    resources.filter((resource) => resource.kind === kind).map(({ id, name }) => ({ id, name })),
  ]);
  return ok(Object.fromEntries(byKind));
}

function destroySelected(call: DoCall): SimulatedReply {
  const selected = parse(selectiveDelete, call.body);
  return destroy(call, ({ kind, id }) => selected[kind]?.includes(id) ?? false);
}

function destroy(call: DoCall, isPicked: (resource: AssociatedResource) => boolean): SimulatedReply {
  deleteCluster(call, findCluster(call), isPicked);
  return { status: 204 };
}
