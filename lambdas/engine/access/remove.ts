import pLimit from "p-limit";
import { workerOf } from "../../../schemas/kinds/dependencies.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { WORKER_NAMES, type Worker } from "../../../schemas/workers.ts";
import { MINUTE, SECOND } from "../clock.ts";
import { messageOf } from "../errors.ts";
import { type Pauses, readPauses } from "../pause.ts";
import type { Ports } from "../ports.ts";
import type { Providers } from "../provider.ts";
import type { AccessTask } from "./ports.ts";
import { type Grant, readGrants, updateGrant } from "./records.ts";
import { AccessSession } from "./session.ts";
import { revokeUngranted } from "./ungranted.ts";

const CLUSTERS_AT_ONCE = 32;
const IDENTITIES_AT_ONCE = 8;
/** No cluster is started on after this. */
const STEP_BUDGET = 4 * MINUTE;

export const workerFor = ({ cluster }: Grant): Worker => workerOf(cluster.kind, undefined);

const mayBeDue = ({ ended, lapsesAt }: Grant, now: number): boolean => ended !== undefined || lapsesAt <= now;

/** Revokes what teams may no longer have, and gives a task for each worker that may have identities to remove. */
export async function accessTasks(ports: Ports): Promise<AccessTask[]> {
  const grants = await readGrants(ports.store);
  // Settings that cannot be read must not hold up the revocations that people have asked for.
  const revoked = await revokeUngranted(ports, grants).catch((error: unknown) => {
    ports.log.error("Teams' access not checked", { error: messageOf(error) });
    return [];
  });
  const workers = [...revoked, ...grants.filter((grant) => mayBeDue(grant, ports.clock.now()))].map(workerFor);
  return WORKER_NAMES.filter((worker) => workers.includes(worker)).map((worker) => ({ worker, chore: "access" }));
}

export interface Removal {
  worker: Worker;
  /** For a revocation that someone waits for: where to look, and for how long. Lapsed identities are then left. */
  urgent?: { prefix: string; seconds: number };
}

/** Removes the revoked and the lapsed identities from a worker's clusters. What fails is left for the next sweep. */
export async function removeIdentities(ports: Ports, providers: Providers, { worker, urgent }: Removal): Promise<null> {
  const { store, clock, log } = ports;
  const deadline = clock.now() + (urgent ? urgent.seconds * SECOND : STEP_BUDGET);
  const isUrgent = ({ ended, removedIn }: Grant): boolean => ended === "revoked" && removedIn === undefined;
  const grants = (await readGrants(store, urgent?.prefix))
    .filter((grant) => workerFor(grant) === worker && (urgent ? isUrgent(grant) : mayBeDue(grant, clock.now())))
    // Revocations first, and otherwise by chance, so that the same silent clusters cannot use up the time again.
    .map((grant) => ({ grant, rank: (isUrgent(grant) ? 0 : 2) + (grant.problem ? 1 : 0) + Math.random() }))
    .sort((a, b) => a.rank - b.rank);
  const byCluster = new Map<string, [Grant, ...Grant[]]>();
  for (const { grant } of grants)
    byCluster.set(grant.cluster.uid, [grant, ...(byCluster.get(grant.cluster.uid) ?? [])]);

  const pauses = await readPauses(ports);
  await pLimit(CLUSTERS_AT_ONCE).map(byCluster.values(), async (inCluster) => {
    if (clock.now() > deadline) return;
    await removeFromCluster(ports, providers, inCluster, pauses).catch(async (error: unknown) => {
      const problem = messageOf(error);
      log.error("Identities not removed", { resource: formatRef(inCluster[0].cluster), error: problem });
      for (const grant of inCluster.filter(isUrgent).filter((grant) => grant.problem !== problem)) {
        await updateGrant(store, grant, (stored) => (isUrgent(stored) ? { ...stored, problem } : stored));
      }
    });
  });
  return null;
}

async function removeFromCluster(
  ports: Ports,
  providers: Providers,
  grants: [Grant, ...Grant[]],
  pauses: Pauses,
): Promise<void> {
  const { store, clock } = ports;
  const limit = pLimit(IDENTITIES_AT_ONCE);
  const now = clock.now();
  const cluster = await store.resources.get(grants[0].cluster);
  if (cluster?.uid !== grants[0].cluster.uid) {
    await limit.map(grants, (grant) => updateGrant(store, grant, () => undefined));
    return;
  }

  const generation = cluster.applied?.generation ?? 0;
  // A pause holds up tidying, and never a revocation.
  const isDue = ({ ended, removedIn, lapsesAt }: Grant): boolean =>
    (ended === "revoked" && removedIn !== generation) || (lapsesAt <= now && !pauses(cluster));
  // Ended first, in the write that sees it lapsed, so that no token is issued for an identity that is being removed.
  const ended = await limit.map(grants.filter(isDue), (grant) =>
    updateGrant(store, grant, (stored) => {
      if (stored.ended || stored.lapsesAt > now) return stored;
      return stored.via === "token" ? { ...stored, ended: "lapsed" } : undefined;
    }),
  );
  const due = ended.flatMap((grant) => (grant?.ended ? grant : []));
  if (due.length === 0) return;

  await new AccessSession(ports, providers, cluster).withIdentities(async (identities) => {
    const remove = async (grant: Grant): Promise<void> => {
      await identities.remove(grant);
      await updateGrant(store, grant, (stored) =>
        stored.lapsesAt <= now ? undefined : { ...stored, removedIn: generation, problem: undefined },
      );
    };
    // One that the cluster will not part with must not keep the others in.
    const results = await Promise.allSettled(due.map((grant) => limit(remove, grant)));
    for (const result of results) if (result.status === "rejected") throw result.reason;
  });
}
