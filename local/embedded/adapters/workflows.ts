import type { ExecutionState } from "../../../lambdas/engine/loop/execution.ts";
import type { RolloutRun, RunInput, SweepStart, Workflows } from "../../../lambdas/engine/ports.ts";
import type { StepHandler } from "../../../lambdas/engine/worker.ts";
import { perWorker } from "../../../schemas/workers.ts";
import type { Definition } from "../../../state-machines/asl.ts";
import { notifyDefinition } from "../../../state-machines/notify.ts";
import { reconcileDefinition } from "../../../state-machines/reconcile.ts";
import { rolloutDefinition } from "../../../state-machines/rollout.ts";
import { sweepDefinition } from "../../../state-machines/sweep.ts";
import { execute, type InterpreterOptions } from "./interpreter.ts";

const ARNS = perWorker((worker) => `arn:aws:lambda:local:0:function:${worker}`);

/** The state machines that AWS would run, in this process. */
export class LocalWorkflows implements Workflows {
  readonly #executions = new Set<AbortController>();
  /** Executions, and the steps that an aborted one leaves running. */
  readonly #work = new Set<Promise<unknown>>();
  /** By operation, the execution that has claimed it. */
  readonly #claims = new Map<string, AbortController>();
  #stopped = false;

  constructor(
    private readonly worker: StepHandler,
    private readonly wait: InterpreterOptions["wait"],
    private readonly onFailure: (error: unknown) => void,
  ) {}

  get isIdle(): boolean {
    return this.#work.size === 0;
  }

  /** A run that loses its operation is ended, or its last wait would keep a command's service from stopping. */
  async startReconcile(input: RunInput): Promise<void> {
    const { operationId } = input;
    const run = new AbortController();
    const worker: StepHandler = async (event) => {
      const state = await this.worker(event);
      if (event.step === "claim" && (state as ExecutionState).next !== "stop") {
        this.#claims.get(operationId)?.abort();
        this.#claims.set(operationId, run);
      }
      return state;
    };
    void this.#run(reconcileDefinition(ARNS), input, run, worker).then(() => {
      if (this.#claims.get(operationId) === run) this.#claims.delete(operationId);
    });
  }

  async startSweep(input: SweepStart): Promise<void> {
    void this.#run(sweepDefinition(ARNS), input);
  }

  async startRollout(input: RolloutRun): Promise<void> {
    void this.#run(rolloutDefinition(ARNS), input);
  }

  async startNotifier(input: { notifyAt: number }): Promise<void> {
    void this.#run(notifyDefinition(ARNS), input);
  }

  /** Waits for the executions that are running, and for those that they start. */
  async idle(): Promise<void> {
    while (!this.isIdle) await Promise.allSettled(this.#work);
  }

  /** Abandons every execution. Their operations are resumed when a service next starts. */
  stop(): void {
    this.#stopped = true;
    for (const run of this.#executions) run.abort();
  }

  async #run(definition: Definition, input: object, run = new AbortController(), handler = this.worker): Promise<void> {
    if (this.#stopped) return;
    const { signal } = run;
    // An abort during a retry's backoff fires the remaining retries at once.
    const worker: StepHandler = (event) =>
      signal.aborted ? Promise.reject(new Error("Stopped.")) : this.#track(handler(event));
    const execution = execute(definition, input, {
      functions: Object.fromEntries(Object.values(ARNS).map((arn) => [arn, worker])),
      wait: this.wait,
    });
    signal.addEventListener("abort", () => execution.abort());
    this.#executions.add(run);
    await this.#track(execution.result).catch((error: unknown) => signal.aborted || this.onFailure(error));
    this.#executions.delete(run);
  }

  #track<T>(work: Promise<T>): Promise<T> {
    const tracked = work.finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
    return tracked;
  }
}
