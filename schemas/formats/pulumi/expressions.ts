import { formatPath, type Path } from "../../values/path.ts";
import { listNode } from "../reshape.ts";
import { isNull, type MapNode, mapNode, type Node, nodeAt, type Origin, type ScalarNode, textNode } from "../tree.ts";
import { type BuiltinContext, callBuiltin } from "./builtins.ts";
import { refuseSecret } from "./secrets.ts";
import {
  Budget,
  madeFrom,
  mapScalars,
  type StandIn,
  standsFor,
  textIn,
  Untranslatable,
  VALUE_BYTES,
} from "./values.ts";

/** Gives the value that a reference starts from, and the rest of its path. */
export type Resolve = (reference: Reference, origin: Origin) => { value: Node; path: Reference["path"] };

const MISPLACED: Record<Exclude<StandIn, "file">, [message: string, remedy: string]> = {
  resource: ["names a whole resource", "Name one of its fields, such as its name."],
  clusterId: ["needs a cluster's ID, which is not known from the program", "Write the ID itself."],
  version: ["needs the result of the versions lookup, which only a cluster's version can take", "Write the version."],
};

export function callIn(node: Node): [name: string, argument: Node] | undefined {
  const [entry] = node.type === "map" && node.entries.size === 1 ? node.entries : [];
  return entry && /^fn::/i.test(entry[0]) ? entry : undefined;
}

/** Evaluates the expressions of one program. */
export class Expressions implements BuiltinContext {
  readonly budget = new Budget();

  constructor(
    private readonly resolve: Resolve,
    readonly files: BuiltinContext["files"],
  ) {}

  evaluate(node: Node): Node {
    this.budget.spend(VALUE_BYTES, node.origin);
    return this.budget.descend(node.origin, () => {
      if (node.type === "scalar") return typeof node.value === "string" ? this.interpolate(node) : node;
      if (node.type === "map") return this.evaluateMap(node);
      const items = node.items.map((item) => this.evaluate(item));
      return listNode(items, node.origin);
    });
  }

  settle(node: Node): Node {
    return mapScalars(node, (scalar) => {
      const sort = standsFor(scalar);
      if (sort === undefined) return scalar;
      if (sort !== "file") throw new Untranslatable(scalar.origin, ...MISPLACED[sort]);
      const { text: path, origin } = scalar;
      const text = textIn(this.bytesOf(path, origin));
      if (text !== undefined) return madeFrom([scalar], textNode(text, origin));
      throw new Untranslatable(origin, `${path} is not UTF-8 text`, "Save it as UTF-8, or use fn::filebase64.");
    });
  }

  bytesOf(path: string, origin: Origin): Buffer {
    const bytes = this.files.read(path);
    if (!bytes)
      throw new Untranslatable(origin, `${path} cannot be read`, "Check the path, which starts at the program.");
    this.budget.spend(bytes.length, origin);
    return Buffer.from(bytes);
  }

  textOf(node: Node): string {
    const settled = this.settle(node);
    if (settled.type === "scalar" && !isNull(settled)) return settled.text;
    throw new Untranslatable(node.origin, "must be text", "Use a text, a number, or a reference to one.");
  }

  private evaluateMap(map: MapNode): Node {
    const call = callIn(map);
    if (call) {
      const result = callBuiltin(call[0], call[1], this);
      this.budget.spendOn(result, map.origin);
      return { ...result, origin: map.origin };
    }
    const entries = new Map<string, Node>();
    for (const [written, child] of map.entries) {
      const evaluated = this.interpolate(textNode(written, child.origin));
      refuseSecret(evaluated, "a key");
      const key = this.textOf(evaluated);
      const first = entries.get(key)?.origin.line;
      if (first) throw new Untranslatable(child.origin, `is also set on line ${first}`, "Keep only one of the two.");
      entries.set(key, this.evaluate(child));
    }
    return mapNode(entries, map.origin);
  }

  /** A reference that stands alone keeps its value's type, even in quotes. */
  private interpolate(node: ScalarNode): Node {
    const { origin } = node;
    if (!node.text.includes("$")) return node;
    const parts = parseInterpolation(node).map((part) => (typeof part === "string" ? part : this.follow(part, origin)));
    const [first] = parts;
    if (parts.length === 1 && typeof first === "object") return first;
    const text = parts.map((part) => (typeof part === "string" ? part : this.textOf(part))).join("");
    return madeFrom(
      parts.filter((part) => typeof part === "object"),
      textNode(text, origin),
    );
  }

  private follow(reference: Reference, origin: Origin): Node {
    const { value, path } = this.resolve(reference, origin);
    const found = nodeAt(value, path);
    if (!found) {
      const message = `\${${formatPath([reference.root, ...reference.path])}} is not known from the program`;
      throw new Untranslatable(origin, message, "Check its spelling, or write the value itself.");
    }
    this.budget.spendOn(found, origin);
    return { ...found, origin };
  }
}

/** `${cluster.nodePool["name"]}` */
export interface Reference {
  root: string;
  path: Path;
}

/** Splits a text into its plain parts and its references. `$$` is a dollar sign. */
function parseInterpolation({ text, origin }: ScalarNode): (string | Reference)[] {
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
