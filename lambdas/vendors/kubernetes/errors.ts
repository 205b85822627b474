import * as z from "zod";
import { parseJson } from "../../../schemas/values/json.ts";
import { messageOf, SlipwayError, TransientError } from "../../engine/errors.ts";

const PATIENCE_SECONDS = 5 * 60;
const LONGEST = { message: 1000, value: 300 };
/** Quoted values, words, and what is between them. */
const PARTS = /"(?:\\.|[^"\\])*"|[^\s"]+|./gs;

const statusSchema = z.object({ message: z.string() });

/** The API server has understood a request, and will not carry it out as it is. */
export class ApiRefusal extends SlipwayError {
  constructor(
    readonly status: number,
    /** The server's own message. */
    readonly words: string,
  ) {
    const remedy =
      status === 401 || status === 403
        ? "See that Slipway's credential for the cluster has an administrator's rights, and that no policy forbids this."
        : "Correct that, then carry on with: slipway reconcile";
    super("ClusterRefused", `The cluster's API answered ${status}: ${words}`, { remedy });
  }
}

/** The API server cannot carry a request out just now. An eviction that a budget forbids is one, with 429. */
export class ApiBusy extends TransientError {
  constructor(
    readonly status: number,
    readonly words: string,
    retryAfterSeconds: number,
  ) {
    super("ClusterBusy", `The cluster's API answered ${status}: ${words}`, {
      remedy:
        "See to the cluster's control plane, or to the webhook that is named, then carry on with: slipway reconcile",
      patienceSeconds: PATIENCE_SECONDS,
      retryAfterSeconds,
    });
  }
}

/** Server-side apply reports a field that is unknown, or of the wrong type, with a 500. */
export function isSchemaFault(words: string): boolean {
  return words.includes("failed to create typed patch object");
}

export function errorFor(status: number, body: string, retryAfter: string | undefined): ApiRefusal | ApiBusy {
  const words = abridged(statusSchema.safeParse(parseJson(body)).data?.message ?? body.trim());
  const mayPass = status === 429 || (status >= 500 && !isSchemaFault(words));
  return mayPass ? new ApiBusy(status, words, Number(retryAfter) || 0) : new ApiRefusal(status, words);
}

/** Keeps or drops each value whole, since the redactor would not know part of a secret. The reason is at the end. */
function abridged(message: string): string {
  const parts = (message.match(PARTS) ?? []).map((part) => (part.length > LONGEST.value ? "…" : part));
  const whole = parts.join("");
  if (whole.length <= LONGEST.message) return whole;
  const half = (from: string[]): string[] => {
    let length = 0;
    return from.filter((part) => {
      length += part.length;
      return length <= LONGEST.message / 2;
    });
  };
  return [...half(parts), "…", ...half(parts.toReversed()).reverse()].join("");
}

export function unreachable(server: string, cause: unknown): SlipwayError {
  if (cause instanceof SlipwayError) return cause;
  return new TransientError(
    "ClusterUnreachable",
    `The cluster's API at ${server} cannot be reached: ${messageOf(cause)}.`,
    {
      remedy: "See that the control plane runs, and that its firewall lets the service in.",
      patienceSeconds: PATIENCE_SECONDS,
    },
  );
}

/** It does not quote the reply, which may hold a secret. */
export function unrecognized(path: string): SlipwayError {
  return new SlipwayError("UnexpectedReply", `The cluster's answer to ${path} is not one that Slipway understands.`, {
    remedy: "See that no proxy answers in the API server's place.",
  });
}
