import { randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { ApiRefusal } from "../reply.ts";

/** One fault in a body. `type` is a code of Joi, the server's validator. */
export interface JoiDetail {
  path: (string | number)[];
  type: string;
  text: string;
}

export function errorBody(status: number, message?: string, details?: unknown) {
  return { status, message: message || (STATUS_CODES[status] ?? "Error"), details, id: randomUUID() };
}

export function invalid(...problems: JoiDetail[]): ApiRefusal {
  const details = problems.map(({ path, type, text }) => {
    const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
    const label = steps.join("").replace(/^\./, "") || "value";
    return { message: `"${label}" ${text}`, path, type, context: { label, key: path.at(-1) } };
  });
  return new ApiRefusal(400, details.map(({ message }) => message).join(". "), details);
}

export function invalidAt(path: string, text: string): ApiRefusal {
  return invalid({ path: path.split("."), type: "any.custom", text });
}
