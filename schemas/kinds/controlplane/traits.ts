import * as z from "zod";
import { isRecord, type Path } from "../../values/path.ts";

export type LinkKind = "secret" | "location" | "ipset" | "identity" | "workload";

/** What Control Plane does with a field. Comparison, links, secrets and dependencies all go by these. */
export interface Traits {
  link?: LinkKind;
  secret?: boolean;
  /** It cannot change. On a choice, it is only the key that cannot. */
  fixed?: boolean;
  /** An object that has exactly one key. */
  choice?: boolean;
  /** A union whose options have their own traits. To be safe, a value that fits none is treated as a secret. */
  mixed?: boolean;
  /** The value that the server uses when the field is absent. */
  serverDefault?: unknown;
  /** When a spec lacks it, the live value stays. */
  kept?: boolean;
  /** A list whose order says nothing, or whose repeats the server drops. */
  list?: "set" | "distinct";
  /** The field by which a list's items are told apart. */
  key?: string;
  /** The form in which the server stores it. */
  stored?(value: unknown): unknown;
  /** Keys that the server derives from others. */
  derived?: string[];
}

export type FieldSchema = z.core.$ZodType;

/** A schema that is derived from another, as by `describe`, inherits its entry. */
const registry = z.registry<{ traits: Traits }>();
const traitsOf = (schema: FieldSchema): Traits | undefined => registry.get(schema)?.traits;

export function withTraits<T extends z.ZodType>(traits: Traits, schema: T): T {
  const copy = schema.clone();
  registry.add(copy as FieldSchema, { traits: { ...traitsOf(schema), ...traits } });
  return copy;
}

/** A schema as a walk needs it. One with no children is a leaf, whatever its value holds. */
export interface Field extends Traits {
  shape?: Record<string, FieldSchema>;
  element?: FieldSchema;
  entry?: FieldSchema;
}

export function inspectField(schema: FieldSchema): Field {
  const traits = traitsOf(schema);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault)
    return { ...inspectField(schema.unwrap()), ...traits };
  if (schema instanceof z.ZodObject) return { ...traits, shape: schema.shape };
  if (schema instanceof z.ZodArray) return { ...traits, element: schema.element };
  if (schema instanceof z.ZodRecord) return { ...traits, entry: schema.valueType };
  return { ...traits };
}

/** Every value that is set and has a schema, parents first. */
export function* fieldsIn(
  schema: FieldSchema,
  value: unknown,
  path: Path = [],
): Generator<Field & { path: Path; value: unknown }> {
  if (value === undefined) return;
  const field = inspectField(optionFor(schema, value));
  yield { ...field, path, value };
  const children = Array.isArray(value) ? value.entries() : Object.entries(isRecord(value) ? value : {});
  for (const [key, child] of children) {
    const childSchema = schemaForKey(field, key);
    if (childSchema) yield* fieldsIn(childSchema, child, [...path, key]);
  }
}

function optionFor(schema: FieldSchema, value: unknown): FieldSchema {
  if (schema instanceof z.ZodOptional && inspectField(schema).mixed) return optionFor(schema.unwrap(), value);
  if (!(schema instanceof z.ZodUnion && traitsOf(schema)?.mixed)) return schema;
  return schema.options.find((option) => z.safeParse(option, value).success) ?? withTraits({ secret: true }, schema);
}

export function schemaForKey({ shape, element, entry }: Field, key: string | number): FieldSchema | undefined {
  return shape ? (Object.hasOwn(shape, key) ? shape[key] : undefined) : (element ?? entry);
}
