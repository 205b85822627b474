import { fileURLToPath } from "node:url";
import { isRecord } from "../schemas/values/path.ts";
import type { ResourceOf, RolloutPolicy } from "./kinds.ts";

type Definition = ResourceOf | RolloutPolicy;

/** Has the compiler infer tuples. In an array's type, an item with a field too many hides behind its neighbours. */
type Itemized<Shape> = Shape extends readonly (infer Item)[]
  ? Itemized<Item>[] | []
  : Shape extends object
    ? { [Key in keyof Shape]: Itemized<Shape[Key]> }
    : Shape;

/** What a module exports. */
export type Definitions = Itemized<Definition> | readonly Definitions[] | readonly [];

type FieldsOf<Shape> = Shape extends readonly unknown[] ? never : Shape extends object ? keyof Shape : never;
type FieldOf<Shape, Key> = Shape extends object ? (Key extends keyof Shape ? Shape[Key] : never) : never;
type ItemOf<Shape> = Shape extends readonly (infer Item)[] ? Item : never;

/** The paths of the fields that `Shape` lacks. The compiler itself overlooks them in what is spread or returned. */
type UnknownFields<Value, Shape, At extends string = ""> = unknown extends Shape
  ? never
  : Value extends readonly (infer Item)[]
    ? UnknownFields<Item, ItemOf<Shape>, At>
    : Value extends object
      ? {
          [Key in keyof Value & string]: Key extends FieldsOf<Shape>
            ? UnknownFields<Value[Key], FieldOf<Shape, Key>, `${At}${Key}.`>
            : Value[Key] extends undefined
              ? never
              : `${At}${Key}`;
        }[keyof Value & string]
      : never;

type Misspelt<Value> = Definitions extends Value
  ? never
  : Value extends readonly (infer Item)[]
    ? Misspelt<Item>
    : Value extends { kind: infer Kind }
      ? UnknownFields<Value, Extract<Definition, { kind: Kind }>>
      : never;

/** No value has such a property, so the compiler's message shows the fields. */
type Refusal<Fields> = [Fields] extends [never] ? unknown : { "is not a known field": Fields };

export interface CallSite {
  file: string;
  line: number;
}

/** Registered, because a project's own copy of Slipway may define what another copy reads. */
const DEFINED_AT = Symbol.for("slipway.definedAt");

/**
 * Gives back a resource, a rollout policy or a list of them. The compiler checks their fields, and Slipway's errors name
 * the file and the line of this call.
 */
export function define<Value extends Definitions>(definitions: Value & NoInfer<Refusal<Misspelt<Value>>>): Value {
  const trace: { stack?: string } = {};
  Error.captureStackTrace(trace, define);
  const [site] = callSitesIn(trace.stack ?? "");
  for (const each of [definitions as unknown].flat(MOST_NESTED)) {
    if (isRecord(each) && !definedAt(each)) Reflect.defineProperty(each, DEFINED_AT, { value: site });
  }
  return definitions;
}

const MOST_NESTED = 16;

/** The first call of `define` that was given this object. */
export function definedAt(definition: object): CallSite | undefined {
  return Reflect.get(definition, DEFINED_AT);
}

/** The frames of a stack trace that are in files, innermost first. */
export function callSitesIn(stack: string): CallSite[] {
  return [...stack.matchAll(/^ +at (?:async )?(?:.*? \((.+):(\d+):\d+\)|(.+):(\d+):\d+)$/gm)].flatMap((frame) => {
    const [file = "", line] = frame.slice(1).filter((part) => part !== undefined);
    if (file.startsWith("node:")) return [];
    return { file: file.startsWith("file:") ? fileURLToPath(file) : file, line: Number(line) };
  });
}
