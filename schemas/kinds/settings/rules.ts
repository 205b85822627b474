import * as z from "zod";
import { closed, duplicatesIn, problemAt, rule, saying } from "../../values/check.ts";
import { listAt, valueAt } from "../../values/path.ts";
import { nameSchema } from "../fields.ts";
import { whyNotCel } from "./cel.ts";
import { entries, where } from "./fields.ts";

const LONGEST_EXPRESSION = 2000;

const expressionSchema = z
  .string()
  .max(LONGEST_EXPRESSION)
  .check(
    rule((text) => {
      const message = typeof text === "string" && text.length <= LONGEST_EXPRESSION && whyNotCel(text);
      const remedy = "Write a condition on spec, labels, name, policy, plan or cost, like: spec.ha == true";
      return message ? [problemAt([], message, remedy)] : [];
    }),
  );

/** The registry of kinds holds this one, so it hands in its own test of a kind's name. */
function ruleSchema(isKind: (word: string) => boolean) {
  return closed({
    name: nameSchema.describe("Its name, which a plan shows when it is broken."),
    kind: z
      .string()
      .refine(isKind, saying("is no kind that a rule can bind", "Name one like doks, k0s or addon."))
      .optional()
      .describe("Only resources of this kind, such as doks."),
    where,
    require: expressionSchema.describe("A CEL expression that has to be true."),
    message: z.string().min(1).max(500).describe("What to tell whoever breaks it."),
  });
}
export type Rule = z.infer<ReturnType<typeof ruleSchema>>;

export function rulesSchema(isKind: (word: string) => boolean) {
  const nameOf = (each: unknown): string | undefined => nameSchema.safeParse(valueAt(each, ["name"])).data;
  const repeated = (_name: string, index: number) =>
    problemAt([index, "name"], "is that of an earlier rule", "Give each rule a name of its own.");
  return entries(ruleSchema(isKind), "What a change has to satisfy.").check(
    rule((rules) => duplicatesIn(listAt(rules, []), nameOf, repeated)),
  );
}
