import { workerOf } from "../../../schemas/kinds/dependencies.ts";
import { MAIN_WORKER } from "../../../schemas/workers.ts";
import { dispatch } from "../dispatch.ts";
import { noteOverride } from "../notifications/notices.ts";
import type { Ports, RunInput } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import type { ExecutionState } from "./execution.ts";
import { newLease, withLease } from "./lease.ts";
import { startedSteps } from "./step-log.ts";

/**
 * The machine's `claim` step. If another run has the lease, this one stops, and that run starts the queued operation
 * when it ends.
 */
export async function acquireLease(ports: Ports, input: RunInput): Promise<ExecutionState> {
  const { store, clock } = ports;
  const { operationId, runId } = input;
  const operation = await store.operations.get(operationId);
  const worker = operation ? workerOf(operation.resource.kind, operation.desired.relations) : MAIN_WORKER;
  const start = { operationId, runId, worker, waitSeconds: 0, count: 0 };
  if (operation === undefined) return { ...start, next: "stop" };

  // After a pause, a restart or a crash, a wait for other resources starts anew.
  let isWoken = false;
  if (!operation.preview) {
    await noteOverride(ports, operation);
    const resource = await store.resources.update(operation.resource, (current) => {
      const lease = current?.active?.lease;
      isWoken = lease?.expiresAt === 0 && lease.runId !== "";
      return current && withLeaseTaken(current, input, clock.now());
    });
    if (resource?.active?.lease.runId !== runId) {
      // The active operation's lease may have expired, so it is restarted.
      if (resource?.active) await dispatch(ports, resource);
      return { ...start, next: "stop" };
    }
    await store.resources.reindex(resource);
  }

  // What an earlier run had under way is planned again from what exists.
  const started = await store.operations.update(operationId, (current) => {
    if (current === undefined) return current;
    const steps = current.outcome ? current.steps : startedSteps(current.steps);
    return {
      ...current,
      run: { id: runId, rounds: 0, waiting: isWoken ? current.run?.waiting : undefined },
      steps: steps.map((step) => ({ ...step, isEarlier: true })),
    };
  });
  return { ...start, next: started?.outcome ? "finish" : "plan" };
}

function withLeaseTaken(resource: ResourceRecord, { operationId, runId }: RunInput, now: number): ResourceRecord {
  const { active, queued, deferred } = resource;
  const lease = newLease(runId, now);
  if (active === undefined) {
    return queued?.id === operationId
      ? { ...resource, queued: deferred, deferred: undefined, active: { ...queued, lease } }
      : resource;
  }
  return active.id === operationId && active.lease.expiresAt <= now ? withLease(resource, lease) : resource;
}
