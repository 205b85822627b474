import { isBelow } from "../../../../schemas/values/version.ts";
import { SECOND } from "../../../engine/clock.ts";
import { asTransient, SlipwayError, TransientError } from "../../../engine/errors.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { renderKubeconfig } from "../../../engine/toolkit/kubeconfig.ts";
import type { Cluster } from "../../../vendors/digitalocean/wire.ts";
import { isRefusal, unless } from "../../../vendors/http.ts";
import { notShownYet } from "../../../vendors/pending-creates.ts";
import { type DoksInputFor, kubeconfigSource } from "../model.ts";
import { createPoolRequest } from "../pools.ts";
import { createRequest } from "../settings.ts";
import { clusterUrn, describeState, isComingUp, isReady, isRunning, isSettled } from "../status.ts";
import type { DoksSession } from "./session.ts";
import { withEitherSpelling } from "./settings.ts";

/** How long an accepted upgrade may leave the cluster running as it was. */
const UPGRADE_START_SECONDS = 600;
/** After this, a deletion that does not show is sent again: the reply may have been a proxy's. */
export const DELETION_START_SECONDS = 120;
const SHARED_POLL_SECONDS = 15;
/** What DigitalOcean grants when no life is asked for. */
const DEFAULT_TOKEN_SECONDS = 7 * 24 * 3600;

export async function create(session: DoksSession, { version }: DoksInputFor<"create">): Promise<ActResult> {
  const { clusterId } = session;
  const progress = clusterId && (await sharedProgress(session))[clusterId];
  if (progress) return session.waitBriefly(progress);

  const cluster = failOnError(clusterId ? await session.cluster() : await findOrCreate(session, version));
  if (!isReady(cluster))
    return clusterId ? session.wait(describeState(cluster)) : session.waitBriefly(describeState(cluster));
  session.step.justMade = cluster;
  return DONE;
}

/**
 * How far the clusters that are coming up have got, by their IDs, from one poll for them all. It can only say to keep
 * waiting: whatever is not in it is read by itself. So is a cluster that is too new for a recent list to have it.
 */
async function sharedProgress({ api, context, attempt }: DoksSession): Promise<Record<string, string>> {
  const maxAgeSeconds = Math.min(attempt.elapsedSeconds / 4, SHARED_POLL_SECONDS);
  if (maxAgeSeconds < 1) return {};
  return await context.share("progress", maxAgeSeconds, async () =>
    Object.fromEntries((await api.someClusters()).filter(isComingUp).map((each) => [each.id, describeState(each)])),
  );
}

async function findOrCreate(session: DoksSession, version: string): Promise<Cluster> {
  // An earlier attempt may have created it and never heard the reply. If there was none, the plan has just looked.
  const wasAsked = session.memo?.askedAt !== undefined || session.memo?.unanswered;
  const cluster = (wasAsked ? await session.listed() : undefined) ?? (await requestCluster(session, version));
  await session.remember((memo) => ({ ...memo, clusterId: cluster.id }));
  return cluster;
}

async function requestCluster(session: DoksSession, version: string): Promise<Cluster> {
  const { api, spec, mark } = session;
  if (session.isCreatePending) throw notShownYet("DigitalOcean", `cluster ${spec.name}`);
  if (session.memo?.askedAt) await session.remember((memo) => ({ ...memo, askedTwice: true }));
  const request = {
    ...createRequest(spec, mark),
    version,
    node_pools: spec.nodePools.map((pool) => createPoolRequest(pool)),
  };
  return await withEitherSpelling(request, (body) => session.acquire(() => api.createCluster(body))).catch(
    (error: unknown) => {
      // An earlier attempt may not be listed even now. And clusters that are created together may get the same ranges.
      const mayPass =
        isRefusal(error, 422, /name already exists/) || (!spec.clusterSubnet && isRefusal(error, 422, /overlap/));
      throw mayPass ? asTransient(error, 120) : error;
    },
  );
}

export async function awaitAnswer(session: DoksSession): Promise<ActResult> {
  return session.isCreatePending && !(await session.listed()) ? session.wait("not listed so far") : DONE;
}

export async function awaitSettled(session: DoksSession): Promise<ActResult> {
  const cluster = failOnError(await session.cluster());
  return isSettled(cluster) ? DONE : session.wait(describeState(cluster));
}

export async function upgrade(session: DoksSession, { version }: DoksInputFor<"upgrade">): Promise<ActResult> {
  const { api } = session;
  const cluster = failOnError(await session.cluster());
  const isThere = !isBelow(cluster.version, version);
  const isUnderWay = session.secondsSinceWrite !== undefined && !isThere;
  if (!(isUnderWay ? isRunning : isSettled)(cluster)) return session.wait(describeState(cluster));
  if (isThere) return DONE;

  if ((session.secondsSinceWrite ?? 0) > UPGRADE_START_SECONDS) {
    throw new SlipwayError(
      "UpgradeNotStarted",
      `DigitalOcean accepted the upgrade, but still runs ${cluster.version}.`,
      {
        remedy: `Look for what blocks it with: doctl kubernetes cluster lint ${cluster.id}`,
      },
    );
  }
  return await session.writeOnce(async () => {
    const offered = await api.upgrades(cluster.id);
    if (!offered.includes(version)) {
      const message = `DigitalOcean does not offer ${version} to a cluster at ${cluster.version}.`;
      const remedy = "Plan the way again with: slipway reconcile";
      throw new TransientError("UpgradeNotOffered", message, { remedy, patienceSeconds: 120 });
    }
    await api.upgrade(cluster.id, version).catch((error: unknown) => {
      // An earlier request whose reply was lost may not show yet.
      throw isRefusal(error, 422, /upgrading|in progress/i) ? asTransient(error, 120) : error;
    });
  });
}

export async function storeKubeconfig(session: DoksSession): Promise<ActResult> {
  const { api, context, spec } = session;
  const cluster = session.step.justMade ?? (await session.cluster());
  session.step.justMade = undefined;
  const minted = await api.mintCredentials(cluster.id, spec.kubeconfigExpireSeconds ?? 0);
  context.conceal(minted.token);
  const name = `do-${cluster.region}-${cluster.name}`;
  const kubeconfig = renderKubeconfig({
    names: { cluster: name, user: `${name}-admin` },
    server: minted.server,
    certificateAuthority: minted.certificate_authority_data,
    user: { token: minted.token },
  });
  await context.storeKubeconfig(kubeconfig, {
    // By the service's clock, which judges it and may differ from DigitalOcean's.
    expiresAt: context.clock.now() + (spec.kubeconfigExpireSeconds || DEFAULT_TOKEN_SECONDS) * SECOND,
    source: kubeconfigSource(cluster, spec),
  });
  return DONE;
}

export async function remove(session: DoksSession, input: DoksInputFor<"delete">): Promise<ActResult> {
  const cluster = await session.find(input.clusterId);
  if (cluster === undefined) return await leaveVpc(session, input);
  if (cluster.status.state === "deleting") return session.wait("deleting");
  if ((session.secondsSinceWrite ?? Number.POSITIVE_INFINITY) < DELETION_START_SECONDS) return session.wait("deleting");
  await session.api.deleteCluster(session.owned(cluster).id, input.along);
  if (session.memo?.askedAt) await session.remember((memo) => ({ ...memo, askedAt: undefined }));
  return session.wait("deleting", String(session.context.clock.now()));
}

export async function awaitDeletion(session: DoksSession, input: DoksInputFor<"await-deletion">): Promise<ActResult> {
  return (await session.api.getCluster(input.clusterId)) ? session.wait("deleting") : await leaveVpc(session, input);
}

/** A cluster that is gone holds on to its VPC for a while, and whoever deletes that next would be refused. */
async function leaveVpc(
  session: DoksSession,
  { clusterId, vpcId }: DoksInputFor<"delete" | "await-deletion">,
): Promise<ActResult> {
  const members = vpcId === undefined ? [] : await unless(403, session.api.vpcMembers(vpcId));
  if (members?.includes(clusterUrn(clusterId))) return session.wait("leaving its VPC");
  if (clusterId === session.clusterId) await session.remember((memo) => ({ ...memo, clusterId: undefined }));
  return DONE;
}

function failOnError(cluster: Cluster): Cluster {
  if (cluster.status.state !== "error") return cluster;
  throw new SlipwayError("ClusterFailed", `DigitalOcean reports the cluster as ${describeState(cluster)}.`, {
    remedy: "Ask DigitalOcean's support, or delete it and apply again.",
  });
}
