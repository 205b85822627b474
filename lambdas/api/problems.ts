import { STATUS_CODES } from "node:http";
import type { ProblemDetails } from "../../schemas/api/bodies.ts";
import { DISK_UNWRITABLE } from "../../schemas/values/disk.ts";
import {
  ConflictError,
  NotFoundError,
  PreconditionFailedError,
  SlipwayError,
  TransientError,
} from "../engine/errors.ts";

/** Its code is the one that clients give to the gateway's refusals. */
export class ForbiddenError extends SlipwayError {
  constructor(message: string, remedy: string) {
    super("Forbidden", message, { remedy });
  }
}

export function statusOf(error: SlipwayError): number {
  if (error instanceof ForbiddenError) return 403;
  if (error.name === DISK_UNWRITABLE) return 507;
  if (error instanceof NotFoundError) return 404;
  if (error instanceof ConflictError) return 409;
  if (error instanceof PreconditionFailedError) return 412;
  return error instanceof TransientError ? 503 : 422;
}

export function problemResponse(status: number, { name, message, remedy, problems }: SlipwayError): Response {
  const title = STATUS_CODES[status] ?? "Error";
  const body: ProblemDetails = { title, status, code: name, detail: message, remedy, problems };
  return new Response(JSON.stringify(body), { status, headers: { "Content-Type": "application/problem+json" } });
}
