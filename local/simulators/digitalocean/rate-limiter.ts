import type { RateLimit } from "./options.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

export interface Admission {
  admitted: boolean;
  headers: Record<string, string>;
}

/** Two sliding windows for each token. A request that is turned away counts towards neither. */
export class RateLimiter {
  private readonly timesByToken = new Map<string, number[]>();

  constructor(private readonly limit: RateLimit) {}

  admit(token: string, now: number): Admission {
    const inHour = (this.timesByToken.get(token) ?? []).filter((time) => time > now - HOUR);
    const inMinute = inHour.filter((time) => time > now - MINUTE);
    const hourIsFull = inHour.length >= this.limit.perHour;
    const minuteIsFull = inMinute.length >= this.limit.perMinute;
    const admitted = !hourIsFull && !minuteIsFull;
    if (admitted) inHour.push(now);
    this.timesByToken.set(token, inHour);

    const headers: Record<string, string> = {
      "ratelimit-limit": String(this.limit.perHour),
      "ratelimit-remaining": String(this.limit.perHour - inHour.length),
      "ratelimit-reset": String(Math.ceil(((inHour[0] ?? now) + HOUR) / 1000)),
    };
    // DigitalOcean says when to come back only for the per-minute limit.
    if (minuteIsFull && !hourIsFull) {
      headers["retry-after"] = String(Math.ceil(((inMinute[0] ?? now) + MINUTE - now) / 1000));
    }
    return { admitted, headers };
  }
}
