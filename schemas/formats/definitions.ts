import type { Path } from "../values/path.ts";
import { mapNode, type Node, type ScalarNode } from "./tree.ts";

/** A resource or a policy that a program has made, as JSON, with the place where it was defined. */
export interface Definition {
  file: string;
  line: number;
  value: unknown;
}

/** Every field is located where the whole was defined. */
export function toDocument({ file, line, value }: Definition): Node {
  const convert = (each: unknown, path: Path): Node => {
    const origin = { file, line, path };
    if (Array.isArray(each))
      return { type: "list", origin, items: each.map((item, at) => convert(item, [...path, at])) };
    if (typeof each !== "object" || each === null) {
      return { type: "scalar", origin, value: each as ScalarNode["value"], text: String(each), isTyped: true };
    }
    const entries = Object.entries(each).map(([key, child]) => [key, convert(child, [...path, key])] as const);
    return { ...mapNode(entries, origin), sharesLines: path.length === 0 };
  };
  return convert(value, []);
}
