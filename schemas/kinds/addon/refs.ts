import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { check, closed, saying } from "../../values/check.ts";
import { isRecord, type Path } from "../../values/path.ts";
import { secretRefSchema } from "../fields.ts";

const outputRefSchema = closed({
  outputRef: z
    .string()
    .refine(
      (text) => /^[\w-]+\/[a-z0-9-]+\.\w[^\s]*$/.test(text),
      saying("does not name an output", "Write it like doks/staging.endpoint."),
    )
    .describe("A resource and one of its outputs, such as doks/staging.endpoint."),
});

/** Stands for a value that only the service knows. */
export const valueRefSchema = z.union([secretRefSchema, outputRefSchema]);
export type ValueRef = z.infer<typeof valueRefSchema>;

/** Kubernetes has fields called `secretRef` too, but they hold a mapping, or have others beside them. */
function isRef(value: unknown): value is ValueRef {
  if (!isRecord(value) || Object.keys(value).length !== 1) return false;
  return typeof (value.secretRef ?? value.outputRef) === "string";
}

export function refsIn(value: unknown, path: Path = []): { path: Path; ref: ValueRef }[] {
  if (isRef(value)) return [{ path, ref: value }];
  if (Array.isArray(value)) return value.flatMap((item, index) => refsIn(item, [...path, index]));
  return isRecord(value) ? Object.entries(value).flatMap(([key, child]) => refsIn(child, [...path, key])) : [];
}

/** A copy with every reference replaced. */
export function withRefs<T>(value: T, replace: (ref: ValueRef) => unknown): T {
  return JSON.parse(JSON.stringify(value, (_key, child: unknown) => (isRef(child) ? replace(child) : child)));
}

export function malformedRefs(value: unknown): FieldProblem[] {
  return refsIn(value).flatMap(({ path, ref }) => {
    const checked = check<ValueRef>("secretRef" in ref ? secretRefSchema : outputRefSchema, ref);
    return checked.ok ? [] : checked.problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] }));
  });
}

/** `doks/staging.nodePools[0].id` is the field `nodePools[0].id` in the outputs of `doks/staging`. */
export function splitOutputRef(text: string): { resource: string; field: string } {
  const dot = text.indexOf(".");
  return { resource: text.slice(0, dot), field: text.slice(dot + 1) };
}
