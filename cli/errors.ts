import { ClientError, hasErrorCode } from "../client/errors.ts";

export const EXIT = { ok: 0, failed: 1, changes: 2, approvalNeeded: 3, awaitsWindow: 4, interrupted: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export class CliError extends ClientError<string> {}

export function exitCodeFor(error: unknown): ExitCode {
  if (hasErrorCode(error, "Interrupted")) return EXIT.interrupted;
  const needsAnswer = error instanceof ClientError && ["ConfirmationNeeded", "ConsentNeeded"].includes(error.code);
  return needsAnswer ? EXIT.approvalNeeded : EXIT.failed;
}

export function invalidArguments(message: string, remedy: string): CliError {
  return new CliError("InvalidArguments", message, remedy);
}
