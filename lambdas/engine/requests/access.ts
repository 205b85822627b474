import type { Access, Revocation } from "../../../schemas/api/access.ts";
import type { Page } from "../../../schemas/api/bodies.ts";
import { parseRef } from "../../../schemas/kinds/registry.ts";
import { recordAccess } from "../access/history.ts";
import { isNamedBy } from "../access/names.ts";
import { ask } from "../access/questions.ts";
import { grantsIn, keyOf, markRevoked, prefixOf, readGrants, viewGrants } from "../access/records.ts";
import { workerFor } from "../access/remove.ts";
import { SECOND } from "../clock.ts";
import { messageOf } from "../errors.ts";
import type { Ports } from "../ports.ts";
import { existing } from "./accept.ts";

/** Leaves time, of API Gateway's 29 seconds, to read what has been done. */
const REVOCATION_SECONDS = 22;

async function prefixFor({ store }: Ports, cluster: string | undefined): Promise<string> {
  const ref = cluster === undefined ? undefined : parseRef(cluster);
  return prefixOf(ref && existing(await store.resources.get(ref), ref));
}

export async function listAccess(ports: Ports, cluster?: string, cursor?: string): Promise<Page<Access>> {
  const { items, next } = await grantsIn(ports.store).list(await prefixFor(ports, cluster), cursor);
  return { items: await viewGrants(ports.store, items, ports.clock.now()), next };
}

/** Marks the grants, and has the workers remove what they can in the time that is left. */
export async function revokeAccess(ports: Ports, { person, cluster }: Revocation, by: string): Promise<Access[]> {
  const { store, clock, log } = ports;
  const signal = AbortSignal.timeout(REVOCATION_SECONDS * SECOND);
  const prefix = await prefixFor(ports, cluster);
  const named = (await readGrants(store, prefix)).filter((grant) => !person || isNamedBy(grant.person, person));
  const revocable = named.filter(({ via }) => via === "token");
  log.info("Access revoked", { person: person ?? "everyone", resource: cluster, identities: revocable.length, by });
  await markRevoked(store, revocable);

  const workers = [...new Set(revocable.map(workerFor))];
  const urgent = { prefix, seconds: REVOCATION_SECONDS };
  const removal = Promise.all(
    workers.map((worker) =>
      ask(ports, worker, { topic: "removal", input: { worker, urgent } }, signal).catch(async (error: unknown) => {
        log.error("Identities not removed", { worker, error: messageOf(error) });
        // The worker was busy or ran out of time, so there may be clusters that it has not even tried.
        await ports.workflows.startSweep({ rest: { worker, chore: "access" } });
      }),
    ),
  );
  // Beside the removal, which must neither wait for the record nor be cut off by its failure.
  await recordAccess(
    ports,
    revocable.filter(({ ended }) => ended !== "revoked"),
    by,
  ).finally(() => removal);

  const keys = new Set(named.map(keyOf));
  const grants = (await readGrants(store, prefix)).filter((grant) => keys.has(keyOf(grant)));
  return viewGrants(store, grants, clock.now());
}
