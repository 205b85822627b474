import { isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { LIMITS } from "../api/limits.ts";
import type { Path } from "../values/path.ts";
import { Aliases } from "./aliases.ts";
import { type Diagnostics, FatalSyntaxError } from "./diagnostics.ts";
import { mapNode, type Node, type Origin, type ScalarNode } from "./tree.ts";

export const TOO_DEEP = [`the file is nested more than ${LIMITS.nestingDepth} deep`, "Flatten it."] as const;
export const TOO_LONG = [`a list or a mapping has more than ${LIMITS.yamlItems} items`, "Shorten it."] as const;

const isBareWord = ({ key, value }: YAMLMap.Parsed["items"][number]): boolean => isScalar(key) && value === null;

/** Turns the YAML documents of one file into trees, expanding aliases and merge keys. */
export class TreeBuilder {
  private readonly aliases = new Aliases();
  private readonly reported = new Set<ParsedNode>();

  constructor(
    private readonly file: string | undefined,
    private readonly lineAt: (offset: number) => number,
    private readonly diagnostics: Diagnostics,
    private readonly lastKeyWins: boolean,
  ) {}

  /** A list at the top of a document stands for as many documents. */
  build(contents: ParsedNode | null): Node[] {
    if (contents === null) return [];
    this.aliases.resolveIn(contents);
    const documents = isSeq<ParsedNode>(contents) ? contents.items : [contents];
    return documents.map((document) => this.convert(document, this.originOf(document, []), 0));
  }

  private convert(written: ParsedNode | null, origin: Origin, depth: number): Node {
    const node = this.aliases.follow(written);
    if (!isMap(node) && !isSeq(node)) return this.convertScalar(isScalar(node) ? node : undefined, origin);
    if (depth >= LIMITS.nestingDepth) throw new FatalSyntaxError(node.range[0], ...TOO_DEEP);
    if (node.items.length > LIMITS.yamlItems) throw new FatalSyntaxError(node.range[0], ...TOO_LONG);
    if (isMap(node) && node.flow && node.items.length > 0 && node.items.every(isBareWord)) {
      // Its words would be quoted in errors as unknown fields, and they may be a secret.
      this.refuseOnce(node, origin, "is in braces, which make a mapping of it", "If it is text, put it in quotes.");
      return { type: "scalar", origin, value: "{}", text: "{}" };
    }
    if (isMap(node)) return this.convertMap(node, origin, depth + 1);
    const items = node.items.map((item, index) =>
      this.convert(item, this.originOf(item, [...origin.path, index]), depth + 1),
    );
    return { type: "list", origin, items };
  }

  private convertScalar(node: Scalar.Parsed | undefined, origin: Origin): ScalarNode {
    if (node === undefined) return { type: "scalar", origin, value: null, text: "" };
    const { value, source: text } = node;
    if (text.includes("\uFFFD")) this.refuseOnce(node, origin, "is not UTF-8 text", "Save the file as UTF-8.");
    const fitsJson = value === null || typeof value === "boolean" || Number.isFinite(value);
    return { type: "scalar", origin, value: fitsJson ? (value as ScalarNode["value"]) : text, text };
  }

  private convertMap(map: YAMLMap.Parsed, origin: Origin, depth: number): Node {
    const own = new Map<string, Node>();
    const inherited = new Map<string, Node>();
    for (const pair of map.items) {
      const key = this.aliases.follow(pair.key);
      if (!isScalar(key)) {
        const remedy = "Use a name as the key. If this is a {{ template }}, render the file first.";
        this.refuseOnce(pair.key, this.originOf(pair.key, origin.path), "has a key that is not text", remedy);
      } else if (key.source === "<<" && key.type === "PLAIN") {
        for (const [name, node] of this.entriesToMerge(pair.key, pair.value, origin.path, depth)) {
          if (!inherited.has(name)) inherited.set(name, node);
        }
      } else {
        const place = this.originOf(pair.key, [...origin.path, key.source]);
        const first = !this.lastKeyWins && own.get(key.source);
        if (first) this.refuseOnce(key, place, `is also set on line ${first.origin.line}`, "Keep only one of the two.");
        else own.set(key.source, this.convert(pair.value, place, depth));
      }
    }
    return mapNode([...inherited, ...own], origin);
  }

  private entriesToMerge(key: ParsedNode, value: ParsedNode | null, path: Path, depth: number): [string, Node][] {
    const origin = this.originOf(key, path);
    const merged = this.aliases.follow(value);
    return (isSeq<ParsedNode>(merged) ? merged.items : [value]).flatMap((source) => {
      const node = this.convert(source, origin, depth);
      if (node.type === "map") return [...node.entries];
      this.refuseOnce(key, origin, 'merges ("<<") something that is not a mapping', "Merge only mappings.");
      return [];
    });
  }

  /** A fault under an anchor is met again at every alias. */
  private refuseOnce(node: ParsedNode, origin: Origin, message: string, remedy: string): void {
    if (!this.reported.has(node)) this.diagnostics.refuse(origin, message, remedy);
    this.reported.add(node);
  }

  private originOf(node: ParsedNode, path: Path): Origin {
    return { file: this.file, line: this.lineAt(node.range[0]), path };
  }
}
