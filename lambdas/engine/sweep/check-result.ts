import { SECOND } from "../clock.ts";
import { toFailure } from "../errors.ts";
import { announce, isNews } from "../events.ts";
import type { Survey } from "../loop/observe.ts";
import type { Ports } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import { accept } from "../requests/accept.ts";
import { allowanceOf } from "../rules/backoff.ts";
import { judgeCheck, judgePaused, unreadable, type Verdict } from "../rules/decisions.ts";
import type { Workbench } from "../session.ts";
import { stateOf } from "../state.ts";

/** Acts on what a sweep has found: starts a check where there is work that may run, and otherwise sets the status. */
export async function respond(
  ports: Ports,
  bench: Workbench,
  seen: ResourceRecord,
  found: Survey,
  { isPaused, requestedBy }: { isPaused: boolean; requestedBy: string },
): Promise<void> {
  const now = ports.clock.now();
  const allowance = allowanceOf(seen, now);
  const verdict: Verdict =
    found.presence === "unreadable"
      ? { conclusion: unreadable({ ...toFailure(found.error), step: "observe" }) }
      : (isPaused ? judgePaused : judgeCheck)(found.plan, found.presence, seen, allowance);
  // What was observed says nothing about a resource that an operation has touched since.
  const isAsSeen = (current: ResourceRecord | undefined): current is ResourceRecord =>
    current?.uid === seen.uid && stateOf(current).isIdle && current.status.operationId === seen.status.operationId;

  if (found.skipSeconds) {
    const restsUntil = now + found.skipSeconds * SECOND;
    await ports.store.resources.update(seen, (current) => (isAsSeen(current) ? { ...current, restsUntil } : current));
  }
  if ("run" in verdict) {
    const check = { type: "check", requestedBy, upkeepOnly: allowance === "upkeep" || undefined } as const;
    await accept(ports, seen, (resource) => (isAsSeen(resource) ? { ...check, resource } : undefined));
    return;
  }
  if (!stateOf(seen).isConverged) return;
  const { phase, message, failure } = bench.redactor.redact(verdict.conclusion);
  const stored = await ports.store.resources.update(seen, (current) => {
    if (!isAsSeen(current)) return current;
    return {
      ...current,
      status: { ...current.status, ...(phase && { phase, message, failure }), checkedAt: now },
      outputs: "plan" in found ? found.plan.outputs : current.outputs,
      setbacks: phase === "Ready" ? undefined : current.setbacks,
    };
  });
  if (isAsSeen(stored) && isNews(stored.status, seen.status)) await announce(ports, stored);
}
