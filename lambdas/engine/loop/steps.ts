import { LeaseLostError, PausedError, SlipwayError, TransientError, toFailure } from "../errors.ts";
import type { Ports, RunInput } from "../ports.ts";
import type { Providers } from "../provider.ts";
import { taskOf } from "../records.ts";
import { failed } from "../rules/decisions.ts";
import { ProviderSession } from "../session.ts";
import { actStep } from "./act.ts";
import { acquireLease } from "./claim.ts";
import { advance, type ExecutionState } from "./execution.ts";
import { finish } from "./finish.ts";
import { OperationLease } from "./lease.ts";
import type { StepScope } from "./observe.ts";
import { planStep } from "./plan.ts";

export interface ReconcileSteps {
  claim(input: RunInput): Promise<ExecutionState>;
  plan(execution: ExecutionState): Promise<ExecutionState>;
  act(execution: ExecutionState): Promise<ExecutionState>;
  /** Runs when a step has kept crashing, so that the operation fails visibly. */
  abort(execution: ExecutionState & { error: { Error: string } }): Promise<ExecutionState>;
  finish(execution: ExecutionState): Promise<ExecutionState>;
}

/** The steps of the reconcile machine. Each may be called twice, or after its run has lost the lease. */
export function reconcileSteps(ports: Ports, providers: Providers): ReconcileSteps {
  const underLease = async (
    execution: ExecutionState,
    work: (lease: OperationLease) => Promise<ExecutionState>,
  ): Promise<ExecutionState> => {
    try {
      return await work(await OperationLease.of(ports, execution));
    } catch (error) {
      if (error instanceof LeaseLostError) return advance(execution, "stop");
      if (error instanceof PausedError) return advance(execution, "finish");
      throw error;
    }
  };

  const withProvider = (
    execution: ExecutionState,
    step: (scope: StepScope) => Promise<ExecutionState>,
  ): Promise<ExecutionState> =>
    underLease(execution, async (lease) => {
      const { resource, desired, outcome, preview } = lease.operation;
      if (outcome) return advance(execution, "finish");
      try {
        const [within, task] = [preview ? "preview" : "step", taskOf(lease.operation)] as const;
        const session = new ProviderSession(ports, providers, resource.kind, desired.credential, within, task);
        return await session.guard(() => step({ ports, lease, session, execution }));
      } catch (error) {
        if (!(error instanceof SlipwayError)) throw error;
        await lease.conclude(failed(toFailure(error), error instanceof TransientError));
        return advance(execution, "finish");
      }
    });

  return {
    claim: (input) => acquireLease(ports, input),
    plan: (execution) => withProvider(execution, planStep),
    act: (execution) => withProvider(execution, actStep),
    abort: (execution) =>
      underLease(execution, async (lease) => {
        const failure = {
          code: "StepCrashed",
          step: execution.next,
          message: `The ${execution.next} step kept ending with ${execution.error.Error}.`,
          remedy: `Look for ${execution.operationId} in the service's logs, then carry on with: slipway reconcile`,
        };
        if (lease.operation.outcome === undefined) await lease.conclude(failed(failure, true));
        return advance(execution, "finish");
      }),
    finish: (execution) =>
      underLease(execution, async (lease) => {
        await finish(ports, lease);
        return advance(execution, "stop");
      }),
  };
}
