import type { RolloutRun, RunInput, SweepStart, Workflows } from "../../../lambdas/engine/ports.ts";
import type { StepHandler } from "../../../lambdas/engine/worker.ts";
import { perWorker } from "../../../schemas/workers.ts";
import type { Definition } from "../../../state-machines/asl.ts";
import { notifyDefinition } from "../../../state-machines/notify.ts";
import { reconcileDefinition } from "../../../state-machines/reconcile.ts";
import { rolloutDefinition } from "../../../state-machines/rollout.ts";
import { sweepDefinition } from "../../../state-machines/sweep.ts";
import { type Execution, execute, type InterpreterOptions } from "./interpreter.ts";

const ARNS = perWorker((worker) => `arn:aws:lambda:local:0:function:${worker}`);

/** The state machines that AWS would run, in this process. */
export class LocalWorkflows implements Workflows {
  readonly #executions = new Set<Execution>();
  /** Executions, and the steps that an aborted one leaves running. */
  readonly #work = new Set<Promise<unknown>>();
  #stopped = false;

  constructor(
    private readonly worker: StepHandler,
    private readonly wait: InterpreterOptions["wait"],
    private readonly onFailure: (error: unknown) => void,
  ) {}

  get isIdle(): boolean {
    return this.#work.size === 0;
  }

  async startReconcile(input: RunInput): Promise<void> {
    this.#start(reconcileDefinition(ARNS), input);
  }

  async startSweep(input: SweepStart): Promise<void> {
    this.#start(sweepDefinition(ARNS), input);
  }

  async startRollout(input: RolloutRun): Promise<void> {
    this.#start(rolloutDefinition(ARNS), input);
  }

  async startNotifier(input: { notifyAt: number }): Promise<void> {
    this.#start(notifyDefinition(ARNS), input);
  }

  /** Waits for the executions that are running, and for those that they start. */
  async idle(): Promise<void> {
    while (!this.isIdle) await Promise.allSettled(this.#work);
  }

  /** Abandons every execution. Their operations are resumed when a service next starts. */
  stop(): void {
    this.#stopped = true;
    for (const execution of this.#executions) execution.abort();
  }

  #start(definition: Definition, input: object): void {
    if (this.#stopped) return;
    // An abort during a retry's backoff fires the remaining retries at once.
    const worker: StepHandler = (event) =>
      this.#stopped ? Promise.reject(new Error("Stopped.")) : this.#track(this.worker(event));
    const execution = execute(definition, input, {
      functions: Object.fromEntries(Object.values(ARNS).map((arn) => [arn, worker])),
      wait: this.wait,
    });
    this.#executions.add(execution);
    this.#track(execution.result)
      .catch((error: unknown) => this.#stopped || this.onFailure(error))
      .finally(() => this.#executions.delete(execution));
  }

  #track<T>(work: Promise<T>): Promise<T> {
    const tracked = work.finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
    return tracked;
  }
}
