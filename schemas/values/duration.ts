import parseDuration from "parse-duration";
import type * as z from "zod";
import { matching } from "../kinds/fields.ts";
import { saying } from "./check.ts";

/** The parser takes almost anything, so each field's own pattern decides what a spec may say. */
export function secondsIn(duration: string): number {
  return parseDuration(duration, "s") ?? 0;
}

/** A length of time in Slipway's own fields and flags, between two bounds that are written the same way. */
export function spanSchema(least: string, most: string): z.ZodString {
  const isWithin = (span: string): boolean => secondsIn(span) >= secondsIn(least) && secondsIn(span) <= secondsIn(most);
  const pattern = /^(\d{1,6}[dhms]){1,4}$/;
  return matching(pattern, "is not a length of time", "Write it like 30m, 2h or 7d.").refine(
    (span) => !pattern.test(span) || isWithin(span),
    saying("is out of range", `Use ${least} to ${most}.`),
  );
}
