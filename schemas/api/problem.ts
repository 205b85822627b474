import * as z from "zod";
import type { Path } from "../values/path.ts";

/** One thing that is wrong with an input. The message follows the field's name: "spec.region: is required". */
export interface FieldProblem {
  path: Path;
  message: string;
  remedy: string;
}

export type Checked<T> = { ok: true; value: T } | { ok: false; problems: FieldProblem[] };

/** A problem as it appears in replies and in output. */
export const problemSchema = z.object({
  message: z.string(),
  remedy: z.string(),
  field: z.string().optional(),
  host: z.string().optional(),
  file: z.string().optional(),
  line: z.number().optional(),
});
export type Problem = z.infer<typeof problemSchema>;

/** Why a request or an operation failed, and what to do about it. */
export const failureSchema = z.object({
  code: z.string(),
  message: z.string(),
  remedy: z.string(),
  step: z.string().optional(),
  host: z.string().optional(),
  problems: z.array(problemSchema).optional(),
});
export type Failure = z.infer<typeof failureSchema>;
