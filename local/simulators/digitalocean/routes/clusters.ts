import * as z from "zod";
import { showsIn } from "../../faults.ts";
import { ok, type SimulatedReply } from "../../reply.ts";
import { describeVersion, upgradeTargets } from "../catalog.ts";
import { createCluster, deleteCluster, updateCluster, upgradeCluster } from "../clusters.ts";
import { clusterCreate, clusterUpdate, parse, selectiveDelete } from "../requests.ts";
import { ASSOCIATED_KINDS, type AssociatedResource } from "../state.ts";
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
  route,
  writtenCluster,
} from "./route.ts";

const ASSOCIATED = `${CLUSTER}/destroy_with_associated_resources`;

const upgradeRequest = z.object({ version: z.string() });
const messagesQuery = z.object({ since: z.iso.datetime({ offset: true }).optional() });

export const clusterRoutes: DoRoute[] = [
  route("GET", CLUSTERS, ["kubernetes:read"], (call) => {
    const clusters = call.team.clusters.filter(({ createdAt }) =>
      showsIn(call.settings.lag, "lists", createdAt, call.now),
    );
    const ordered = call.settings.quirks.clusterListOrder === "newestFirst" ? clusters.toReversed() : clusters;
    return paged(call, "kubernetes_clusters", ordered, (cluster) => readCluster(call, cluster));
  }),
  route("POST", CLUSTERS, ["kubernetes:create"], (call) => {
    const cluster = createCluster(call, parse(clusterCreate, call.body));
    return { status: 201, body: { kubernetes_cluster: writtenCluster(call, cluster) } };
  }),
  route("GET", CLUSTER, ["kubernetes:read"], (call) => ok({ kubernetes_cluster: readCluster(call) })),
  changing("PUT", CLUSTER, (call, cluster) => {
    updateCluster(call, cluster, parse(clusterUpdate, call.body));
    return { status: 202, body: { kubernetes_cluster: writtenCluster(call, cluster) } };
  }),
  route("GET", `${CLUSTER}/upgrades`, ["kubernetes:read"], (call) => {
    const targets = upgradeTargets(call.state.versions, readCluster(call).version);
    return ok({ available_upgrade_versions: targets.length > 0 ? targets.map(describeVersion) : null });
  }),
  changing("POST", `${CLUSTER}/upgrade`, (call, cluster) => {
    upgradeCluster(call, cluster, parse(upgradeRequest, call.body).version);
    return { status: 202 };
  }),
  route("GET", `${CLUSTER}/status_messages`, ["kubernetes:read"], (call) => {
    const { since } = parse(messagesQuery, call.query);
    const from = since ? Date.parse(since) : 0;
    const messages = findCluster(call).messages.filter(({ at }) => from <= at && at <= call.now);
    return ok({ messages: messages.map(({ message, at }) => ({ message, timestamp: timestamp(at) })) });
  }),
  route("GET", ASSOCIATED, ["kubernetes:read"], (call) => {
    const cluster = findCluster(call);
    const resources = call.team.associatedResources.filter(({ clusterId }) => clusterId === cluster.id);
    const byKind = ASSOCIATED_KINDS.map((kind) => [
      kind,
      resources.filter((resource) => resource.kind === kind).map(({ id, name }) => ({ id, name })),
    ]);
    return ok(Object.fromEntries(byKind));
  }),
  route("DELETE", CLUSTER, ["kubernetes:delete"], (call) => destroy(call, () => false)),
  route("DELETE", `${ASSOCIATED}/selective`, ["kubernetes:delete"], (call) => {
    const selected = parse(selectiveDelete, call.body);
    return destroy(call, ({ kind, id }) => selected[kind]?.includes(id) ?? false);
  }),
  route("DELETE", `${ASSOCIATED}/dangerous`, ["kubernetes:delete"], (call) => destroy(call, () => true)),
];

function destroy(call: DoCall, isPicked: (resource: AssociatedResource) => boolean): SimulatedReply {
  deleteCluster(call, findCluster(call), isPicked);
  return { status: 204 };
}
