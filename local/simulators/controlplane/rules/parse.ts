import type * as z from "zod";
import { invalid, type Problem } from "../errors.ts";

/** The value as the server would keep it. Throws the server's refusal otherwise. */
export function parse<T>(rule: z.ZodType<T>, value: unknown): T {
  const result = rule.safeParse(value, { reportInput: true });
  if (!result.success) throw invalid(...result.error.issues.flatMap(problemsOf));
  return result.data;
}

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  const path = issue.path.map((step) => (typeof step === "number" ? step : String(step)));
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({ path: [...path, key], type: "object.unknown", text: "is not allowed" }));
  }
  return [{ path, ...wordingOf(issue) }];
}

function wordingOf(issue: z.core.$ZodIssue): Omit<Problem, "path"> {
  if (issue.code === "custom") return { type: "any.custom", text: issue.message };
  if (issue.input === undefined) return { type: "any.required", text: "is required" };
  if (issue.input === "") return { type: "string.empty", text: "is not allowed to be empty" };
  switch (issue.code) {
    case "invalid_type":
      return { type: `${issue.expected}.base`, text: `must be of type ${issue.expected}` };
    case "invalid_value":
      return { type: "any.only", text: `must be one of [${issue.values.join(", ")}]` };
    case "too_small":
      return { type: `${issue.origin}.min`, text: `must be, or have a length of, at least ${issue.minimum}` };
    case "too_big":
      return { type: `${issue.origin}.max`, text: `must be, or have a length of, at most ${issue.maximum}` };
    default:
      return { type: "any.invalid", text: `is invalid (${issue.message})` };
  }
}
