import * as z from "zod";
import { LIMITS } from "../api/limits.ts";
import type { Checked, FieldProblem } from "../api/problem.ts";
import { type Path, shortened } from "./path.ts";
import { nearest, suggestOneOf } from "./suggest.ts";

/** Parses `input`, and words whatever is wrong for people. Only enum values are quoted back: others may be secret. */
export function check<T>(schema: z.ZodType<T>, input: unknown): Checked<T> {
  const result = schema.safeParse(input, { reportInput: true });
  if (result.success) return { ok: true, value: result.data };
  return { ok: false, problems: result.error.issues.flatMap((issue) => explain(issue, [])) };
}

export function problemAt(path: Path, message: string, remedy: string): FieldProblem {
  return { path, message, remedy };
}

/** The parameters of a `refine` that fails with a remedy. */
export function saying(message: string, remedy: string): { error: string; params: { remedy: string } } {
  return { error: message, params: { remedy } };
}

/**
 * A rule across fields. Unlike a plain refinement it runs even when other fields are wrong, so that people get all
 * their errors at once; that is why it receives unchecked input.
 */
export function rule(findProblems: (value: unknown) => FieldProblem[]): z.core.$ZodCheck<unknown> {
  return alwaysCheck((context) => report(context, findProblems(context.value)));
}

/** More than are reported, so that the report can say that there are more. Collecting them all could take seconds. */
const MOST_ISSUES = 2 * LIMITS.problems;

const LONGEST_VALUE = 80;

export const UNKNOWN_FIELD = "is not a known field";

export function remedyForUnknown(key: string, known: readonly string[]): string {
  const match = nearest(key, known);
  return match ? `Did you mean "${match}"?` : `Remove it. Known here: ${known.join(", ")}.`;
}

/**
 * An object with no other fields. If unknown keys may be secret, `unnamed` is reported without them, unless they are
 * typos.
 */
export function closed<Shape extends z.ZodRawShape>(
  shape: Shape,
  unnamed?: Omit<FieldProblem, "path">,
): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const explainKey = (key: string): FieldProblem => problemAt([key], UNKNOWN_FIELD, remedyForUnknown(key, known));
  return z.strictObject(shape).check(
    alwaysCheck((context) => {
      const issue = context.issues.find(({ code, path }) => code === "unrecognized_keys" && !path?.length);
      if (issue?.code !== "unrecognized_keys") return void context.issues.splice(MOST_ISSUES);
      if (unnamed && !issue.keys.every((key) => nearest(key, known))) {
        context.issues.splice(0);
        return report(context, [{ path: [], ...unnamed }]);
      }
      context.issues.splice(context.issues.indexOf(issue), 1);
      report(context, issue.keys.slice(0, MOST_ISSUES).map(explainKey));
      context.issues.splice(MOST_ISSUES);
    }),
  );
}

/** A problem for each item whose key an earlier item has too. Items without a key are passed over. */
export function duplicatesIn<T>(
  items: readonly T[],
  keyOf: (item: T) => string | undefined,
  describe: (key: string, index: number, firstIndex: number) => FieldProblem,
): FieldProblem[] {
  const firstIndexes = new Map<string, number>();
  return items.flatMap((item, index) => {
    const key = keyOf(item);
    if (key === undefined) return [];
    const firstIndex = firstIndexes.get(key);
    if (firstIndex !== undefined) return [describe(key, index, firstIndex)];
    firstIndexes.set(key, index);
    return [];
  });
}

function alwaysCheck(run: (context: z.core.ParsePayload) => void): z.core.$ZodCheck<unknown> {
  return z.superRefine((_value, context) => run(context), { when: () => true });
}

function report(context: z.core.ParsePayload, problems: FieldProblem[]): void {
  for (const { path, message, remedy } of problems) {
    context.issues.push({ code: "custom", input: undefined, path: [...path], message, params: { remedy } });
  }
}

const TYPES: Record<string, { name: string; remedy: string }> = {
  string: { name: "text", remedy: "Write it as text, in quotes if it looks like a number or a yes or no." },
  number: { name: "a number", remedy: "Write a number, without quotes." },
  int: { name: "a whole number", remedy: "Write a whole number, without quotes." },
  boolean: { name: "true or false", remedy: "Write true or false, without quotes." },
  array: { name: "a list", remedy: 'Write each item on its own line, after "- ".' },
  object: { name: "a mapping", remedy: 'Write its fields below it, indented, as "name: value".' },
  record: { name: "a mapping", remedy: 'Write its entries below it, indented, as "name: value".' },
};

function explain(issue: z.core.$ZodIssue, parent: Path): FieldProblem[] {
  const path = [...parent, ...issue.path.map((segment) => (typeof segment === "symbol" ? String(segment) : segment))];
  const problem = (message: string, remedy: string): FieldProblem[] => [{ path, message, remedy }];
  switch (issue.code) {
    case "custom":
      return problem(issue.message, String(issue.params?.remedy ?? "Correct it."));
    case "invalid_type": {
      const type = TYPES[issue.expected] ?? { name: issue.expected, remedy: "Correct it." };
      if (issue.input === undefined) return problem("is required", `Add it, as ${type.name}.`);
      return problem(`must be ${type.name}`, type.remedy);
    }
    case "invalid_value": {
      const values = issue.values.map(String);
      if (issue.input === undefined) return problem("is required", `Add it, as one of: ${values.join(", ")}.`);
      const given = typeof issue.input === "object" ? "that" : shortened(JSON.stringify(issue.input), LONGEST_VALUE);
      return problem(`cannot be ${given}`, suggestOneOf(String(issue.input), values));
    }
    case "too_small":
      if (issue.origin === "array") return problem("has too few items", `Give at least ${issue.minimum}.`);
      if (issue.origin === "string") return problem("is empty", "Give it a value.");
      return problem("is too small", `Use ${issue.minimum} or more.`);
    case "too_big":
      if (issue.origin === "array") return problem("has too many items", `Give at most ${issue.maximum}.`);
      if (issue.origin === "string") return problem("is too long", `Use at most ${issue.maximum} characters.`);
      return problem("is too large", `Use ${issue.maximum} or less.`);
    case "invalid_key":
      return issue.issues.flatMap((inner) => explain(inner, path));
    case "invalid_union": {
      // The alternative of the right type is the one that the author meant.
      const isOtherType = ([first]: z.core.$ZodIssue[]): boolean => first?.code === "invalid_type" && !first.path[0];
      const meant = issue.errors.find((errors) => !isOtherType(errors)) ?? issue.errors[0] ?? [];
      return meant.length > 0 ? meant.flatMap((inner) => explain(inner, path)) : problem(issue.message, "Correct it.");
    }
    default:
      return problem(issue.message, "Correct it.");
  }
}
