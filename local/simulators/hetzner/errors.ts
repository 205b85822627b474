import type * as z from "zod";
import { ApiRefusal } from "../reply.ts";

const CODES: Record<number, string> = {
  400: "json_error",
  401: "unauthorized",
  403: "forbidden",
  404: "not_found",
  409: "conflict",
  412: "resource_unavailable",
  422: "invalid_input",
  423: "locked",
  429: "rate_limit_exceeded",
  502: "bad_gateway",
  503: "unavailable",
  504: "timeout",
};

export function errorBody(status: number, message?: string, code = CODES[status] ?? "server_error", details?: object) {
  return { error: { code, message: message || code.replaceAll("_", " "), details: details ?? null } };
}

/** Its `details` are the whole body. */
export function refusal(status: number, code: string, message: string, details?: object): ApiRefusal {
  return new ApiRefusal(status, message, errorBody(status, message, code, details));
}

export function invalid(name: string, message: string): ApiRefusal {
  return refusal(422, "invalid_input", `invalid input in field '${name}'`, { fields: [{ name, messages: [message] }] });
}

export function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw invalid(issue?.path.join(".") || "body", issue?.message ?? "");
}
