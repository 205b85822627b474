import type { Problem } from "../api/problem.ts";
import { formatPath, type Path } from "../values/path.ts";

/** Where a value was written. The path is in the terms of that document, whatever a reader makes of it later. */
export interface Origin {
  file: string | undefined;
  line: number;
  path: Path;
}

export interface ScalarNode {
  type: "scalar";
  origin: Origin;
  value: string | number | boolean | null;
  /** As it was written: "1.30" for the number 1.3. */
  text: string;
  /** It comes from a program, where 1.30 has become 1.3 already, so it never stands for text. */
  isTyped?: boolean;
}

export interface ListNode {
  type: "list";
  origin: Origin;
  items: readonly Node[];
}

export interface MapNode {
  type: "map";
  origin: Origin;
  entries: ReadonlyMap<string, Node>;
  /** Set once a reader has renamed or taken some of its fields. */
  spelling?: Spelling;
  /** Set on a resource whose lines may make others too, as those of a loop or a base do. */
  sharesLines?: boolean;
}

/** Gives the names that a mapping's own format has for these fields, in order, and then those of its other fields. */
export type Spelling = (fields: string[]) => string[];

/** A JSON value that remembers its origins, so that readers can rearrange it and errors still find their line. */
export type Node = ScalarNode | ListNode | MapNode;

export type Location = Pick<Problem, "file" | "line" | "field">;

export function textNode(text: string, origin: Origin): ScalarNode {
  return { type: "scalar", origin, value: text, text };
}

export function mapNode(entries: Iterable<readonly [string, Node]>, origin: Origin): MapNode {
  return { type: "map", origin, entries: new Map(entries) };
}

export function isNull(node: Node): boolean {
  return node.type === "scalar" && node.value === null;
}

export function nodeAt(root: Node | undefined, path: Path): Node | undefined {
  return path.reduce<Node | undefined>((node, segment) => {
    if (node?.type === "list") return typeof segment === "number" ? node.items[segment] : undefined;
    return node?.type === "map" ? node.entries.get(String(segment)) : undefined;
  }, root);
}

export function textAt(root: Node, path: Path): string | undefined {
  const node = nodeAt(root, path);
  return node?.type === "scalar" && node.value !== null ? node.text : undefined;
}

/**
 * A copy of `root` with one field replaced, or removed if `node` is undefined. Missing mappings are created, but
 * anything else that is in the way is left for the schema to refuse.
 */
export function withNodeAt(root: Node, [key, ...rest]: readonly string[], node: Node | undefined): Node {
  if (key === undefined || (root.type !== "map" && !isNull(root))) return root;
  const entries = new Map(root.type === "map" ? root.entries : []);
  const parent = entries.get(key) ?? mapNode([], { ...root.origin, path: [...root.origin.path, key] });
  const child = rest.length === 0 ? node : withNodeAt(parent, rest, node);
  if (child === undefined) entries.delete(key);
  else entries.set(key, child);
  return root.type === "map" ? { ...root, entries } : mapNode(entries, root.origin);
}

/** Where the field at `path` was written. A field that is missing is located at its nearest parent. */
export function locate(root: Node, path: Path = []): Location {
  const child = path.length > 0 ? nodeAt(root, path.slice(0, 1)) : undefined;
  if (child) return locate(child, path.slice(1));
  const [missing, ...rest] = path;
  const written = typeof missing === "string" && root.type === "map" ? root.spelling?.([missing])[0] : undefined;
  return locateField({ ...root.origin, path: [...root.origin.path, ...(written ? [written, ...rest] : path)] });
}

export function locateField({ file, line, path }: Origin): Location {
  return { ...(file !== undefined && { file }), line, ...(path.length > 0 && { field: formatPath(path) }) };
}
