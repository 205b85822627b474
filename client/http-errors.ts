import { problemDetailsSchema } from "../schemas/api/bodies.ts";
import { valueAt } from "../schemas/values/path.ts";
import { ApiError } from "./errors.ts";
import type { HttpReply } from "./http.ts";
import type { RequestLine, Signer } from "./transport.ts";

const THROTTLED = [429, 503];
/** An error that takes this long is a timeout, and the function has run. */
const TIMED_OUT_MS = 25_000;
/** As far as AWS lets a signature's time be from its own. */
const MOST_SKEW_MS = 5 * 60_000;

function isFromGateway({ headers }: HttpReply): boolean {
  return "apigw-requestid" in headers;
}

/** If so, the service has not acted on the request. The gateway may report a throttled function as a bare 500. */
export function wasThrottled(response: HttpReply, body: unknown, tookMs: number): boolean {
  const saysSo = THROTTLED.includes(response.status);
  if (problemDetailsSchema.safeParse(body).success) return saysSo;
  return tookMs < TIMED_OUT_MS && (saysSo || (response.status === 500 && isFromGateway(response)));
}

export function isGatewayRefusal({ status }: HttpReply, body: unknown): boolean {
  return status === 403 && !problemDetailsSchema.safeParse(body).success;
}

/** An HTTP API says only "Forbidden", whatever the cause. This gives the words that AWS's other APIs would use. */
export async function explainForbidden(response: HttpReply, sign: Signer): Promise<string | undefined> {
  if (!isFromGateway(response)) return undefined;
  if (sign.checkCredentials === undefined) return "Missing Authentication Token";
  const skew = Math.abs(Date.parse(response.headers.date ?? "") - Date.now());
  return skew > MOST_SKEW_MS ? "Signature expired" : sign.checkCredentials();
}

/** AWS answers 403 to bad credentials as well as to a lack of permission. Only its words tell them apart. */
const CREDENTIAL_FAULTS = [
  {
    pattern: /signature (expired|not yet current)/i,
    code: "ClockSkew",
    detail: "AWS refused the time on the request's signature.",
    remedy: "Set this machine's clock right.",
  },
  {
    pattern: /token.* expired/i,
    code: "AwsCredentialsExpired",
    detail: "Your AWS credentials have expired.",
    remedy: 'Renew them, for example with "aws sso login", and run the command again.',
  },
  {
    pattern: /missing authentication token/i,
    code: "NotSigned",
    detail: "The service needs requests that are signed with AWS credentials.",
    remedy: "Unset SLIPWAY_TOKEN, and give the service's region with --region or AWS_REGION.",
  },
  {
    pattern: /token.* invalid|signature we calculated|should be scoped/i,
    code: "AwsCredentialsRejected",
    detail: "AWS did not accept the request's signature.",
    remedy: 'Check your credentials with "aws sts get-caller-identity", and that the region is the service\'s.',
  },
];

/** Explains a reply that is not a success, whether it came from the service or from something in front of it. */
export function toApiError(
  route: RequestLine,
  status: number,
  body: unknown,
  { throttled, cause }: { throttled: boolean; cause?: string | undefined },
): ApiError {
  const problem = problemDetailsSchema.safeParse(body);
  if (problem.success) return new ApiError({ ...problem.data, status });
  if (status === 403) return forbidden(route, `${valueAt(body, ["message"])} ${cause}`);

  const detail = `The service answered with HTTP ${status}.`;
  if (throttled) {
    const remedy =
      "It is throttled, or cannot start: try again later. If this is common, see its logs, and raise the account's Lambda concurrency quota.";
    return new ApiError({ status, code: "Throttled", detail, remedy });
  }
  const remedy =
    status >= 500
      ? "It may have acted on the request. Run the command again, which is safe."
      : status === 401
        ? "Check your credentials."
        : "Check the endpoint, and try again.";
  return new ApiError({ status, code: "HttpError", detail, remedy });
}

function forbidden({ method, path, permission }: RequestLine, message: string): ApiError {
  const fault = CREDENTIAL_FAULTS.find(({ pattern }) => pattern.test(message));
  if (fault) return new ApiError({ ...fault, status: 403 });
  return new ApiError({
    status: 403,
    code: "Forbidden",
    detail: `You are not allowed to ${method} ${path}.`,
    remedy: `Ask for the service's ${permission} managed policy. If you have it, check that your AWS credentials are current and for the service's account.`,
  });
}
