/** Doubling waits with jitter, up to a total. */
export class RetryDelays {
  private nextMs = 100;
  waitedMs = 0;

  constructor(private readonly limits: { longestMs: number; totalMs: number }) {}

  /** How long to wait before another attempt, or nothing if it is time to give up. */
  next(atLeastMs = 0): number | undefined {
    const { longestMs, totalMs } = this.limits;
    if (this.waitedMs + atLeastMs >= totalMs) return undefined;
    // The jitter comes on top, or everyone who was told the same time would come back together.
    const delay = atLeastMs + this.nextMs * (0.5 + Math.random());
    this.nextMs = Math.min(this.nextMs * 2, longestMs);
    this.waitedMs += delay;
    return delay;
  }
}

/** Reads a Retry-After header, which is a number of seconds or a date. */
export function retryAfterMs(header: string | undefined, now: number): number {
  if (header === undefined) return 0;
  const delay = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(delay) ? 0 : Math.max(delay, 0);
}
