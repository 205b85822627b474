import type { LimitFunction } from "p-limit";
import { SECOND } from "../clock.ts";
import { toFailure } from "../errors.ts";
import { announce, hasStatusChanged } from "../events.ts";
import { conditionsFor, withHealth, withNewHealth } from "../health/conditions.ts";
import { inspect } from "../health/inspect.ts";
import { canonicalJson } from "../ids.ts";
import type { PlanResult } from "../loop/observe.ts";
import { readRoutes } from "../notifications/routes.ts";
import { wakeNotifier } from "../notifications/wake.ts";
import type { Ports } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import { accept } from "../requests/accept.ts";
import { allowedWork } from "../rules/backoff.ts";
import { type Decision, decideCheck, decideWhilePaused, unreadable } from "../rules/decisions.ts";
import type { ProviderSession } from "../session.ts";
import { stateOf } from "../state.ts";

export interface CheckScope {
  isPaused: boolean;
  requestedBy: string;
  /** Every write takes its turn here. */
  limit: LimitFunction;
}

/** Acts on what a sweep has found: starts a check where there is work that may run, and otherwise sets the status. */
export async function applyCheckResult(
  ports: Ports,
  session: ProviderSession,
  seen: ResourceRecord,
  found: PlanResult,
  { isPaused, requestedBy, limit }: CheckScope,
): Promise<void> {
  const now = ports.clock.now();
  const allowed = allowedWork(seen, now);
  const decision: Decision =
    found.presence === "unreadable"
      ? { outcome: unreadable({ ...toFailure(found.error), step: "observe" }) }
      : (isPaused ? decideWhilePaused : decideCheck)(found.plan, found.presence, seen, allowed);
  // What was observed says nothing about a resource that an operation has touched since.
  const isAsSeen = (current: ResourceRecord | undefined): current is ResourceRecord =>
    current?.uid === seen.uid && stateOf(current).isIdle && current.status.operationId === seen.status.operationId;
  const update = (change: (current: ResourceRecord) => ResourceRecord): Promise<ResourceRecord | undefined> =>
    limit(() => ports.store.resources.update(seen, (current) => (isAsSeen(current) ? change(current) : current), seen));

  if (found.skipSeconds) {
    const restsUntil = now + found.skipSeconds * SECOND;
    await update((current) => ({ ...current, restsUntil }));
  }
  if ("run" in decision) {
    const check = { type: "check", requestedBy, upkeepOnly: allowed === "upkeep" || undefined } as const;
    await limit(() => accept(ports, seen, (resource) => (isAsSeen(resource) ? { ...check, resource } : undefined)));
    return;
  }

  const { isConverged } = stateOf(seen);
  const decided = session.redactor.redact(decision.outcome);
  const observed = "plan" in found && (await inspect({ ports, session }, seen, found));
  const { phase, message, failure, ...checked } = observed ? withHealth(decided, observed, seen.status, now) : decided;
  // Ill health that the phase will not show, as that of a drifted cluster, is marked for notifications.
  const isUnhealthy =
    observed && withHealth({ ...decided, phase: "Ready" }, observed, seen.status, now).phase !== "Ready";
  const isLasting = isUnhealthy && !(isConverged && phase === "Degraded") && (await readRoutes(ports)).length > 0;
  const conditions = checked.conditions?.map((each) =>
    isLasting && each.status === "False" ? { ...each, isLasting } : each,
  );
  // The status goes on saying why the newest change has not been applied, so only its health can be news.
  if (!isConverged && canonicalJson(withNewHealth(seen.status, conditions)) === canonicalJson(seen.status)) return;
  const stored = await update((current) => {
    const kept = withNewHealth(current.status, conditions);
    if (!isConverged) return { ...current, status: kept };
    const news = phase && { ...current.status, phase, message, failure };
    const status = news ? { ...news, conditions: conditionsFor(news, conditions, current.status, now) } : kept;
    return {
      ...current,
      status: { ...status, checkedAt: now },
      outputs: "plan" in found ? found.plan.outputs : current.outputs,
      setbacks: decided.phase === "Ready" ? undefined : current.setbacks,
    };
  });
  const hasChanged = isAsSeen(stored) && hasStatusChanged(stored.status, seen.status);
  if (hasChanged) await announce(ports, stored);
  const wasLasting = seen.status.conditions?.some((each) => each.isLasting);
  if (hasChanged || (isLasting && !wasLasting)) await limit(() => wakeNotifier(ports));
}
