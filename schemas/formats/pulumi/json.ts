import { LIMITS } from "../../api/limits.ts";
import { isRecord } from "../../values/path.ts";
import { listNode } from "../reshape.ts";
import { mapNode, type Node, type Origin, type ScalarNode } from "../tree.ts";
import { madeFrom, scalarNode, Untranslatable } from "./values.ts";

/** The value that a text holds as JSON. Anything else is left for the schema to refuse. */
export function fromJson(node: Node): Node {
  if (node.type !== "scalar" || typeof node.value !== "string") return node;
  try {
    const value: unknown = JSON.parse(node.value);
    // A number keeps its text, so that 1.30 can still be a version.
    return typeof value === "number" ? { ...node, value } : madeFrom([node], toTree(value, node.origin));
  } catch (error) {
    if (error instanceof SyntaxError) return node;
    throw error;
  }
}

function toTree(root: unknown, origin: Origin): Node {
  let values = 0;
  const convert = (value: unknown, depth: number): Node => {
    if (depth > LIMITS.nestingDepth) {
      throw new Untranslatable(origin, `is nested more than ${LIMITS.nestingDepth} deep`, "Flatten it.");
    }
    if (++values > LIMITS.yamlValues) {
      throw new Untranslatable(origin, `holds more than ${LIMITS.yamlValues} values`, "Shorten it.");
    }
    const below = (child: unknown): Node => convert(child, depth + 1);
    if (Array.isArray(value)) return listNode(value.map(below), origin);
    if (!isRecord(value)) return scalarNode(value as ScalarNode["value"], origin);
    return mapNode(
      Object.entries(value).map(([key, child]) => [key, below(child)]),
      origin,
    );
  };
  return convert(root, 0);
}

/** Sorts keys and escapes as Go does, so that a text that Pulumi stored does not look changed. */
export function toJson(node: Node): string {
  if (node.type === "list") return `[${node.items.map(toJson).join(",")}]`;
  if (node.type === "scalar") return scalarAsJson(node.value);
  const sorted = [...node.entries].sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${sorted.map(([key, child]) => `${scalarAsJson(key)}:${toJson(child)}`).join(",")}}`;
}

function scalarAsJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, escaped);
}
