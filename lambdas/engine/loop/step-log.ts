import { setTimeout } from "node:timers/promises";
import type { StepRecord } from "../records.ts";
import type { OperationLease } from "./lease.ts";

/** Real time, not the injected clock: it only paces writes for the people who are watching. */
const SAVE_DELAY_MS = 250;

/** The steps that have been tried. They stay in the log when the operation plans again. */
export function startedSteps(steps: StepRecord[]): StepRecord[] {
  return steps.filter(({ state, startedAt }) => state === "done" || startedAt !== undefined);
}

/** The same steps, all marked done: a new plan covers whatever an interrupted step left unfinished. */
export function finishedSteps(steps: StepRecord[]): StepRecord[] {
  const note = "Interrupted, and taken up from what existed";
  return startedSteps(steps).map((step) => (step.state === "done" ? step : { ...step, state: "done", note }));
}

/** The progress of an operation's steps. Changes are gathered, so that 1,000 hosts do not make 1,000 writes. */
export class StepLog {
  readonly #steps: Map<string, StepRecord>;
  readonly #closing = new AbortController();
  #saving: Promise<void> | undefined;
  #changed = false;

  constructor(private readonly lease: OperationLease) {
    this.#steps = new Map(lease.operation.steps.map((step) => [step.key, step]));
  }

  get steps(): StepRecord[] {
    return [...this.#steps.values()];
  }

  get(key: string): StepRecord {
    const step = this.#steps.get(key);
    if (step === undefined) throw new Error(`The operation has no step ${key}.`);
    return step;
  }

  set(key: string, change: Partial<StepRecord>): void {
    this.#steps.set(key, { ...this.get(key), ...change });
    this.#changed = true;
    this.#saving ??= this.#saveSoon();
  }

  /** Saves what is left. Unlike the saves along the way, its failure is the caller's. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#saving;
    await this.lease.updateOperation({ steps: this.steps });
  }

  async #saveSoon(): Promise<void> {
    try {
      while (this.#changed) {
        await setTimeout(SAVE_DELAY_MS, undefined, { signal: this.#closing.signal });
        this.#changed = false;
        await this.lease.updateOperation({ steps: this.steps });
      }
    } catch {
      // Closed, or a write failed: either way `close` writes it all.
    }
    this.#saving = undefined;
  }
}
