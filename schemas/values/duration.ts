import type * as z from "zod";
import { matching } from "../kinds/fields.ts";
import { saying } from "./check.ts";

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

export function secondsIn(duration: string): number {
  const parts = [...duration.matchAll(/([\d.]+)(ms|[dhms])/g)];
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * (UNIT_SECONDS[unit ?? ""] ?? 0), 0);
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
