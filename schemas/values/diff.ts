import type { Change } from "../api/plan.ts";

// It imports no value, so that the console's page can have it.

type Block = Record<string, unknown>;

/** The fields that differ within a change, down to plain values and lists of those. */
export function changedFields(change: Change): Change[] {
  const { field, from, to } = change;
  const [before, after] = [partsOf(from, to), partsOf(to, from)];
  if (before === undefined || after === undefined) return [change];
  const fields = [...new Set([...before.keys(), ...after.keys()])]
    .map((part) => ({ field: field + part, from: before.get(part), to: after.get(part) }))
    .filter((inner) => !isSame(inner.from, inner.to))
    .flatMap(changedFields);
  // An empty block that comes or goes, or a new order, shows only in the whole.
  return fields.length > 0 ? fields : [change];
}

export function isSame(one: unknown, other: unknown): boolean {
  const sorted = (_key: string, value: unknown): unknown =>
    isBlock(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return JSON.stringify(one, sorted) === JSON.stringify(other, sorted);
}

/** Each part of a map or a list of maps, by what it adds to the field's name. Undefined for anything else. */
function partsOf(value: unknown, counterpart: unknown): Map<string, unknown> | undefined {
  if (value === undefined || value === null) return new Map();
  if (isBlock(value)) return new Map(Object.entries(value).map(([key, inner]) => [`.${key}`, inner]));
  if (!Array.isArray(value) || !value.every(isBlock)) return undefined;
  const byName = hasNames(value) && hasNames(Array.isArray(counterpart) ? counterpart : []);
  const others = byName || !Array.isArray(counterpart) ? [] : counterpart;
  // An item that has only moved, because one before it came or went, has not changed.
  const hasMoved = (item: Block): boolean =>
    others.length !== value.length && others.some((each) => isSame(each, item));
  return new Map(
    value.flatMap((item, index) => (hasMoved(item) ? [] : [byName ? named(item) : ([`[${index}]`, item] as const)])),
  );
}

/** Its name is in the field's, so it is not said again. */
function named({ name, ...rest }: Block): readonly [string, Block] {
  return [`.${name}`, rest];
}

function hasNames(items: unknown[]): boolean {
  const names = items.flatMap((item) => (isBlock(item) && typeof item.name === "string" ? item.name : []));
  return new Set(names).size === items.length;
}

function isBlock(value: unknown): value is Block {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
