import type { PoolHoldView } from "../../../schemas/api/scaling.ts";
import type { IgnoredPath } from "../../../schemas/kinds/ignore.ts";
import { KINDS } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { count as counted } from "../../../schemas/values/words.ts";
import { iso, SECOND } from "../clock.ts";
import type { Store } from "../ports.ts";
import type { OperationRecord, PoolHold, ResourceRecord } from "../records.ts";

// A hold has a pool's count ignored for a while. It is no generation, so it outdates no rollout and no saved plan.

/**
 * A change goes by the holds of the time when it was planned. Otherwise one that waits for its wave, its approval or
 * another try would take nodes away that no plan had shown.
 */
export function holdsOn(resource: Resource, holds: PoolHold[] = [], plannedAt: number): PoolHold[] {
  return holds.filter((hold) => hold.until > plannedAt && !hasCaughtUp(resource, hold));
}

/** Whether the spec has moved to the held count or past it, or has dropped the pool. */
function hasCaughtUp({ kind, spec }: Resource, { pool, count, specCount, appliedCount }: PoolHold): boolean {
  const bounds = KINDS[kind].scaling?.pools?.(spec).find(({ name }) => name === pool);
  if (bounds === undefined) return true;
  const nearest = Math.min(Math.max(count, bounds.least), bounds.most);
  if (nearest === appliedCount && nearest !== count) return false;
  return count > specCount ? nearest >= count : count < specCount && nearest <= count;
}

export function fieldsHeldBy(resource: Resource, holds: PoolHold[]): IgnoredPath[] {
  const pools = holds.length > 0 ? (KINDS[resource.kind].scaling?.pools?.(resource.spec) ?? []) : [];
  return pools.filter(({ name }) => holds.some(({ pool }) => pool === name)).flatMap(({ fields }) => fields);
}

/** The record once an operation has ended. A scaling starts its holds, and an apply ends those that it did not go by. */
export async function withHoldsSettled(
  { documents }: Store,
  stored: ResourceRecord,
  { type, desired, scale, plan, outcome }: OperationRecord,
): Promise<ResourceRecord> {
  const hasSucceeded = outcome?.state === "Succeeded";
  // It has a plan once it has begun. Nodes may have come by then, whatever went wrong later.
  if (scale && outcome && (hasSucceeded || plan)) {
    const others = (stored.holds ?? []).filter((hold) => scale.every(({ pool }) => pool !== hold.pool));
    const holds = scale.map(({ seconds, mayShrink: _, ...hold }) => ({
      ...hold,
      until: outcome.finishedAt + seconds * SECOND,
    }));
    return { ...stored, holds: [...others, ...holds] };
  }
  if (type !== "apply" || !hasSucceeded || stored.holds === undefined) return stored;
  const holds = holdsOn(await documents.get<Resource>(desired.revision), stored.holds, desired.plannedAt ?? 0);
  return { ...stored, holds: holds.length > 0 ? holds : undefined };
}

/** What a plan says of each hold. */
export async function holdWarnings(
  { documents }: Store,
  { type, desired }: OperationRecord,
  stored: ResourceRecord | undefined,
): Promise<string[]> {
  if (type !== "apply" || stored?.holds === undefined) return [];
  const { plannedAt = 0 } = desired;
  const kept = holdsOn(await documents.get<Resource>(desired.revision), stored.holds, plannedAt);
  return stored.holds.map((hold) => {
    const { pool, count, by, reason, until } = hold;
    const held = `held at ${counted(count, "node")} by ${by}${reason ? ` (${reason})` : ""}`;
    const end = iso(until).replace(/\.\d+/, "");
    if (kept.includes(hold)) return `Pool ${pool} is ${held} until ${end}, so its count is left alone.`;
    return `Pool ${pool} was ${held}${until > plannedAt ? ". The spec has caught up, which ends that" : ` until ${end}`}.`;
  });
}

export function viewHolds({ holds = [] }: ResourceRecord, now: number): PoolHoldView[] | undefined {
  const views = holds
    .filter(({ until }) => until > now)
    .map(({ pool, count, by, reason, until }) => ({ pool, count, by, reason, until: iso(until) }));
  return views.length > 0 ? views : undefined;
}
