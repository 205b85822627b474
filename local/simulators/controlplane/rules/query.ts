import * as z from "zod";
import { anyObject, anyOf, fields, flag, text } from "./common.ts";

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
