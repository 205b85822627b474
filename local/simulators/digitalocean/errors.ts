import { randomUUID } from "node:crypto";
import { ApiRefusal } from "../reply.ts";

const STANDARD_ERRORS: Record<number, { id: string; message: string }> = {
  400: { id: "bad_request", message: "The request could not be understood." },
  401: { id: "unauthorized", message: "Unable to authenticate you." },
  403: { id: "forbidden", message: "You are not authorized to perform this operation." },
  404: { id: "not_found", message: "The resource you requested could not be found." },
  409: { id: "conflict", message: "The request conflicts with the state of the resource." },
  412: { id: "precondition_failed", message: "A precondition of the request was not met." },
  422: { id: "unprocessable_entity", message: "The request could not be processed." },
  429: { id: "too_many_requests", message: "API rate limit exceeded." },
  503: { id: "service_unavailable", message: "Service is temporarily unavailable." },
};
const SERVER_ERROR = { id: "server_error", message: "Unexpected server-side error" };

export function errorBody(status: number, message?: string) {
  const standard = STANDARD_ERRORS[status] ?? SERVER_ERROR;
  return { id: standard.id, message: message || standard.message, request_id: randomUUID() };
}

/** Bad input, quotas and name clashes are all 422, and differ only in their message. */
export function unprocessable(message: string): ApiRefusal {
  return new ApiRefusal(422, message);
}
