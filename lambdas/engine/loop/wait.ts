import { SECOND } from "../clock.ts";
import type { Ports } from "../ports.ts";
import type { OperationRecord, ResourceRecord } from "../records.ts";
import { awaitingWindow, failed } from "../rules/decisions.ts";
import { applyBlockers, type Blocker, deleteBlockers, refuseIfDeadlocked } from "../rules/dependencies.ts";
import { advance, type ExecutionState } from "./execution.ts";
import type { StepScope } from "./observe.ts";
import { startedSteps } from "./step-log.ts";

/** Resources may be submitted in any order, and an approval follows its submission. */
const GRACE_SECONDS = 60;
const LONGEST_POLL_SECONDS = 30;

/** An operation waits for other resources only before its first action. */
export async function findBlockers(
  { store, clock }: Ports,
  { type, resource, desired, run }: OperationRecord,
): Promise<Blocker[]> {
  if (run?.rounds) return [];
  if (type === "apply") return await applyBlockers(store, resource, desired.relations, clock.now());
  return type === "delete" ? await deleteBlockers(store, resource, desired) : [];
}

export function describeBlockers(blockers: Blocker[]): string {
  return [...new Map(blockers.toReversed().map(({ ref, why }) => [ref, `${ref} ${why}`])).values()].sort().join("; ");
}

/** Waits while other resources are being worked on, and a little longer. Then it fails, with their names. */
export async function waitFor(
  { ports, lease, execution }: StepScope,
  resource: ResourceRecord,
  blockers: Blocker[],
): Promise<ExecutionState> {
  const { run, type, steps, desired } = lease.operation;
  const now = ports.clock.now();
  const waiting = { since: now, lastProgress: now, ...run?.waiting };
  const { since } = waiting;
  if (blockers.some(({ isClearing }) => isClearing)) waiting.lastProgress = now;
  // Finding a cycle takes many reads, so it is done once, after a long wait. Whoever closes one later finds it.
  if (type === "apply" && !waiting.hasNoCycle && now - since >= GRACE_SECONDS * SECOND) {
    await refuseIfDeadlocked(ports.store, resource, desired.relations);
    waiting.hasNoCycle = true;
  }

  const note = describeBlockers(blockers);
  const done = startedSteps(steps);

  const blockedBy = blockers.map(({ ref }) => ref);
  if (blockers.every(({ awaitsWindow }) => awaitsWindow)) {
    const outcome = awaitingWindow(`the window of ${[...new Set(blockedBy)].join(", ")}`);
    await lease.conclude({ ...outcome, blockedBy }, { steps: done });
    return advance(execution, "finish");
  }

  // A newer request must not be held up by one that has done nothing yet.
  const isOutdated = resource.generation !== lease.operation.resource.generation;
  if (run && !isOutdated && now - waiting.lastProgress < GRACE_SECONDS * SECOND) {
    const step = { key: "wait", summary: "Wait for other resources", state: "running", note } as const;
    await lease.updateOperation({ run: { ...run, waiting }, steps: [...done, step] });
    return advance(execution, "plan", Math.min(Math.max((now - since) / SECOND / 4, 1), LONGEST_POLL_SECONDS));
  }

  const failure = {
    code: "Blocked",
    step: "wait",
    message: `It cannot be ${type === "apply" ? "applied" : "deleted"} yet: ${note}.`,
    remedy: "See to that. The next sweep then carries on, or at once: slipway reconcile",
  };
  await lease.conclude({ ...failed(failure), blockedBy }, { steps: done });
  return advance(execution, "finish");
}
