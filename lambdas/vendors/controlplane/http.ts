import * as z from "zod";
import { SlipwayError, TransientError } from "../../engine/errors.ts";
import type { ObserveContext } from "../../engine/provider.ts";
import { exchange, isWellFormed, secondsFor, UnansweredError } from "../http.ts";

/** Rides out an incident of a few minutes. */
const PATIENCE_SECONDS = 600;
/** As long as Control Plane's own clients wait. */
const REQUEST_TIMEOUT_SECONDS = 90;

export interface Connection extends Pick<ObserveContext, "clock" | "answerBy"> {
  endpoint: string;
  token: string;
}

const detailSchema = z.object({ message: z.string(), path: z.array(z.union([z.string(), z.number()])).catch([]) });
export type Detail = z.infer<typeof detailSchema>;

const errorSchema = z.object({
  status: z.unknown().optional(),
  message: z.string(),
  details: z.array(detailSchema).catch([]),
});

export class ControlPlaneError extends SlipwayError {
  constructor(
    readonly status: number,
    message: string,
    readonly details: Detail[] = [],
  ) {
    super("ControlPlaneRefused", message, { remedy: REMEDIES[status] ?? "Correct the spec, and apply it again." });
  }
}

const REMEDIES: Record<number, string> = {
  401: "Store a valid service account key with: slipway credential set controlplane",
  403: "Give Slipway's service account that permission in a policy, then carry on with: slipway reconcile",
  404: "Something was removed meanwhile. Carry on with: slipway reconcile",
  409: "See what else uses or changes it, then carry on with: slipway reconcile",
  429: "Ask Control Plane to raise the quota, then carry on with: slipway reconcile",
};

export function isRefusal(error: unknown, ...statuses: number[]): error is ControlPlaneError {
  return error instanceof ControlPlaneError && statuses.includes(error.status);
}

export function unless<T>(statuses: number[], request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    if (isRefusal(error, ...statuses)) return undefined;
    throw error;
  });
}

/** One request, never repeated here: only a caller that has looked first may send a write again. */
export async function send<T>(
  connection: Connection,
  method: string,
  path: string,
  reply: z.ZodType<T>,
  body?: object,
): Promise<T> {
  const { endpoint, token } = connection;
  const what = `${method} ${path}`;
  if (!isWellFormed(token)) throw new ControlPlaneError(401, "The Control Plane token is not well formed.");
  const timeoutSeconds = secondsFor(REQUEST_TIMEOUT_SECONDS, connection);
  const request = { baseUrl: endpoint, token, method, path, body, timeoutSeconds };
  const { response, json } = await exchange(request, (why) =>
    unavailable(`Control Plane did not answer ${what}: ${why}.`),
  );

  if (response.ok) {
    const result = reply.safeParse(json);
    if (result.success) return result.data;
    throw unavailable(
      `Control Plane's reply to ${what} has no usable ${result.error.issues[0]?.path.join(".") || "body"}.`,
    );
  }
  const { status, statusText, headers } = response;
  const error = errorSchema.safeParse(json).data;
  const { message: words = statusText, details = [] } = error ?? {};
  const more = details.map((detail) => detail.message).filter((detail) => !words.includes(detail));
  const message = `Control Plane answered ${what} with ${status}: ${[words, ...more].join("; ")}`;
  const retryAfterSeconds = Number(headers.get("retry-after")) || undefined;
  if (status >= 500) throw unavailable(message, retryAfterSeconds);
  // A quota that has run out is a 429 too, and no wait helps.
  if (status === 429 && !/quota/i.test(words)) throw unavailable(message, retryAfterSeconds, TransientError);
  // Callers draw conclusions from these two, and a gateway on the way has a message for them too.
  const isOwn = status === 403 || status === 404 ? error?.status === status : error;
  throw isOwn
    ? new ControlPlaneError(status, message, details)
    : unavailable(`${what} got a ${status} that is not Control Plane's own. A proxy may be in the way.`);
}

function unavailable(message: string, retryAfterSeconds?: number, Fault = UnansweredError): TransientError {
  return new Fault("ControlPlaneUnavailable", message, {
    remedy: "When Control Plane is well again, carry on with: slipway reconcile",
    patienceSeconds: PATIENCE_SECONDS,
    retryAfterSeconds,
  });
}
