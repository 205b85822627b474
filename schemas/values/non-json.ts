import type { FieldProblem } from "../api/problem.ts";
import type { Path } from "./path.ts";

const REMEDY = "Use only text, numbers, true, false, null, lists and plain objects.";

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** The first value that JSON would drop or alter. A field that is undefined counts as not set. */
export function findNonJson(value: unknown, path: Path = [], above: unknown[] = []): FieldProblem | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
    return undefined;
  if (above.includes(value)) return { path, message: "contains itself", remedy: "Break the cycle." };
  if (!Array.isArray(value) && !isPlainObject(value)) return { path, message: `is ${whatIs(value)}`, remedy: REMEDY };
  const children = Array.isArray(value)
    ? value.entries()
    : Object.entries(value).filter(([, child]) => child !== undefined);
  for (const [key, child] of children) {
    const problem = findNonJson(child, [...path, key], [...above, value]);
    if (problem) return problem;
  }
  return undefined;
}

/** Never quotes text, which may be a secret. */
export function whatIs(value: unknown): string {
  if (value === undefined || value === null || typeof value === "boolean" || typeof value === "number")
    return String(value);
  return typeof value === "object" ? `an instance of ${value.constructor?.name}` : `a ${typeof value}`;
}
