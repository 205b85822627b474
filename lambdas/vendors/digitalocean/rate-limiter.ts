import { MINUTE, SECOND } from "../../engine/clock.ts";

/** DigitalOcean allows 250 a minute. The rest is left for the token's other users, and for requests that are slow. */
const REQUESTS_A_MINUTE = 230;

/** What this process knows of one token's rate limits. Other processes show only in DigitalOcean's headers. */
export class RateLimiter {
  /** The requests that anyone has made with the token in the last hour. */
  usedInHour = 0;
  #turns: number[] = [];
  #closedUntil = 0;

  /** The earliest time for another request. */
  nextTurn(now: number): number {
    const oldest = this.#turns.at(-REQUESTS_A_MINUTE);
    return Math.max(now, this.#closedUntil, oldest === undefined ? 0 : oldest + MINUTE);
  }

  take(turn: number): void {
    this.#turns = [...this.#turns.slice(1 - REQUESTS_A_MINUTE), turn];
  }

  learn({ status, headers }: Response, now: number): void {
    const number = (name: string): number => Number(headers.get(name) ?? Number.NaN);
    const remaining = number("ratelimit-remaining");
    this.usedInHour = number("ratelimit-limit") - remaining || 0;
    // Only the per-minute limit comes with retry-after.
    if (status === 429 && number("retry-after") > 0) this.#closedUntil = now + number("retry-after") * SECOND;
    else if (remaining === 0) this.#closedUntil = number("ratelimit-reset") * SECOND || 0;
  }

  isClosed(now: number): boolean {
    return this.#closedUntil > now;
  }
}
