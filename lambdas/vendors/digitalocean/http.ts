import * as z from "zod";
import { MINUTE, SECOND } from "../../engine/clock.ts";
import { TransientError } from "../../engine/errors.ts";
import type { ObserveContext } from "../../engine/provider.ts";
import {
  exchange,
  readReply,
  secondsLeft,
  type VendorApi,
  type VendorConnection,
  type VendorRequest,
} from "../http.ts";
import { pageSchema } from "./wire.ts";

const PAGE_SIZE = 200;

/** Outlasts the hourly rate limit. */
const RATE_LIMIT_PATIENCE_SECONDS = 3900;

export interface LimitedConnection extends VendorConnection, Pick<ObserveContext, "mostSleepSeconds"> {
  limiter: RateLimiter;
  /** In place of those for clusters. */
  remedies?: VendorApi["remedies"];
}

const errorSchema = z.object({ id: z.string().optional(), message: z.string() });

const API: VendorApi = {
  name: "DigitalOcean",
  timeoutSeconds: 30,
  remedies: {
    401: "Store a valid token with: slipway credential set digitalocean",
    403: "Give a token the kubernetes, tag and account scopes, and store it with: slipway credential set digitalocean",
    404: "Something was removed meanwhile. Carry on with: slipway reconcile",
  },
  outageRemedy: "See status.digitalocean.com, then carry on with: slipway reconcile",
  readError(json) {
    const error = errorSchema.safeParse(json).data;
    return error && { message: error.message, isSigned: Boolean(error.id) };
  },
};

/** Pages are counted, not followed by their links, so that the token goes to no other host. */
export async function* pages<T>(
  connection: LimitedConnection,
  path: string,
  key: string,
  item: z.ZodType<T>,
): AsyncIterable<T[]> {
  const schema = pageSchema(key, item);
  const first = `${path}${path.includes("?") ? "&" : "?"}per_page=${PAGE_SIZE}`;
  for (let page = 1; ; page++) {
    const { items, hasMore } = await send(connection, { method: "GET", path: `${first}&page=${page}` }, schema);
    yield items;
    if (!hasMore || items.length === 0) return;
  }
}

export async function listAll<T>(
  connection: LimitedConnection,
  path: string,
  key: string,
  item: z.ZodType<T>,
): Promise<T[]> {
  const all: T[] = [];
  for await (const page of pages(connection, path, key, item)) all.push(...page);
  return all;
}

/** One request, repeated only if the rate limit turned it away. */
export async function send<T>(connection: LimitedConnection, request: VendorRequest, schema: z.ZodType<T>): Promise<T> {
  const { limiter, clock } = connection;
  const deadline = clock.now() + secondsLeft(connection.mostSleepSeconds, connection) * SECOND;
  const api = { ...API, remedies: { ...API.remedies, ...connection.remedies } };
  for (;;) {
    await awaitTurn(connection, deadline);
    const reply = await exchange(api, connection, request);
    limiter.learn(reply.response, clock.now());
    if (reply.response.status !== 429 || !limiter.isClosed(clock.now())) return readReply(api, reply, schema);
  }
}

async function awaitTurn({ limiter, clock }: LimitedConnection, deadline: number): Promise<void> {
  const now = clock.now();
  const turn = limiter.nextTurn(now);
  if (turn > Math.max(now, deadline)) {
    const retryAfterSeconds = Math.ceil((turn - now) / SECOND);
    throw new TransientError("RateLimited", `The token is at DigitalOcean's rate limit for ${retryAfterSeconds} s.`, {
      remedy: "Try again then. If other tools use the token too, give Slipway one of its own.",
      patienceSeconds: RATE_LIMIT_PATIENCE_SECONDS,
      retryAfterSeconds,
    });
  }
  limiter.take(turn);
  if (turn > now) await clock.sleep(turn - now);
}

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
