import { Cron } from "croner";
import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, problemAt, rule, saying } from "../../values/check.ts";
import { secondsIn, spanSchema } from "../../values/duration.ts";
import { isRecord } from "../../values/path.ts";
import { entries, where } from "./fields.ts";

/** As `opens`, stands for the window that a cluster has at its provider. */
export const OWN_WINDOW = "maintenancePolicy";

export interface Schedule {
  opens: string;
  for?: string | undefined;
  timeZone?: string | undefined;
}

function firstOpeningAfter({ opens, timeZone = "UTC" }: Schedule, time: number): number | undefined {
  return new Cron(opens, { timezone: timeZone, mode: "5-part" }).nextRun(new Date(time))?.getTime();
}

/** When the present window opened or, if there is none, when the next one does. Its length is elapsed time. */
export function openingOf(schedule: Schedule, now: number): number {
  return firstOpeningAfter(schedule, now - secondsIn(schedule.for ?? "") * 1000) ?? Number.POSITIVE_INFINITY;
}

function everOpens(schedule: Schedule): boolean {
  try {
    return firstOpeningAfter(schedule, 0) !== undefined;
  } catch {
    return false;
  }
}

const opensSchema = z
  .string()
  .max(200)
  .refine(
    // The library would also take a date, which comes only once.
    (opens) => opens === OWN_WINDOW || (!opens.includes(":") && everOpens({ opens })),
    saying(
      "is no cron expression that ever comes due",
      `Give the minute, hour, day, month and weekday, like "0 2 * * SAT", or ${OWN_WINDOW}.`,
    ),
  );

const timeZoneSchema = z
  .string()
  .refine(
    (timeZone) => timeZone !== "" && everOpens({ opens: "0 0 * * *", timeZone }),
    saying("is not a time zone", "Name one like Europe/Berlin."),
  );

function checkLength(window: unknown): FieldProblem[] {
  if (!isRecord(window)) return [];
  if (window.opens !== OWN_WINDOW)
    return window.for === undefined ? [problemAt(["for"], "is required", "Say how long it lasts, like 4h.")] : [];
  return ["for", "timeZone"]
    .filter((field) => window[field] !== undefined)
    .map((field) => problemAt([field], `comes from the cluster's ${OWN_WINDOW}`, "Remove it."));
}

const windowSchema = closed({
  where,
  opens: opensSchema.describe(`A cron expression of five fields, or ${OWN_WINDOW} for a DOKS cluster's own window.`),
  // A sweep has to fall inside it.
  for: spanSchema("15m", "7d").optional().describe("How long it stays open: 15m to 7d."),
  timeZone: timeZoneSchema.optional().describe("The time zone of opens, such as Europe/Berlin. Default: UTC."),
}).check(rule(checkLength));
export type Window = z.infer<typeof windowSchema>;

export const windowsSchema = entries(windowSchema, "When disruptive and destructive changes may begin.");
