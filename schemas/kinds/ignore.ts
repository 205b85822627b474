import type { FieldProblem } from "../api/problem.ts";
import { remedyForUnknown } from "../values/check.ts";
import { isRecord, valueAt, withValueAt } from "../values/path.ts";
import { type FieldSchema, inspectField } from "./controlplane/traits.ts";

// The paths of `policy.ignore`. They start at the spec, and give a list's item by its name, as plans do.

export type IgnoredPath = readonly string[];
export type Objection = Omit<FieldProblem, "path">;

/** Stands for every item of a list, or every entry of a map. */
export const ANY = "*";

const NAME = String.raw`[^\s.[\]"']+`;
const BRACKETED = String.raw`\[(?:"[^"]+"|'[^']+'|[^\s[\]"']+)\]`;
const PATH = new RegExp(String.raw`^(?:${NAME}|${BRACKETED})(?:\.${NAME}|${BRACKETED})*$`);
const SEGMENT = new RegExp(`${BRACKETED}|${NAME}`, "g");

/** Reads `spec.nodePools.*.labels["example.com/a"]`, with or without `spec`. Empty if it is malformed. */
export function parseIgnored(text: string): IgnoredPath {
  const segments = (PATH.test(text) ? (text.match(SEGMENT) ?? []) : []).map((each) =>
    each.replace(/^\[["']?|["']?\]$/g, ""),
  );
  return segments[0] === "spec" ? segments.slice(1) : segments;
}

/** Whether one of the paths is this field, or holds it. */
export function isIgnored(paths: readonly IgnoredPath[] = [], ...field: string[]): boolean {
  return paths.some((path) =>
    path.every((segment, index) => index < field.length && [ANY, field[index]].includes(segment)),
  );
}

/** `wanted`, with the live value of each ignored field. An item that `live` lacks is yet to be made, and stays as it is. */
export function keepIgnored<T>(wanted: T, live: unknown, paths: readonly IgnoredPath[] = []): T {
  return paths.reduce((rest, path) => keep(rest, live, path) as T, wanted);
}

const nameOf = (item: unknown): unknown => valueAt(item, ["name"]);

function keep(wanted: unknown, live: unknown, [head, ...rest]: IgnoredPath): unknown {
  if (head === undefined) return live ?? undefined;
  if (Array.isArray(wanted) || Array.isArray(live)) {
    const [ours, theirs] = [wanted, live].map((list): unknown[] => (Array.isArray(list) ? list : [])) as [
      unknown[],
      unknown[],
    ];
    const isNamed = (item: unknown): boolean => head === ANY || nameOf(item) === head;
    const twinIn = (list: unknown[], item: unknown): unknown => list.find((other) => nameOf(other) === nameOf(item));
    const items = ours.flatMap((item) => {
      const twin = twinIn(theirs, item);
      return isNamed(item) && (twin || rest.length === 0) ? (keep(item, twin, rest) ?? []) : [item];
    });
    const added = rest.length === 0 ? theirs.filter((item) => isNamed(item) && !twinIn(ours, item)) : [];
    return wanted === undefined && added.length === 0 ? undefined : [...items, ...added];
  }
  const keys = head === ANY ? [wanted, live].flatMap((map) => Object.keys(isRecord(map) ? map : {})) : [head];
  return [...new Set(keys)].reduce((map, key) => {
    const child = keep(valueAt(map, [key]), valueAt(live, [key]), rest);
    return child === valueAt(map, [key]) ? map : withValueAt(map, [key], child);
  }, wanted);
}

/** The values that a path leads to. */
export function valuesAt(value: unknown, [head, ...rest]: IgnoredPath): unknown[] {
  if (head === undefined) return value === undefined ? [] : [value];
  const entries = Array.isArray(value)
    ? value.map((item) => [nameOf(item), item])
    : Object.entries(isRecord(value) ? value : {});
  return entries.flatMap(([key, child]) =>
    key !== undefined && [ANY, key].includes(head) ? valuesAt(child, rest) : [],
  );
}

export const cannotIgnore = (why: string, remedy = "Take it off the list."): Objection => ({
  message: `cannot be ignored: ${why}`,
  remedy,
});

export const REPLACES = cannotIgnore("only a replacement changes it");
export const STEERS = cannotIgnore("it only steers Slipway, so nothing else can change it");

/** Why a path names no field of the schema that can change. `values` are what the spec has at that point. */
export function whyNoField(
  schema: FieldSchema,
  values: unknown[],
  [head, ...rest]: IgnoredPath,
): Objection | undefined {
  const { shape, element, entry, fixed } = inspectField(schema);
  if (head === undefined) return fixed ? REPLACES : undefined;
  const inner = values.flatMap((value) => valuesAt(value, [head]));
  if (shape) {
    const child = Object.hasOwn(shape, head) ? shape[head] : undefined;
    return child
      ? whyNoField(child, inner, rest)
      : { message: "is not a field", remedy: remedyForUnknown(head, Object.keys(shape)) };
  }
  if (entry) return whyNoField(entry, inner, rest);
  if (!element || !inspectField(element).shape?.name) {
    return { message: "goes into a value that can only be ignored whole", remedy: `End the path before "${head}".` };
  }
  // A whole item may be one that only something else has.
  if (head === ANY || inner.length > 0 || (rest.length === 0 && !/^\d+$/.test(head)))
    return whyNoField(element, inner, rest);
  const names = values.flatMap((value) => valuesAt(value, [ANY, "name"])).map(String);
  return {
    message: `names "${head}", which is not the name of an item of that list`,
    remedy: `Use one of: ${[...names, ANY].join(", ")}.`,
  };
}
