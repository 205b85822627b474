import type { ProblemDetails } from "../schemas/api/bodies.ts";
import type { Failure, Problem } from "../schemas/api/problem.ts";
import { count } from "../schemas/values/words.ts";

export const EXIT = { ok: 0, failed: 1, changes: 2, approvalNeeded: 3, interrupted: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

interface Details {
  problems?: Problem[] | undefined;
  exitCode?: ExitCode;
}

export class CliError extends Error {
  readonly problems: Problem[] | undefined;
  readonly exitCode: ExitCode;

  constructor(
    override readonly name: string,
    message: string,
    readonly remedy: string,
    { problems, exitCode = EXIT.failed }: Details = {},
  ) {
    super(message);
    this.problems = problems;
    this.exitCode = exitCode;
  }
}

/** A request that the service refused. */
export class ApiError extends CliError {
  readonly status: number;

  constructor({ status, code, detail, remedy, problems }: Omit<ProblemDetails, "title">) {
    super(code, detail, remedy, { problems });
    this.status = status;
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

export function isInterruption(error: unknown): boolean {
  return error instanceof CliError && error.exitCode === EXIT.interrupted;
}

export function invalidFiles(problems: Problem[]): CliError {
  const message = `Found ${count(problems.length, "problem")}.`;
  return new CliError("InvalidInput", message, "Correct what is listed, and run the command again.", { problems });
}

export function toFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return toFailure(new Error(String(error)));
  // The embedded service's errors are of a class that the CLI may not import.
  const remedy = "remedy" in error && typeof error.remedy === "string" ? error.remedy : undefined;
  return {
    code: error.name,
    message: error.message,
    remedy: remedy ?? "This was not expected. Run it again with SLIPWAY_DEBUG=1 to see where it happened.",
    ...(error instanceof CliError && error.problems && { problems: error.problems }),
  };
}
