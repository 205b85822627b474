import type { Failure, FieldProblem, Problem } from "../../schemas/api/problem.ts";
import { formatPath } from "../../schemas/values/path.ts";

interface Details {
  remedy: string;
  host?: string | undefined;
  problems?: Problem[];
  cause?: unknown;
}

/** A failure that people are told about. `name` is the stable code that programs match on. */
export class SlipwayError extends Error {
  readonly remedy: string;
  readonly host: string | undefined;
  readonly problems: Problem[] | undefined;

  constructor(
    override readonly name: string,
    message: string,
    { remedy, host, problems, cause }: Details,
  ) {
    super(message, { cause });
    this.remedy = remedy;
    this.host = host;
    this.problems = problems;
  }
}

/** A fault that may pass. It is retried with backoff until it has lasted `patienceSeconds`. */
export class TransientError extends SlipwayError {
  readonly patienceSeconds: number;
  readonly retryAfterSeconds: number;

  constructor(
    name: string,
    message: string,
    details: Details & { patienceSeconds: number; retryAfterSeconds?: number | undefined },
  ) {
    super(name, message, details);
    this.patienceSeconds = details.patienceSeconds;
    this.retryAfterSeconds = details.retryAfterSeconds ?? 0;
  }
}

export class InvalidInputError extends SlipwayError {
  constructor(problems: (Problem | FieldProblem)[]) {
    super("InvalidInput", `The request has ${problems.length === 1 ? "a problem" : `${problems.length} problems`}.`, {
      remedy: "Correct what is listed, and send it again.",
      problems: problems.map(toProblem),
    });
  }
}

export class NotFoundError extends SlipwayError {
  constructor(message: string, remedy: string) {
    super("NotFound", message, { remedy });
  }
}

/** The request is well formed, but the resource's present state forbids it. */
export class ConflictError extends SlipwayError {}

export class PreconditionFailedError extends SlipwayError {
  constructor(ref: string) {
    super("PreconditionFailed", `${ref} has changed since it was read.`, {
      remedy: "Look at the plan again, then repeat the change.",
    });
  }
}

/** Another run has taken over the operation. This one must stop without a further write. */
export class LeaseLostError extends Error {
  override readonly name = "LeaseLost";
}

/** The run must stop, and leave its operation for whenever the pause is over. */
export class PausedError extends Error {
  override readonly name = "Paused";
}

export function toProblem(problem: Problem | FieldProblem): Problem {
  if (!("path" in problem)) return problem;
  const { path, message, remedy } = problem;
  return { ...(path.length > 0 && { field: formatPath(path) }), message, remedy };
}

export function toFailure({ name, message, remedy, host, problems }: SlipwayError): Failure {
  return { code: name, message, remedy, ...(host && { host }), ...(problems && { problems }) };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Turns a permanent error into one that is retried, where the caller knows that it may pass. */
export function asTransient({ name, message, remedy }: SlipwayError, patienceSeconds: number): TransientError {
  return new TransientError(name, message, { remedy, patienceSeconds });
}
