import type * as z from "zod";
import { parseJson } from "../../schemas/values/json.ts";
import type { Path } from "../../schemas/values/path.ts";
import { SECOND } from "../engine/clock.ts";
import { messageOf, SlipwayError, TransientError } from "../engine/errors.ts";
import type { ObserveContext } from "../engine/provider.ts";

/** Rides out an incident of a few minutes. */
const PATIENCE_SECONDS = 600;

/** What differs between vendors' JSON APIs. */
export interface VendorApi {
  /** As in messages. Without its spaces, it also begins the error codes. */
  name: string;
  timeoutSeconds: number;
  /** By a refusal's status. */
  remedies: Record<number, string>;
  outageRemedy: string;
  /** Undefined if the body is not in the vendor's form for errors. */
  readError(json: unknown, status: number): ErrorBody | undefined;
}

interface ErrorBody {
  message: string;
  /** It has a field that a proxy's error would lack. */
  isSigned: boolean;
  /** A 429 that no wait will cure. */
  isQuota?: boolean;
  details?: { message: string; path: Path }[];
}

export interface VendorConnection extends Pick<ObserveContext, "clock" | "answerBy"> {
  apiUrl: string;
  token: string;
}

export interface VendorRequest {
  method: string;
  path: string;
  body?: object | undefined;
}

interface Exchange {
  /** The method and the path, for messages. */
  what: string;
  response: Response;
  /** Undefined if the body is not JSON. */
  json: unknown;
}

/** There was no reply, or none that says what the vendor did, so a write may yet take effect. */
export class UnansweredError extends TransientError {}

/** The vendor has answered, and has done nothing. */
export class RefusedError extends SlipwayError {
  constructor(
    api: VendorApi,
    readonly status: number,
    message: string,
    readonly details: NonNullable<ErrorBody["details"]> = [],
  ) {
    super(errorCode(api, "Refused"), message, {
      remedy: api.remedies[status] ?? "Correct the spec, and apply it again.",
    });
  }
}

export function isRefusal(error: unknown, statuses: number | number[], words = /./): error is RefusedError {
  return error instanceof RefusedError && [statuses].flat().includes(error.status) && words.test(error.message);
}

/** Undefined in place of such a refusal: 404 for what may be gone, 403 for what needs an optional permission. */
export function unless<T>(statuses: number | number[], request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    if (isRefusal(error, statuses)) return undefined;
    throw error;
  });
}

/** A request's own limit, or what is left of the time in which the API has to answer. */
export function secondsLeft(limit: number, { clock, answerBy }: VendorConnection): number {
  return answerBy === undefined ? limit : Math.min(limit, (answerBy - clock.now()) / SECOND);
}

/** Sends one request. No vendor has an idempotency key, so only a caller that has looked first may repeat a write. */
export async function exchange(
  api: VendorApi,
  connection: VendorConnection,
  { method, path, body }: VendorRequest,
): Promise<Exchange> {
  const { apiUrl, token } = connection;
  // `fetch` would quote a token that cannot be a header in its error.
  if (!/^[\x21-\x7e]+$/.test(token)) throw new RefusedError(api, 401, `The ${api.name} token is not well formed.`);
  const what = `${method} ${path}`;
  const timeoutSeconds = secondsLeft(api.timeoutSeconds, connection);
  const noAnswer = (why: string): Error => unavailable(api, `${api.name} did not answer ${what}: ${why}.`);
  if (timeoutSeconds <= 0) throw noAnswer("earlier requests took all the time that there is");
  try {
    const response = await fetch(`${apiUrl.replace(/\/+$/, "")}${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}`, ...(body && { "Content-Type": "application/json" }) },
      body: body && JSON.stringify(body),
      // The token must go nowhere else. With "error", Node 20 loses the signal to the garbage collector.
      redirect: "manual",
      signal: AbortSignal.timeout(Math.ceil(timeoutSeconds * SECOND)),
    });
    return { what, response, json: parseJson(await response.text()) };
  } catch (error) {
    throw noAnswer(messageOf((error as Error).cause ?? error));
  }
}

/** Returns a reply's value, or throws the error that it stands for. */
export function readReply<T>(api: VendorApi, { what, response, json }: Exchange, schema: z.ZodType<T>): T {
  const { ok, status, statusText, headers } = response;
  if (ok) {
    const result = schema.safeParse(json);
    if (result.success) return result.data;
    const part = result.error.issues[0]?.path.join(".") || "body";
    throw unavailable(api, `${api.name}'s reply to ${what} has no usable ${part}.`);
  }
  const error = api.readError(json, status);
  const message = `${api.name} answered ${what} with ${status}: ${error?.message ?? statusText}`;
  const retryAfterSeconds = Number(headers.get("retry-after")) || undefined;
  if (status >= 500) throw unavailable(api, message, retryAfterSeconds);
  if (status === 429 && !error?.isQuota) throw unavailable(api, message, retryAfterSeconds, TransientError);
  // Callers take a 403 or a 404 to mean "not allowed" or "gone", so a proxy's must not pass for the vendor's.
  if (error && (error.isSigned || ![403, 404].includes(status)))
    throw new RefusedError(api, status, message, error.details);
  throw unavailable(api, `${what} got a ${status} that is not ${api.name}'s own. A proxy may be in the way.`);
}

function unavailable(api: VendorApi, message: string, retryAfterSeconds?: number, Fault = UnansweredError): Error {
  return new Fault(errorCode(api, "Unavailable"), message, {
    remedy: api.outageRemedy,
    patienceSeconds: PATIENCE_SECONDS,
    retryAfterSeconds,
  });
}

function errorCode({ name }: VendorApi, ending: string): string {
  return name.replaceAll(" ", "") + ending;
}
