import { MINUTE, SECOND } from "../clock.ts";
import { advance, type ExecutionState } from "../loop/execution.ts";
import type { Planned, StepScope } from "../loop/observe.ts";
import { finishedSteps } from "../loop/step-log.ts";
import type { ResourceRecord } from "../records.ts";
import type { Outcome } from "../rules/decisions.ts";
import { describe, GRACE, withHealth } from "./conditions.ts";
import { inspect } from "./inspect.ts";

/** Time for new nodes to pull their images. */
const PATIENCE = 10 * MINUTE;
const POLL_SECONDS = { shortest: 2, longest: 30 };

/** For an apply that has nothing left to do: the outcome with its health, or a wait after which it plans again. */
export async function awaitHealth(
  scope: StepScope,
  resource: ResourceRecord,
  found: Planned,
  outcome: Outcome,
): Promise<{ outcome: Outcome } | { wait: ExecutionState }> {
  const { ports, lease, execution } = scope;
  const { run, steps } = lease.operation;
  const observed = await inspect(scope, resource, found);
  const now = ports.clock.now();
  const since = run?.awaitsHealthSince ?? now;
  const isOver = now - since >= PATIENCE;
  const judged = withHealth(outcome, observed, resource.status, now, isOver ? 0 : GRACE);

  const awaited = observed.filter(({ status, isSettling }) => status === "False" || isSettling);
  const done = finishedSteps(steps);
  // An apply that has changed nothing cannot have cured a lasting trouble.
  const mayMend = (done.length > 0 ? outcome : judged).phase === "Ready";
  // A newer request may well be the cure, and must not be held up.
  const isOutdated = resource.generation !== lease.operation.resource.generation;
  const mayWait = mayMend && !isOver && !isOutdated && !found.plan.skipsWaiting;
  if (!run || awaited.length === 0 || !mayWait) return { outcome: judged };

  const step = {
    key: "health",
    summary: "Wait until it is healthy",
    state: "running",
    note: describe(awaited),
  } as const;
  await lease.updateOperation({ run: { ...run, awaitsHealthSince: since }, steps: [...done, step] });
  const seconds = Math.min(Math.max((now - since) / SECOND / 4, POLL_SECONDS.shortest), POLL_SECONDS.longest);
  return { wait: advance(execution, "plan", seconds) };
}
