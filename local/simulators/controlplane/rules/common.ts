import * as z from "zod";
import { invalid, type JoiDetail } from "../errors.ts";

// The server refuses unknown keys, and empty strings unless a field allows them.

export const text = z.string().min(1);
export const texts = z.array(text);
export const flag = z.boolean();
export const count = z.int().min(0);
export const uuid = z.guid();
export const textMap = z.record(text, z.string());
export const anyObject = z.record(z.string(), z.unknown());
export const toggle = z.strictObject({});
export const arn = text.startsWith("arn:");

type Shape = Record<string, z.ZodType>;

/** An object with the fields of `required`, and any of `optional`. A field with a default goes in `required`. */
export function fields<Required extends Shape, Optional extends Shape>(required: Required, optional: Optional) {
  return z.strictObject(optional).partial().extend(required);
}

export function anyOf<Optional extends Shape>(optional: Optional) {
  return z.strictObject(optional).partial();
}

export function exactlyOneOf<Choices extends Shape>(choices: Choices) {
  const message = `must contain exactly one of [${Object.keys(choices).join(", ")}]`;
  return anyOf(choices).refine((value) => Object.keys(value).length === 1, message);
}

export function mapOfAtMost(limit: number) {
  return textMap.refine((map) => Object.keys(map).length <= limit, `must have at most ${limit} keys`);
}

/** Keeps the first of each set of equal items. */
export function deduplicated<T>(list: z.ZodType<T[]>, identity: (item: T) => unknown = (item) => JSON.stringify(item)) {
  return list.transform((items) =>
    items.filter((item, index) => items.findIndex((other) => identity(other) === identity(item)) === index),
  );
}

export function sortedSet<T extends string | number>(list: z.ZodType<T[]>) {
  return list.transform((items) => [...new Set(items)].sort());
}

export function isUnique(values: unknown[]): boolean {
  return new Set(values).size === values.length;
}

export type LinkRule = (kind: "secret" | "location" | "ipset" | "identity" | "workload") => z.ZodType<string>;

/** Links within `org`, which are stored in their long form. */
export function linksWithin(org: string): LinkRule {
  const prefix = `/org/${org}/`;
  return (kind) => {
    const parent = kind === "identity" || kind === "workload" ? "gvc/[a-z0-9-]+/" : "";
    const form = new RegExp(`^${parent}${kind}/[a-z0-9-]+$`);
    return text
      .transform((link) => link.replace(/^\/\//, prefix))
      .refine(
        (link) => link.startsWith(prefix) && form.test(link.slice(prefix.length)),
        `must be a link to a ${kind} in the org ${org}`,
      );
  };
}

const term = fields(
  { op: z.enum(["=", "!=", "<", "<=", ">", ">=", "~", "=~", "contains", "exists", "!exists"]).default("=") },
  { tag: text, property: text, rel: text, value: z.union([z.string(), z.number(), flag]) },
).refine(
  ({ tag, property, rel }) => [tag, property, rel].filter(Boolean).length === 1,
  "must contain exactly one of [tag, property, rel]",
);
export type Term = z.infer<typeof term>;

export const query = anyOf({
  kind: text,
  context: anyObject,
  fetch: z.enum(["links", "items"]),
  spec: fields(
    { match: z.enum(["all", "any", "none"]).default("all") },
    { terms: z.array(term), sort: fields({ by: text }, { order: z.enum(["asc", "desc"]) }) },
  ),
});

/** The value as the server would keep it. Throws the server's refusal otherwise. */
export function parse<T>(rule: z.ZodType<T>, value: unknown): T {
  const result = rule.safeParse(value, { reportInput: true });
  if (!result.success) throw invalid(...result.error.issues.flatMap(joiDetails));
  return result.data;
}

function joiDetails(issue: z.core.$ZodIssue): JoiDetail[] {
  const path = issue.path.map((step) => (typeof step === "number" ? step : String(step)));
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({ path: [...path, key], type: "object.unknown", text: "is not allowed" }));
  }
  return [{ path, ...joiMessage(issue) }];
}

function joiMessage(issue: z.core.$ZodIssue): Omit<JoiDetail, "path"> {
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
