import type { FieldProblem } from "../api/problem.ts";
import { remedyForUnknown, UNKNOWN_FIELD } from "../values/check.ts";
import { typoFor } from "../values/suggest.ts";
import type { Diagnostics } from "./diagnostics.ts";
import { type MapNode, type Node, nodeAt, type Origin } from "./tree.ts";
import { expectedBy, type Schema } from "./value.ts";

// Misspelt keys that no schema would refuse by name, or by the right one.

/** Refuses the misspellings of keys that a reader needs before it can choose a schema. Says whether there were any. */
export function refuseTypos(node: Node, keys: readonly string[], diagnostics: Diagnostics): boolean {
  const typos = node.type === "map" ? typosIn(node, keys) : [];
  for (const { origin, remedy } of typos) diagnostics.refuse(origin, UNKNOWN_FIELD, remedy);
  return typos.length > 0;
}

/** Only warns where a schema allows unknown fields, as in k0s's config, since the field may be right after all. */
export function warnOfTypos(node: Node, schema: Schema | undefined, diagnostics: Diagnostics): void {
  if (node.type === "scalar" || schema === undefined) return;
  const { element, fields, isOpen } = expectedBy(schema);
  if (node.type === "list") {
    for (const item of node.items) warnOfTypos(item, element, diagnostics);
    return;
  }
  const typos = isOpen ? typosIn(node, [...fields.keys()]) : [];
  for (const { origin, remedy } of typos) diagnostics.warn(origin, "looks misspelt, and is passed on as it is", remedy);
  for (const [key, child] of node.entries) warnOfTypos(child, fields.get(key), diagnostics);
}

/** A schema suggests Slipway's names, which are of no use in another tool's file. */
export function withFileSpelling(draft: Node, schema: Schema | undefined, problem: FieldProblem): FieldProblem {
  const path = problem.path.slice(0, -1);
  const parent = nodeAt(draft, path);
  if (problem.message !== UNKNOWN_FIELD || parent?.type !== "map" || !parent.spelling) return problem;
  const { fields } = path.reduce((outer, segment) => {
    const inner = typeof segment === "number" ? outer.element : (outer.fields.get(segment) ?? outer.anyField);
    return expectedBy(inner);
  }, expectedBy(schema));
  const known = [...new Set(parent.spelling([...fields.keys()]))];
  return { ...problem, remedy: remedyForUnknown(String(problem.path.at(-1)), known) };
}

function typosIn({ entries }: MapNode, keys: readonly string[]): { origin: Origin; remedy: string }[] {
  const missing = keys.filter((key) => !entries.has(key));
  return [...entries].flatMap(([key, { origin }]) => {
    const meant = keys.includes(key) ? undefined : typoFor(key, missing);
    return meant === undefined ? [] : [{ origin, remedy: `Did you mean "${meant}"?` }];
  });
}
