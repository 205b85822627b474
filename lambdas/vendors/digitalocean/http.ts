import * as z from "zod";
import { SECOND } from "../../engine/clock.ts";
import { SlipwayError, TransientError } from "../../engine/errors.ts";
import type { ObserveContext } from "../../engine/provider.ts";
import { exchange, isWellFormed, secondsFor, UnansweredError } from "../http.ts";
import type { RateLimiter } from "./rate-limiter.ts";

const REQUEST_TIMEOUT_SECONDS = 30;
/** Rides out an incident of a few minutes. */
const PATIENCE_SECONDS = 600;
/** Outlasts the hourly rate limit. */
const RATE_LIMIT_PATIENCE_SECONDS = 3900;

export interface Connection extends Pick<ObserveContext, "clock" | "mostSleepSeconds" | "answerBy"> {
  apiUrl: string;
  token: string;
  limiter: RateLimiter;
}

const errorSchema = z.object({ id: z.string().optional(), message: z.string() });

export class DigitalOceanError extends SlipwayError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super("DigitalOceanRefused", message, { remedy: REMEDIES[status] ?? "Correct the spec, and apply it again." });
  }
}

const REMEDIES: Record<number, string> = {
  401: "Store a valid token with: slipway credential set digitalocean",
  403: "Give a token the kubernetes, tag and account scopes, and store it with: slipway credential set digitalocean",
  404: "Something was removed meanwhile. Carry on with: slipway reconcile",
};

export function isRefusal(error: unknown, status: number, words = /./): error is DigitalOceanError {
  return error instanceof DigitalOceanError && error.status === status && words.test(error.message);
}

/**
 * One request, repeated here only if the rate limit turned it away. DigitalOcean has no idempotency key, so after any
 * other fault only a caller that has looked first may send a write again.
 */
export async function send<T>(
  connection: Connection,
  method: string,
  path: string,
  reply: z.ZodType<T>,
  body?: object,
): Promise<T> {
  const { limiter, clock, token, apiUrl } = connection;
  const what = `${method} ${path}`;
  const request = { baseUrl: apiUrl, token, method, path, body };
  if (!isWellFormed(token)) throw new DigitalOceanError(401, "The DigitalOcean token is not well formed.");
  const deadline = clock.now() + secondsFor(connection.mostSleepSeconds, connection) * SECOND;
  for (;;) {
    await awaitTurn(connection, deadline);
    const timeoutSeconds = secondsFor(REQUEST_TIMEOUT_SECONDS, connection);
    const { response, json } = await exchange({ ...request, timeoutSeconds }, (why) =>
      unavailable(`DigitalOcean did not answer ${what}: ${why}.`),
    );
    limiter.learn(response, clock.now());
    if (response.status !== 429 || !limiter.isClosed(clock.now())) {
      return interpret(what, response, json, reply);
    }
  }
}

async function awaitTurn({ limiter, clock }: Connection, deadline: number): Promise<void> {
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

function interpret<T>(what: string, { ok, status, statusText }: Response, json: unknown, reply: z.ZodType<T>): T {
  if (ok) {
    const result = reply.safeParse(json);
    if (result.success) return result.data;
    const part = result.error.issues[0]?.path.join(".") || "body";
    throw unavailable(`DigitalOcean's reply to ${what} has no usable ${part}.`);
  }
  const error = errorSchema.safeParse(json).data;
  const message = `DigitalOcean answered ${what} with ${status}: ${error?.message ?? statusText}`;
  if (status === 429) throw unavailable(message, TransientError);
  if (status >= 500) throw unavailable(message);
  // Callers draw conclusions from these two, and a gateway on the way has a message for them too.
  const isOwn = status === 403 || status === 404 ? error?.id : error;
  throw isOwn
    ? new DigitalOceanError(status, message)
    : unavailable(`${what} got a ${status} that is not DigitalOcean's own. A proxy may be in the way.`);
}

function unavailable(message: string, Fault = UnansweredError): TransientError {
  return new Fault("DigitalOceanUnavailable", message, {
    remedy: "See status.digitalocean.com, then carry on with: slipway reconcile",
    patienceSeconds: PATIENCE_SECONDS,
  });
}
