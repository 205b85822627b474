import { type Alias, isAlias, isMap, isScalar, type ParsedNode } from "yaml";
import { LIMITS } from "../api/limits.ts";
import { FatalSyntaxError } from "./diagnostics.ts";
import { SPLIT_THE_FILE } from "./source.ts";

type Value = Exclude<ParsedNode, Alias>;

interface Size {
  bytes: number;
  values: number;
  collections: number;
}

/** Finds what a file's aliases stand for, and refuses a file that they would blow up, without expanding any. */
export class Aliases {
  private readonly anchors = new Map<string, Value>();
  private readonly anchoredSizes = new Map<Value, Size>();
  private readonly targets = new Map<Alias, Value>();
  private readonly expanded: Size = { bytes: 0, values: 0, collections: 0 };

  resolveIn(document: ParsedNode): void {
    this.anchors.clear();
    this.measure(document);
  }

  follow(node: ParsedNode | null): Value | undefined {
    return isAlias(node) ? this.targets.get(node) : (node ?? undefined);
  }

  private measure(node: ParsedNode | null): void {
    if (node === null) return;
    if (isAlias(node)) this.resolve(node);
    else this.measureValue(node);
    const excess = exceededLimit(this.expanded);
    if (excess === undefined) return;
    const cause = this.targets.size > 0 ? " once aliases are expanded" : "";
    throw new FatalSyntaxError(node.range[0], `the file has more than ${excess}${cause}`, SPLIT_THE_FILE);
  }

  private measureValue(node: Value): void {
    if (node.anchor) this.anchors.set(node.anchor, node);
    const { expanded } = this;
    const { bytes, values, collections } = expanded;
    if (isScalar(node)) expanded.bytes += node.source.length;
    else {
      expanded.collections += 1;
      expanded.values += node.items.length;
      const children = isMap(node) ? node.items.flatMap(({ key, value }) => [key, value]) : node.items;
      for (const child of children) this.measure(child);
    }
    if (!node.anchor) return;
    this.anchoredSizes.set(node, {
      bytes: expanded.bytes - bytes,
      values: expanded.values - values,
      collections: expanded.collections - collections,
    });
  }

  private resolve(alias: Alias.Parsed): void {
    const stop = (message: string, remedy: string): Error => new FatalSyntaxError(alias.range[0], message, remedy);
    const target = this.anchors.get(alias.source);
    if (!target) throw stop('an alias ("*") has no anchor', "Define the anchor above it, or quote the value.");
    const size = this.anchoredSizes.get(target);
    if (!size) throw stop("an alias is inside its own anchor", "Break the cycle.");
    this.expanded.bytes += size.bytes;
    this.expanded.values += size.values;
    this.expanded.collections += size.collections;
    this.targets.set(alias, target);
    if (this.targets.size > LIMITS.yamlAliases) {
      throw stop(`the file has more than ${LIMITS.yamlAliases} aliases`, SPLIT_THE_FILE);
    }
  }
}

function exceededLimit({ bytes, values, collections }: Size): string | undefined {
  if (bytes > LIMITS.fileBytes) return `${LIMITS.fileBytes / 1024 ** 2} MiB`;
  if (values > LIMITS.yamlValues) return `${LIMITS.yamlValues} values`;
  return collections > LIMITS.yamlCollections ? `${LIMITS.yamlCollections} lists and mappings` : undefined;
}
