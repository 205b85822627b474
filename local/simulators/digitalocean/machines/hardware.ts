import type { Hardware } from "../../machines.ts";

/** Requests are answered at once, and the hardware follows. The calls for one thing run in order. */
export class HardwareCalls {
  private readonly last = new Map<string | number, Promise<unknown>>();

  constructor(private readonly hardware: Hardware) {}

  /** A call that fails leaves its thing as it was, which is how a client finds out. */
  run(id: string | number, call: (hardware: Hardware) => Promise<unknown>): void {
    const earlier = this.last.get(id) ?? Promise.resolve();
    this.last.set(
      id,
      earlier.then(() => call(this.hardware)).catch(() => {}),
    );
  }

  async settled(): Promise<void> {
    await Promise.all(this.last.values());
  }
}
