import type { Condition } from "../../../schemas/api/conditions.ts";
import { iso, MINUTE } from "../clock.ts";
import type { ObservedCondition } from "../provider.ts";
import type { ResourceRecord, Status, StoredCondition } from "../records.ts";
import type { Outcome } from "../rules/decisions.ts";

// The rules on conditions, the same for every kind. They are pure.

/** Long enough for a pod to restart or move, and shorter than the time between two sweeps. */
export const GRACE = 2 * MINUTE;

const SYNCED = "Synced";

/** Every condition but `Synced`. */
export function healthOf(status: Status | undefined): StoredCondition[] {
  return status?.conditions?.filter(({ type }) => type !== SYNCED) ?? [];
}

export function failing<T extends Pick<Condition, "status">>(conditions: T[]): T[] {
  return conditions.filter(({ status }) => status === "False");
}

export function describe(conditions: Pick<Condition, "message">[]): string {
  return conditions.map(({ message }) => message).join("; ");
}

/** Adds the conditions to an outcome, and makes it Degraded if one has been False for `grace`. */
export function withHealth(
  outcome: Outcome,
  observed: ObservedCondition[],
  before: Status | undefined,
  now: number,
  grace = GRACE,
): Outcome {
  const conditions = observed.map((condition) => follow(condition, before, now));
  // A trouble that keeps starting afresh counts from when it was first seen.
  const lasting = conditions.filter(
    ({ status, since }, index) => status === "False" && now - Math.min(since, observed[index]?.since ?? now) >= grace,
  );
  const degrades = outcome.phase === "Ready" && lasting.length > 0;
  return { ...outcome, ...(degrades && { phase: "Degraded", message: describe(lasting) }), conditions };
}

/** The conditions of a new status. Without `health`, those from before stay, unless the resource could not be seen. */
export function conditionsFor(
  status: Status,
  health: StoredCondition[] | undefined,
  before: Status,
  now: number,
): StoredCondition[] {
  const isUnseen = status.phase === "Degraded" ? status.failure !== undefined : status.failure?.code === "Vanished";
  const unknown = ({ type }: StoredCondition): StoredCondition =>
    follow({ type, status: "Unknown", reason: "NotChecked", message: "It could not be checked" }, before, now);
  const rest = isUnseen ? healthOf(before).map(unknown) : (health ?? healthOf(before));
  return [follow(synced(status), before, now), ...rest];
}

/** For a check that leaves the phase as it is. */
export function withNewHealth(status: Status, health: StoredCondition[] | undefined): Status {
  const kept = status.conditions?.filter(({ type }) => type === SYNCED) ?? [];
  return health ? { ...status, conditions: [...kept, ...health] } : status;
}

/** A record that no operation or check has ended on has no conditions, but its phase says enough for `Synced`. */
export function viewConditions({ status, createdAt }: ResourceRecord): Condition[] {
  const own = status.conditions?.find(({ type }) => type === SYNCED);
  return [own ?? { ...synced(status), since: status.checkedAt ?? createdAt }, ...healthOf(status)].map((condition) =>
    viewCondition(condition, status.generation),
  );
}

export function viewCondition(
  { type, status, reason, message, since }: StoredCondition,
  generation: number,
): Condition {
  return { type, status, reason, message, since: iso(since), generation };
}

function synced({ phase, message, failure }: Status): ObservedCondition {
  const type = SYNCED;
  if (phase === "Degraded" && failure) return { type, status: "Unknown", reason: failure.code, message };
  if (phase === "Ready" || phase === "Degraded")
    return { type, status: "True", reason: "UpToDate", message: "Up to date" };
  return { type, status: "False", reason: failure?.code ?? phase, message };
}

function follow(observed: ObservedCondition, before: Status | undefined, now: number): StoredCondition {
  const { type, status, reason, message, isUndecided } = observed;
  const last = before?.conditions?.find((condition) => condition.type === type);
  const began = Math.min(Math.max(observed.since ?? now, last?.since ?? 0), now);
  const hasHeld = status !== "True" && last !== undefined && wasEverTrue(last);
  return {
    type,
    status,
    reason,
    message,
    since: last?.status === status ? last.since : began,
    ...(hasHeld && { hasHeld }),
    ...(isUndecided && { isUndecided }),
  };
}

export function wasEverTrue({ status, hasHeld }: StoredCondition): boolean {
  return status === "True" || hasHeld === true;
}
