import { isDeepStrictEqual } from "node:util";
import { invalid } from "./errors.ts";
import { type Fields, isFields } from "./wire.ts";

const OPERATOR = /^\$(replace|append|drop|patch)\/(.+)$/;

/** The result of a PATCH, before it is validated. Neither argument is changed. */
export function merged(target: unknown, patch: Fields, path: string[] = []): Fields {
  const result = new Map(Object.entries(isFields(target) ? target : {}));
  for (const [written, value] of Object.entries(patch)) {
    const [, operator, key = written] = OPERATOR.exec(written) ?? [];
    const current = result.get(key);
    if (operator && operator !== "replace") result.set(key, editedList(operator, current ?? [], value, [...path, key]));
    else if (value === null) result.delete(key);
    else result.set(key, !operator && isFields(value) ? merged(current, value, [...path, key]) : value);
  }
  return Object.fromEntries(result);
}

function editedList(operator: string, list: unknown, operands: unknown, path: string[]): unknown[] {
  if (!Array.isArray(list) || !Array.isArray(operands)) {
    throw invalid({ path, type: "array.base", text: `must be an array to take $${operator}` });
  }
  if (operator === "append") return [...list, ...operands];
  if (operator === "drop") return list.filter((item) => !operands.some((operand) => identifies(operand, item)));

  const result = [...list];
  for (const operand of operands) {
    if (!isFields(operand) || operand.name === undefined) {
      throw invalid({ path, type: "any.required", text: "needs a name in each item of $patch" });
    }
    // The CLI sets a new environment variable in this way, so an unknown name adds an item.
    const found = result.findIndex((item) => identifies(operand, item));
    const index = found < 0 ? result.length : found;
    result[index] = merged(result[index], operand, path);
  }
  return result;
}

function identifies(operand: unknown, item: unknown): boolean {
  if (!isFields(item) || item.name === undefined) return isDeepStrictEqual(operand, item);
  return item.name === (isFields(operand) ? operand.name : operand);
}
