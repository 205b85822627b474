import type { Reason } from "../../../schemas/api/reason.ts";
import type { ScaleRequest } from "../../../schemas/api/scaling.ts";
import { formatRef, KINDS, type Ref } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { secondsIn } from "../../../schemas/values/duration.ts";
import { suggestOneOf } from "../../../schemas/values/suggest.ts";
import { ConflictError, NotFoundError } from "../errors.ts";
import type { Ports } from "../ports.ts";
import type { OperationRecord, PoolHold, PoolScaling, ResourceRecord } from "../records.ts";
import { accept, existing, waitingScale } from "../requests/accept.ts";

const notScalable = (message: string, remedy: string): ConflictError =>
  new ConflictError("NotScalable", message, { remedy });

export function requestScale(
  ports: Ports,
  ref: Ref,
  { pools, hold, mayShrink = false }: ScaleRequest,
  by: string,
  reason: Reason | undefined,
): Promise<OperationRecord> {
  return accept(ports, ref, async (current) => {
    const resource = existing(current, ref);
    const specCountOf = await specCounts(ports, resource);
    const terms = { seconds: secondsIn(hold), mayShrink, by, reason: reason?.message };
    const asked = Object.entries(pools).map(
      ([pool, count]): PoolScaling => ({ ...terms, pool, count, ...specCountOf(pool) }),
    );
    // It takes the place of a scaling that waits, and so does that one's other pools too.
    const waiting = waitingScale(resource);
    const earlier = waiting && !waiting.cancel ? (await ports.store.operations.get(waiting.id))?.scale : undefined;
    const scale = [...(earlier ?? []).filter(({ pool }) => !Object.hasOwn(pools, pool)), ...asked];
    return { resource, type: "scale", requestedBy: by, reason, scale };
  });
}

type SpecCounts = Pick<PoolHold, "specCount" | "appliedCount">;

/** Gives the counts that the specs have for a pool, and throws for one that cannot be scaled. */
async function specCounts({ store, clock }: Ports, resource: ResourceRecord): Promise<(pool: string) => SpecCounts> {
  const { kind, applied, desired, holds } = resource;
  const ref = formatRef(resource);
  const { pools: poolsIn, instead = "Name a cluster." } = KINDS[kind].scaling ?? {};
  if (poolsIn === undefined) throw notScalable(`${ref} has no pool with a fixed number of nodes.`, instead);
  if (desired.intent !== "apply") {
    throw notScalable(`${ref} is to be removed.`, `Call that off first with: slipway cancel ${ref}`);
  }
  if (applied === undefined) {
    throw notScalable(`${ref} has not been applied to the end yet.`, "Put the count in its file, and apply that.");
  }
  const poolsOf = async (revision: string) => poolsIn((await store.documents.get<Resource>(revision)).spec);
  const [pools, newest] = [await poolsOf(applied.revision), await poolsOf(desired.revision)];
  return (name) => {
    const pool = pools.find((each) => each.name === name);
    // A hold keeps the autoscaler off.
    const isHeld = holds?.some((hold) => hold.pool === name && hold.until > clock.now());
    if (pool?.isAutoscaled && !isHeld) throw notScalable(`The autoscaler sizes pool ${name} of ${ref}.`, instead);
    if (pool) return { specCount: (newest.find((each) => each.name === name) ?? pool).most, appliedCount: pool.most };
    throw new NotFoundError(
      `The applied spec of ${ref} has no pool ${name}.`,
      suggestOneOf(
        name,
        pools.map((each) => each.name),
      ),
    );
  };
}

/** Makes the holds of those pools, or of all, lapse now. It changes nothing at the provider. */
export async function releaseHolds(
  { store, clock, log }: Ports,
  ref: Ref,
  pools: string[] | undefined,
  by: string,
): Promise<void> {
  const now = clock.now();
  await store.resources.update(ref, (current) => {
    const resource = existing(current, ref);
    const { holds = [] } = resource;
    const unheld = pools?.find((pool) => holds.every((hold) => hold.pool !== pool));
    if (unheld) {
      throw new NotFoundError(
        `${formatRef(ref)} has no hold on pool ${unheld}.`,
        `See its holds with: slipway describe ${formatRef(ref)}`,
      );
    }
    const ends = ({ pool, until }: PoolHold): boolean => until > now && (pools?.includes(pool) ?? true);
    return holds.some(ends)
      ? { ...resource, holds: holds.map((hold) => (ends(hold) ? { ...hold, until: now } : hold)) }
      : resource;
  });
  log.info("Holds released", { resource: formatRef(ref), pools: pools?.join() ?? "all", caller: by });
}
