import { randomUUID } from "node:crypto";
import type { Caller } from "./accounts.ts";
import { minorOf, REGIONS, resolveVersion, upgradeTargets } from "./catalog.ts";
import { defaultSettings, nextAddOns, nextSettings } from "./cluster-settings.ts";
import { unprocessable } from "./errors.ts";
import { networkFor } from "./network.ts";
import { addPools } from "./pools.ts";
import type { ClusterCreate, ClusterUpdate } from "./requests.ts";
import type { AssociatedResource, ClusterRecord, DoWorld } from "./state.ts";
import { endTime } from "./timeline.ts";
import { statusOf } from "./views.ts";
import type { ClusterStatus } from "./wire.ts";

export function createCluster(caller: Caller, request: ClusterCreate): ClusterRecord {
  const { state, team, now } = caller;
  if (!REGIONS.some(({ slug }) => slug === request.region)) throw unprocessable(`invalid region: ${request.region}`);
  const version = resolveVersion(state.versions, request.version);
  if (!version) throw unprocessable("invalid version slug");
  checkNameIsFree(caller, request.name, request.region);

  const cluster: ClusterRecord = {
    id: randomUUID(),
    region: request.region,
    version,
    addOns: nextAddOns({}, request),
    network: networkFor(caller, request),
    vpcNative: Boolean(request.cluster_subnet),
    settings: nextSettings(caller, defaultSettings(request.name, request.ha ?? minorOf(version) >= 36), request),
    pools: [],
    registries: [],
    messages: [],
    staleViews: [],
    createdAt: now,
    updatedAt: now,
    readyAt: endTime(caller, "createCluster"),
  };
  addPools(caller, cluster, request.node_pools);
  if (state.nextCreateFailure !== undefined) {
    forceStatus(cluster, { state: "error", message: state.nextCreateFailure }, cluster.readyAt);
    state.nextCreateFailure = undefined;
  }
  team.clusters.push(cluster);
  return cluster;
}

export function updateCluster(caller: Caller, cluster: ClusterRecord, request: ClusterUpdate): void {
  if (request.name && request.name !== cluster.settings.name) checkNameIsFree(caller, request.name, cluster.region);
  const addOns = nextAddOns(cluster.addOns, request);
  cluster.settings = nextSettings(caller, cluster.settings, request);
  cluster.addOns = addOns;
}

export function upgradeCluster(world: DoWorld, cluster: ClusterRecord, version: string): void {
  const { state } = statusOf(world, cluster);
  if (state !== "running") throw unprocessable(`the cluster cannot be upgraded while its state is ${state}`);
  if (!world.state.versions.includes(version)) throw unprocessable("invalid version slug");
  if (!upgradeTargets(world.state.versions, cluster.version).includes(version)) {
    throw unprocessable("invalid upgrade path");
  }
  startUpgrade(world, cluster, version);
}

/** The version shows from the start, so only the state says whether the upgrade is over. */
export function startUpgrade(world: DoWorld, cluster: ClusterRecord, version: string): void {
  cluster.version = version;
  cluster.upgradeEndsAt = endTime(world, "upgrade");
}

/** Associated resources that are not picked outlive the cluster, and keep billing. */
export function deleteCluster(
  caller: Caller,
  cluster: ClusterRecord,
  isPicked: (resource: AssociatedResource) => boolean,
): void {
  const { team } = caller;
  team.associatedResources = team.associatedResources.filter(
    (resource) => resource.clusterId !== cluster.id || !isPicked(resource),
  );
  cluster.goneAt ??= endTime(caller, "deleteCluster");
  cluster.staleViews = [];
}

export function forceStatus(cluster: ClusterRecord, status: ClusterStatus, from: number): void {
  cluster.forcedStatus = { status, from };
  if (status.message) cluster.messages.push({ message: status.message, at: from });
}

function checkNameIsFree({ team, settings }: Caller, name: string, region: string): void {
  if (settings.quirks.clusterNamesUniquePer === "nothing") return;
  const rivals = team.clusters.filter(
    (cluster) => settings.quirks.clusterNamesUniquePer === "team" || cluster.region === region,
  );
  if (rivals.some((cluster) => cluster.settings.name === name)) {
    throw unprocessable("a cluster with this name already exists");
  }
}
