import * as z from "zod";
import { isNull, type Node } from "./tree.ts";

/**
 * The plain value of a tree, read as `schema` expects it: a scalar where text belongs is the text that was written
 * (`1.30`, never 1.3), and a known field that is null is not set, unless it takes null. Free-form parts are left as
 * they are.
 */
export function toValue(node: Node, schema?: Schema): unknown {
  const { takesText, takesCount, element, fields, anyField } = expectedBy(schema);
  switch (node.type) {
    case "scalar":
      if (node.isTyped || (takesCount && typeof node.value === "number")) return node.value;
      return node.value !== null && takesText ? node.text : node.value;
    case "list":
      return node.items.map((item) => toValue(item, element));
    case "map":
      return Object.fromEntries(
        [...node.entries]
          .filter(([key, child]) => !(fields.has(key) && isNull(child) && !expectedBy(fields.get(key)).takesNull))
          .map(([key, child]) => [key, toValue(child, fields.get(key) ?? anyField)]),
      );
  }
}

export type Schema = z.core.$ZodType;

/** What a schema takes, through its wrappers and in any of its alternatives. */
export interface Expectation {
  takesText: boolean;
  /** Where a count or text may stand, as in [1, 25%], a number is the count. */
  takesCount: boolean;
  takesNull: boolean;
  element: Schema | undefined;
  fields: ReadonlyMap<string, Schema>;
  /** The values' schema, for a map whose keys the author chooses. */
  anyField: Schema | undefined;
  /** It has fields, and lets others pass too. */
  isOpen: boolean;
}

const known = new WeakMap<Schema, Expectation>();
const NOTHING = expectationFrom([]);

/** Remembered, because every value of a large file asks. */
export function expectedBy(schema: Schema | undefined): Expectation {
  if (!schema) return NOTHING;
  const expectation = known.get(schema) ?? expectationFrom(alternativesOf(schema));
  known.set(schema, expectation);
  return expectation;
}

function expectationFrom(types: Schema[]): Expectation {
  const object = types.find((type) => type instanceof z.ZodObject);
  return {
    takesText: types.some((type) => type instanceof z.ZodString),
    takesCount: types.some((type) => type instanceof z.ZodNumberFormat),
    takesNull: types.some((type) => type instanceof z.ZodNullable),
    element: types.find((type) => type instanceof z.ZodArray)?.element,
    fields: new Map(Object.entries(object?.shape ?? {})),
    anyField: types.find((type) => type instanceof z.ZodRecord)?.valueType,
    isOpen: object?.def.catchall instanceof z.ZodUnknown,
  };
}

function alternativesOf(schema: Schema | undefined): Schema[] {
  if (schema instanceof z.ZodNullable) return [schema, ...alternativesOf(schema.unwrap())];
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(alternativesOf);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    return alternativesOf(schema.unwrap());
  }
  return schema ? [schema] : [];
}
