import type { ProblemDetails } from "../schemas/api/bodies.ts";
import type { Failure, Problem } from "../schemas/api/problem.ts";

/** The faults that the client finds itself. An `ApiError` has the service's code, or one for its gateway. */
export type ClientErrorCode =
  | "AmbiguousName"
  | "AmbiguousStack"
  | "AwsCredentialsExpired"
  | "ConsentNeeded"
  | "Declined"
  | "HeldByRollout"
  | "Interrupted"
  | "InUse"
  | "InvalidArguments"
  | "InvalidEndpoint"
  | "InvalidInput"
  | "InvalidName"
  | "LostContact"
  | "NoAwsCredentials"
  | "NoAwsRegion"
  | "NoBackup"
  | "NoEndpoint"
  | "NoLongerSelected"
  | "NoService"
  | "NoSuchRevision"
  | "NoSuchStack"
  | "NotChecked"
  | "NotFound"
  | "NothingToCompare"
  | "NothingToApprove"
  | "NothingToRollBackTo"
  | "NotRevoked"
  | "PlanOutdated"
  | "ServiceUnreachable"
  | "StackUnreadable"
  | "UnexpectedReply"
  | "UnknownContext"
  | "UnknownKind"
  | "UnreadableContexts"
  | "UnusableChart"
  | "UnusableFile"
  | "UploadFailed"
  | "VersionCannotGoBack"
  | "WholeSetPruned";

export class ClientError<Code extends string = ClientErrorCode> extends Error {
  constructor(
    readonly code: NoInfer<Code>,
    message: string,
    /** What to do about it. */
    readonly remedy: string,
    readonly problems?: Problem[] | undefined,
  ) {
    super(message);
    this.name = code;
  }
}

/** A request that the service refused. */
export class ApiError extends ClientError<string> {
  readonly status: number;

  constructor({ status, code, detail, remedy, problems }: Omit<ProblemDetails, "title">) {
    super(code, detail, remedy, problems);
    this.status = status;
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

export function hasErrorCode(error: unknown, code: ClientErrorCode): boolean {
  return error instanceof ClientError && error.code === code;
}

/** Gives nothing if the caller lacks a permission, as opposed to valid credentials. */
export function unlessForbidden<T>(request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    if (error instanceof ApiError && error.code === "Forbidden") return undefined;
    throw error;
  });
}

/** Whether the same read may work a little later. */
export function isTransient(error: unknown): boolean {
  if (error instanceof ApiError) return error.status >= 500 || error.status === 429;
  return hasErrorCode(error, "ServiceUnreachable");
}

export function declined(): ClientError {
  return new ClientError("Declined", "Nothing was changed.", "");
}

export function toFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return toFailure(new Error(String(error)));
  // The embedded service's errors have a remedy too, but are of a class that cannot be imported here.
  const remedy = "remedy" in error && typeof error.remedy === "string" ? error.remedy : undefined;
  return {
    code: error.name,
    message: error.message,
    remedy: remedy ?? "This was not expected. Run it again with SLIPWAY_DEBUG=1 to see where it happened.",
    ...(error instanceof ClientError && error.problems && { problems: error.problems }),
  };
}
