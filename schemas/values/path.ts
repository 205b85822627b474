/** The way from the root of a JSON value to one of its fields. */
export type Path = readonly (string | number)[];

/** Kubernetes' longest key has 317 characters. */
const LONGEST_KEY = 320;

/** Keeps both ends of a text that is too long to quote. */
export function shortened(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest / 2)}…${text.slice(1 - longest / 2)}` : text;
}

/** `spec.hosts[0].role` */
export function formatPath(path: Path): string {
  return path
    .map((whole, index) => {
      if (typeof whole === "number") return `[${whole}]`;
      const segment = shortened(whole, LONGEST_KEY);
      if (!/^[\w$-]+$/.test(segment)) return `[${JSON.stringify(segment)}]`;
      return index === 0 ? segment : `.${segment}`;
    })
    .join("");
}

/** The inverse of `formatPath`. */
export function parsePath(field: string): Path {
  return [...field.matchAll(/\[(\d+|"(?:\\.|[^"\\])*")\]|[\w$-]+/g)].map(([name, bracketed]) =>
    bracketed === undefined ? name : (JSON.parse(bracketed) as string | number),
  );
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>((value, segment) => {
    if (Array.isArray(value)) return typeof segment === "number" ? value[segment] : undefined;
    return isRecord(value) && Object.hasOwn(value, segment) ? value[segment] : undefined;
  }, root);
}

/** Empty if there is no list there. */
export function listAt(root: unknown, path: Path = []): unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** A copy of `root` with one field replaced, or removed if `value` is undefined. Missing objects are created. */
export function withValueAt<T>(root: T, path: Path, value: unknown): T {
  const [head, ...rest] = path;
  if (head === undefined) return value as T;
  const child = withValueAt(valueAt(root, [head]), rest, value);
  if (Array.isArray(root)) return root.with(Number(head), child) as T;
  const copy: Record<string, unknown> = { ...(isRecord(root) ? root : {}), [head]: child };
  if (child === undefined) delete copy[head];
  return copy as T;
}
