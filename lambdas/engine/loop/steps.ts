import { LeaseLostError, PausedError, SlipwayError, TransientError, toFailure } from "../errors.ts";
import type { Ports, RunInput } from "../ports.ts";
import type { Providers } from "../provider.ts";
import { taskOf } from "../records.ts";
import { failed } from "../rules/decisions.ts";
import { Workbench } from "../session.ts";
import { actStep } from "./act.ts";
import { claim } from "./claim.ts";
import { advance, type Turn } from "./execution.ts";
import { finish } from "./finish.ts";
import { Hold } from "./lease.ts";
import type { StepScope } from "./observe.ts";
import { planStep } from "./plan.ts";

export interface ReconcileSteps {
  claim(input: RunInput): Promise<Turn>;
  plan(turn: Turn): Promise<Turn>;
  act(turn: Turn): Promise<Turn>;
  /** Runs when a step has kept crashing, so that the operation fails visibly. */
  abort(turn: Turn & { error: { Error: string } }): Promise<Turn>;
  finish(turn: Turn): Promise<Turn>;
}

/** The steps of the reconcile machine. Each may be called twice, or after its run has lost the lease. */
export function reconcileSteps(ports: Ports, providers: Providers): ReconcileSteps {
  const holding = async (turn: Turn, work: (hold: Hold) => Promise<Turn>): Promise<Turn> => {
    try {
      return await work(await Hold.of(ports, turn));
    } catch (error) {
      if (error instanceof LeaseLostError) return advance(turn, "stop");
      if (error instanceof PausedError) return advance(turn, "finish");
      throw error;
    }
  };

  const withProvider = (turn: Turn, step: (scope: StepScope) => Promise<Turn>): Promise<Turn> =>
    holding(turn, async (hold) => {
      const { resource, desired, outcome, preview } = hold.operation;
      if (outcome) return advance(turn, "finish");
      try {
        const within = preview ? "preview" : "step";
        const bench = new Workbench(
          ports,
          providers,
          resource.kind,
          desired.credential,
          within,
          taskOf(hold.operation),
        );
        return await bench.guard(() => step({ ports, hold, bench, turn }));
      } catch (error) {
        if (!(error instanceof SlipwayError)) throw error;
        await hold.conclude(failed(toFailure(error), error instanceof TransientError));
        return advance(turn, "finish");
      }
    });

  return {
    claim: (input) => claim(ports, input),
    plan: (turn) => withProvider(turn, planStep),
    act: (turn) => withProvider(turn, actStep),
    abort: (turn) =>
      holding(turn, async (hold) => {
        const failure = {
          code: "StepCrashed",
          step: turn.next,
          message: `The ${turn.next} step kept ending with ${turn.error.Error}.`,
          remedy: `Look for ${turn.operationId} in the service's logs, then carry on with: slipway reconcile`,
        };
        if (hold.operation.outcome === undefined) await hold.conclude(failed(failure, true));
        return advance(turn, "finish");
      }),
    finish: (turn) =>
      holding(turn, async (hold) => {
        await finish(ports, hold);
        return advance(turn, "stop");
      }),
  };
}
