import { childOf, fieldOf, type Schema } from "../../../schemas/kinds/controlplane/traits.ts";
import { isRecord, valueAt } from "../../../schemas/values/path.ts";
import { differences } from "./compare.ts";

/** What to send in place of `live`: all that is wanted, and whatever of the live value a spec has no say in. */
export function overlay(schema: Schema, live: unknown, wanted: unknown): unknown {
  const field = fieldOf(schema);
  const { element, shape, key, choice, derived = [] } = field;
  if (wanted === undefined) {
    if (field.kept) return live;
    // A block that a spec may leave out, with no effect, can still hold a field that Slipway does not know.
    const rest = shape && field.means && !choice ? overlay(schema, live, {}) : undefined;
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
    const child = childOf(field, name);
    const value = child ? overlay(child, valueAt(live, [name]), valueAt(wanted, [name])) : live[name];
    return value === undefined || derived.includes(name) ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}
