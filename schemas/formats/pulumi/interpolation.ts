import type { Path } from "../../values/path.ts";
import type { ScalarNode } from "../tree.ts";
import { Untranslatable } from "./values.ts";

/** `${cluster.nodePool["name"]}` */
export interface Reference {
  root: string;
  path: Path;
}

/** Splits a text into its plain parts and its references. `$$` is a dollar sign. */
export function parseInterpolation({ text, origin }: ScalarNode): (string | Reference)[] {
  const parts: (string | Reference)[] = [];
  const piece = /\$\$|\$\{|\$|[^$]+/y;
  for (let match = piece.exec(text); match; match = piece.exec(text)) {
    if (match[0] !== "${") {
      parts.push(match[0] === "$$" ? "$" : match[0]);
      continue;
    }
    const parsed = parseReference(text, piece.lastIndex);
    if (!parsed) {
      const remedy = `Write it like \${name.field[0]}, or write $\${ for the characters themselves.`;
      throw new Untranslatable(origin, "has a reference that cannot be read", remedy);
    }
    parts.push(parsed.reference);
    piece.lastIndex = parsed.end;
  }
  return parts;
}

function parseReference(text: string, start: number): { reference: Reference; end: number } | undefined {
  const accessor = /\.?(?:([^.[}]+)|\[(\d+)\]|\["((?:\\"|[^"])*)"\])/y;
  const segments: (string | number)[] = [];
  let at = start;
  while (text[at] !== "}") {
    accessor.lastIndex = at;
    const match = accessor.exec(text);
    if (!match) return undefined;
    const [, name, index, quoted] = match;
    segments.push(name ?? quoted?.replaceAll('\\"', '"') ?? Number(index));
    at = accessor.lastIndex;
  }
  const [root, ...path] = segments;
  return typeof root === "string" ? { reference: { root, path }, end: at + 1 } : undefined;
}
