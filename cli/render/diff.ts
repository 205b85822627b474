import { isDeepStrictEqual } from "node:util";
import type { Change } from "../../schemas/api/plan.ts";
import { changedFields } from "../../schemas/values/diff.ts";
import { escaped } from "../../schemas/values/words.ts";
import { green, inline, oneLine, red, yellow } from "./text.ts";

/** The lines of one field's change, each led by its sign. Of a map, a list or a text, only what differs is shown. */
export function renderChange(change: Change): string[] {
  return changedFields(change).flatMap(renderField);
}

function renderField({ field, from, to }: Change): string[] {
  const name = oneLine(escaped(field));
  const changed = `${yellow("~")} ${name}`;
  if (from === undefined && to === undefined) return [changed];
  if (from === undefined) return [`${green("+")} ${name}: ${green(inline(to))}`];
  if (to === undefined) return [`${red("-")} ${name}: ${red(inline(from))}`];

  let lines: string[] = [];
  if (Array.isArray(from) && Array.isArray(to)) lines = under(changed, changedItems(from, to));
  else if (isText(from) && isText(to)) lines = under(changed, changedLines(from.split("\n"), to.split("\n")));
  return lines.length > 0 ? lines : [`${changed}: ${red(inline(from))} → ${green(inline(to))}`];
}

interface Difference {
  removed: unknown[];
  added: unknown[];
}

function under(title: string, { removed, added }: Difference): string[] {
  const lines = [
    ...removed.map((item) => red(`-   ${inline(item)}`)),
    ...added.map((item) => green(`+   ${inline(item)}`)),
  ];
  return lines.length > 0 ? [`${title}:`, ...lines] : [];
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value.includes("\n");
}

/** Gives nothing if the items that stay are reordered or repeated, which only the whole lists can show. */
function changedItems(from: unknown[], to: unknown[]): Difference {
  const split = (items: unknown[], others: unknown[]): { kept: unknown[]; only: unknown[] } => {
    const known = new Set(others.map((item) => JSON.stringify(item)));
    const isKept = (item: unknown): boolean => known.has(JSON.stringify(item));
    return { kept: items.filter(isKept), only: items.filter((item) => !isKept(item)) };
  };
  const [before, after] = [split(from, to), split(to, from)];
  return isDeepStrictEqual(before.kept, after.kept)
    ? { removed: before.only, added: after.only }
    : { removed: [], added: [] };
}

/** Everything from the first line that differs to the last. */
function changedLines(from: string[], to: string[]): Difference {
  const shorter = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < shorter && from[head] === to[head]) head++;
  while (head + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return { removed: from.slice(head, from.length - tail), added: to.slice(head, to.length - tail) };
}
