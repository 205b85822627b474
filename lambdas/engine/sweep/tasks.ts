/** Work that goes on beside its caller, who waits only when `most` tasks are under way. */
export class Tasks {
  readonly #running = new Set<Promise<unknown>>();
  readonly #errors: unknown[] = [];
  #onRoom: (() => void) | undefined;

  constructor(private readonly most: number) {}

  /** Returns once the task has started. Only one call may wait at a time. */
  async start(work: () => Promise<void>): Promise<void> {
    if (this.#running.size >= this.most) {
      await new Promise<void>((resolve) => {
        this.#onRoom = resolve;
      });
    }
    const task = work()
      .catch((error: unknown) => this.#errors.push(error))
      .finally(() => {
        this.#running.delete(task);
        this.#onRoom?.();
      });
    this.#running.add(task);
  }

  /** Waits for them all, and then throws the first error, if there was one. */
  async finish(): Promise<void> {
    await Promise.all(this.#running);
    if (this.#errors.length > 0) throw this.#errors[0];
  }
}
