import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, duplicatesIn, rule, saying } from "../../values/check.ts";
import { isRecord, listAt, valueAt } from "../../values/path.ts";
import { matching, nameSchema } from "../fields.ts";
import { type LinkKind, withTraits } from "./traits.ts";

export const MARK_TAG = "slipway/owner";
export const SET_BY_SERVER = /^cpln\/(deployTimestamp|aws|azure|docker|gcp|tls|city|continent|country|state)/;

/** Control Plane refuses empty text almost everywhere. */
export const text = z.string().min(1);
export const texts = z.array(text);
export const textMap = z.record(z.string(), z.string());
export const textSet = withTraits({ list: "set" }, texts);
export const fixedText = withTraits({ fixed: true }, text);
/** The server stores 512mi as 512Mi, and 900K as 900k. */
export const memory = withTraits(
  {
    stored: (amount) =>
      String(amount)
        .toLowerCase()
        .replace(/[mg]|k(?=i)/, (unit) => unit.toUpperCase()),
  },
  text,
);

export const cplnNameSchema = matching(
  /^[a-z][a-z0-9-]{0,61}[a-z0-9]$/,
  "is not a valid Control Plane name",
  "Use 2 to 63 lower-case letters, digits and hyphens, with a letter first and no hyphen last.",
);

/** What every Control Plane kind has beside its own fields. */
export const commonShape = {
  credential: nameSchema.optional().describe("The stored key to use. Default: the one named default."),
  org: cplnNameSchema.optional().describe("The Control Plane org. Default: the credential's own."),
  description: z.string().max(250).optional().describe("What it is for, as Control Plane shows it."),
  tags: z
    .record(
      text.refine((key) => key !== MARK_TAG, saying("is a tag that Slipway sets", "Remove it.")),
      z.union([z.string(), z.number(), z.boolean()]),
    )
    .refine((tags) => Object.keys(tags).length < 50, saying("has too many entries", "Give at most 49."))
    .optional()
    .describe("Control Plane tags."),
};
export type CommonSpec = z.infer<z.ZodObject<typeof commonShape>>;

const NAME = "[a-z0-9][a-z0-9-]*";
const LINK = new RegExp(`^(?:(?:/|/org/(?<org>${NAME}))(?:/gvc/(?<gvc>${NAME}))?/(?<kind>[a-z]+)/)?(?<name>${NAME})$`);

/** Reads `name`, `//kind/name` or `/org/ORG/kind/name`. */
export function parseLink(link: unknown): Partial<Record<"org" | "gvc" | "kind" | "name", string>> | undefined {
  return typeof link === "string" ? LINK.exec(link)?.groups : undefined;
}

export function link(kind: LinkKind): z.ZodString {
  const isLink = (value: string): boolean => {
    const parts = parseLink(value);
    return parts !== undefined && (parts.kind ?? kind) === kind;
  };
  const remedy = `Give its name, or a link such as //${kind}/NAME.`;
  return withTraits({ link: kind }, z.string().refine(isLink, saying(`names no ${kind}`, remedy)));
}

/** An object with exactly one of these fields. */
export function oneOf<Shape extends Record<string, z.ZodType>>(
  shape: Shape,
): z.ZodObject<{ [Key in keyof Shape]: z.ZodOptional<Shape[Key]> }, z.core.$strict> {
  const optional = Object.fromEntries(Object.entries(shape).map(([key, schema]) => [key, schema.optional()]));
  const check = (value: unknown): FieldProblem[] => {
    // A single unknown key has an error of its own.
    const given = isRecord(value) ? Object.keys(value) : [""];
    if (given.length === 1) return [];
    const message = given.length === 0 ? "is empty" : `has more than one choice: ${given.join(", ")}`;
    return [{ path: [], message, remedy: `Give exactly one of: ${Object.keys(shape).join(", ")}.` }];
  };
  return withTraits(
    { choice: true },
    closed(optional as { [Key in keyof Shape]: z.ZodOptional<Shape[Key]> })
      .check(rule(check))
      .meta({ minProperties: 1, maxProperties: 1 }),
  );
}

/** A list whose items are told apart, and compared, by one field. */
export function keyedBy<Item extends z.ZodType>(key: string, item: Item): z.ZodArray<Item> {
  const check = (items: unknown): FieldProblem[] =>
    duplicatesIn(
      listAt(items),
      (each) => valueAt(each, [key])?.toString(),
      (_name, index, first) => ({ path: [index, key], message: `repeats that of item ${first}`, remedy: "Keep one." }),
    );
  return withTraits({ key }, z.array(item).check(rule(check)));
}

/** A mapping that the server takes to be empty when it is absent. */
export function group<Shape extends z.ZodRawShape>(shape: Shape) {
  return defaultsTo({}, closed(shape));
}

export function defaultsTo<T extends z.ZodType>(serverDefault: unknown, schema: T): z.ZodOptional<T> {
  return withTraits({ serverDefault }, schema).optional();
}

/** Building the mk8s and GVC schemas would add about 20 ms to every command and every cold start. */
export function lazily<T>(build: () => T): () => T {
  let built: T | undefined;
  return () => (built ??= build());
}
