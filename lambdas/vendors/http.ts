import { parseJson } from "../../schemas/values/json.ts";
import { SECOND } from "../engine/clock.ts";
import { messageOf, TransientError } from "../engine/errors.ts";
import type { ObserveContext } from "../engine/provider.ts";

export interface JsonRequest {
  baseUrl: string;
  token: string;
  method: string;
  path: string;
  body: object | undefined;
  timeoutSeconds: number;
}

/** There was no reply, or none that says what the vendor did, so a write may yet take effect. */
export class UnansweredError extends TransientError {}

/** `fetch` would quote a token that cannot be a header in its error. */
export function isWellFormed(token: string): boolean {
  return /^[\x21-\x7e]+$/.test(token);
}

/** A request's own limit, or what is left of the time in which the API has to answer. */
export function secondsFor(limit: number, { clock, answerBy }: Pick<ObserveContext, "clock" | "answerBy">): number {
  return answerBy === undefined ? limit : Math.min(limit, (answerBy - clock.now()) / SECOND);
}

/** Follows no redirect, so that the token goes nowhere else. `json` is undefined if the body is something else. */
export async function exchange(
  { baseUrl, token, method, path, body, timeoutSeconds }: JsonRequest,
  noAnswer: (why: string) => Error,
): Promise<{ response: Response; json: unknown }> {
  if (timeoutSeconds <= 0) throw noAnswer("earlier requests took all the time that there is");
  try {
    const response = await fetch(`${baseUrl.replace(/\/+$/, "")}${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}`, ...(body && { "Content-Type": "application/json" }) },
      body: body && JSON.stringify(body),
      // With "error", Node 20 loses the signal to the garbage collector once the headers are in.
      redirect: "manual",
      signal: AbortSignal.timeout(Math.ceil(timeoutSeconds * SECOND)),
    });
    return { response, json: parseJson(await response.text()) };
  } catch (error) {
    throw noAnswer(messageOf((error as Error).cause ?? error));
  }
}
