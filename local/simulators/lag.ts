/** For how many seconds something new is missing from lists, and answers 404 when it is read by itself. */
export interface Lag {
  lists: number;
  reads: number;
}

export function showsIn(lag: Lag, what: keyof Lag, createdAt: number, now: number): boolean {
  return lag[what] === 0 || createdAt + lag[what] * 1000 <= now;
}

/** Requests that a gateway has given up on, and that are still on their way. */
export class LateRequests {
  private waiting: { at: number; land(): void }[] = [];

  constructor(private readonly now: () => number) {}

  add(seconds: number, land: () => void): void {
    this.waiting.push({ at: this.now() + seconds * 1000, land });
  }

  /** Runs before anything looks at the state, in place of timers. */
  landDue(): void {
    const due = this.waiting.filter(({ at }) => at <= this.now());
    this.waiting = this.waiting.filter((request) => !due.includes(request));
    for (const { land } of due) land();
  }
}
