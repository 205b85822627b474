import { SECOND } from "../clock.ts";
import type { Ports } from "../ports.ts";
import type { OperationRecord, ResourceRecord } from "../records.ts";
import { awaitingWindow, failed } from "../rules/decisions.ts";
import { applyBlockers, type Blocker, deleteBlockers, refuseIfDeadlocked } from "../rules/dependencies.ts";
import { advance, type ExecutionState } from "./execution.ts";
import type { StepScope } from "./observe.ts";
import { LONGEST_WAIT_SECONDS } from "./retry.ts";
import { startedSteps } from "./step-log.ts";
import { askToBeWoken } from "./waiters.ts";

/** Resources may be submitted in any order, and an approval follows its submission. */
const GRACE_SECONDS = 60;
const SHORTEST_WAIT_SECONDS = 2;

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
  scope: StepScope,
  resource: ResourceRecord,
  blockers: Blocker[],
): Promise<ExecutionState> {
  const { ports, lease, execution } = scope;
  const { run, type, steps, desired } = lease.operation;
  const now = ports.clock.now();
  const waiting = { since: now, ...run?.waiting };
  const { since } = waiting;
  waiting.lastProgress = blockers.some(({ isClearing }) => isClearing) ? undefined : (waiting.lastProgress ?? now);
  const stalledSeconds = (now - (waiting.lastProgress ?? now)) / SECOND;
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
  if (run && !isOutdated && stalledSeconds < GRACE_SECONDS) {
    const step = { key: "wait", summary: "Wait for other resources", state: "running", note } as const;
    await lease.updateOperation({ run: { ...run, waiting }, steps: [...done, step] });
    const longest = waiting.lastProgress === undefined ? LONGEST_WAIT_SECONDS : GRACE_SECONDS - stalledSeconds;
    return sleep(scope, blockers, Math.min(Math.max((now - since) / SECOND / 2, SHORTEST_WAIT_SECONDS), longest));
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

/**
 * A state machine's wait cannot be cut short, so waking means that a new run takes the operation over. It asks only one
 * blocker for that, preferably one at work: it cannot go on before that one has finished anyway.
 */
async function sleep(
  { ports, lease, execution }: StepScope,
  blockers: Blocker[],
  seconds: number,
): Promise<ExecutionState> {
  const awaited = blockers.findLast(({ isClearing }) => isClearing) ?? blockers.at(-1);
  await lease.letExpire();
  if (awaited) await askToBeWoken(ports, lease.operation.resource, awaited.ref);
  // It may have finished just before it was asked.
  const isAtWork = ({ ref, isClearing }: Blocker): boolean => isClearing && ref === awaited?.ref;
  const isMissed = awaited?.isClearing && !(await findBlockers(ports, lease.operation)).some(isAtWork);
  return advance(execution, "plan", isMissed ? 0 : seconds);
}
