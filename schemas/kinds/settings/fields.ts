import * as z from "zod";
import { saying } from "../../values/check.ts";
import { parseSelector } from "../../values/selector.ts";

export const selectorSchema = z
  .string()
  .max(1000)
  .refine(
    (text) => parseSelector(text) !== undefined,
    saying("is not a label selector", "Write it like env=prod, or env=prod,region in (fra1,ams3)."),
  );

export const where = selectorSchema.optional().describe("A label selector. Without one, every resource.");

export function selects({ where: text }: { where?: string | undefined }, labels: Record<string, string>): boolean {
  return text === undefined || parseSelector(text)?.matches(labels) === true;
}

export const MOST_ENTRIES = 100;

export function entries<Entry extends z.ZodType>(entry: Entry, description: string) {
  return z.array(entry).max(MOST_ENTRIES).optional().describe(description);
}
