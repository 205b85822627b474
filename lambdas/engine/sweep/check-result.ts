import { SECOND } from "../clock.ts";
import { toFailure } from "../errors.ts";
import { announce, hasStatusChanged } from "../events.ts";
import type { PlanResult } from "../loop/observe.ts";
import type { Ports } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import { accept } from "../requests/accept.ts";
import { allowedWork } from "../rules/backoff.ts";
import { type Decision, decideCheck, decideWhilePaused, unreadable } from "../rules/decisions.ts";
import type { ProviderSession } from "../session.ts";
import { stateOf } from "../state.ts";

/** Acts on what a sweep has found: starts a check where there is work that may run, and otherwise sets the status. */
export async function applyCheckResult(
  ports: Ports,
  session: ProviderSession,
  seen: ResourceRecord,
  found: PlanResult,
  { isPaused, requestedBy }: { isPaused: boolean; requestedBy: string },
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

  if (found.skipSeconds) {
    const restsUntil = now + found.skipSeconds * SECOND;
    await ports.store.resources.update(seen, (current) => (isAsSeen(current) ? { ...current, restsUntil } : current));
  }
  if ("run" in decision) {
    const check = { type: "check", requestedBy, upkeepOnly: allowed === "upkeep" || undefined } as const;
    await accept(ports, seen, (resource) => (isAsSeen(resource) ? { ...check, resource } : undefined));
    return;
  }
  if (!stateOf(seen).isConverged) return;
  const { phase, message, failure } = session.redactor.redact(decision.outcome);
  const stored = await ports.store.resources.update(seen, (current) => {
    if (!isAsSeen(current)) return current;
    return {
      ...current,
      status: { ...current.status, ...(phase && { phase, message, failure }), checkedAt: now },
      outputs: "plan" in found ? found.plan.outputs : current.outputs,
      setbacks: phase === "Ready" ? undefined : current.setbacks,
    };
  });
  if (isAsSeen(stored) && hasStatusChanged(stored.status, seen.status)) await announce(ports, stored);
}
