import {
  type Field,
  type FieldSchema,
  fieldsIn,
  inspectField,
  schemaForKey,
} from "../../../schemas/kinds/controlplane/traits.ts";
import { isRecord, type Path, valueAt, withValueAt } from "../../../schemas/values/path.ts";
import { canonicalJson } from "../../engine/ids.ts";

export interface Difference {
  /** An item of a keyed list is named by its key. */
  path: Path;
  from: unknown;
  to: unknown;
  fixed?: boolean | undefined;
}

const areEqual = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);

/**
 * The one form of all the values that mean the same to Control Plane, without the fields that Slipway does not know.
 * An empty object stays, unless its absence means the same: that is how an add-on is turned on.
 */
export function normalize(schema: FieldSchema, value: unknown): unknown {
  if (value === undefined || value === null) return undefined;
  const field = inspectField(schema);
  const normal = normalizeParts(field, field.stored ? field.stored(value) : value);
  return areEqual(normal, field.serverDefault) ? undefined : normal;
}

function normalizeParts(field: Field, value: unknown): unknown {
  const { element, shape, entry, list } = field;
  if (element && Array.isArray(value)) {
    const items = value.map((item) => normalize(element, item));
    const distinct = list ? [...new Map(items.map((item) => [canonicalJson(item), item])).values()] : items;
    if (distinct.length === 0) return undefined;
    return list === "set" ? distinct.sort() : distinct;
  }
  if (!(shape || entry) || !isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([key, child]) => {
    const schema = schemaForKey(field, key);
    const normal = schema && normalize(schema, child);
    return normal === undefined ? [] : [[key, normal]];
  });
  return entry && entries.length === 0 ? undefined : Object.fromEntries(entries);
}

/** What has to change for `live` to become `wanted`. The values hold no secret. */
export function differences(schema: FieldSchema, live: unknown, wanted: unknown): Difference[] {
  return between(schema, normalize(schema, live), normalize(schema, wanted), []);
}

function between(schema: FieldSchema, live: unknown, wanted: unknown, path: Path): Difference[] {
  const field = inspectField(schema);
  if (areEqual(live, wanted) || (field.kept && wanted === undefined)) return [];
  const [from, to] = [live ?? field.serverDefault, wanted ?? field.serverDefault].map((value) =>
    comparableParts(field, value),
  );
  const switchesChoice = field.choice && from && to && !areEqual(Object.keys(from), Object.keys(to));
  if (from === undefined || to === undefined || switchesChoice) {
    const shown = (value: unknown): unknown => hideSecretsIn(schema, value ?? field.serverDefault);
    return [{ path, from: shown(live), to: shown(wanted), fixed: field.fixed }];
  }
  return [...new Set([...Object.keys(from), ...Object.keys(to)])].flatMap((key) => {
    const child = schemaForKey(field, key);
    return child ? between(child, valueAt(from, [key]), valueAt(to, [key]), [...path, key]) : [];
  });
}

/** Undefined for what is compared whole. */
function comparableParts({ shape, entry, key }: Field, value: unknown): Record<string, unknown> | undefined {
  if (key) return Object.fromEntries((Array.isArray(value) ? value : []).map((item) => [valueAt(item, [key]), item]));
  if (entry) return isRecord(value) ? value : {};
  return shape && isRecord(value) ? value : undefined;
}

export function hideSecretsIn<T>(schema: FieldSchema, value: T): T {
  const secrets = [...fieldsIn(schema, value)].filter(({ secret }) => secret);
  return secrets.reduce((rest, { path }) => withValueAt(rest, path, "(hidden)"), value);
}

/** What to send in place of `live`: all that is wanted, and whatever of the live value a spec has no say in. */
export function overlay(schema: FieldSchema, live: unknown, wanted: unknown): unknown {
  const field = inspectField(schema);
  const { element, shape, key, choice, derived = [] } = field;
  if (wanted === undefined) {
    if (field.kept) return live;
    // A block that a spec may leave out, with no effect, can still hold a field that Slipway does not know.
    const rest = shape && field.serverDefault && !choice ? overlay(schema, live, {}) : undefined;
    return isRecord(rest) && Object.keys(rest).length > 0 ? rest : undefined;
  }

  if (element && Array.isArray(wanted) && Array.isArray(live)) {
    const counterpart = (item: unknown, index: number): unknown => {
      if (key) return live.find((other) => valueAt(other, [key]) === valueAt(item, [key]));
      return differences(element, live[index], item).length === 0 ? live[index] : undefined;
    };
    return wanted.map((item, index) => overlay(element, counterpart(item, index), item));
  }
  if (!shape || !isRecord(wanted) || !isRecord(live)) return wanted;

  const names = new Set([...Object.keys(wanted), ...(choice ? [] : Object.keys(live))]);
  const entries = [...names].flatMap((name) => {
    const child = schemaForKey(field, name);
    const value = child ? overlay(child, valueAt(live, [name]), valueAt(wanted, [name])) : live[name];
    return value === undefined || derived.includes(name) ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}
