import { dirname, isAbsolute, join, resolve } from "node:path";
import { Diagnostics } from "../diagnostics.ts";
import { isK0sctl } from "../k0sctl/read.ts";
import { decode, type Source } from "../source.ts";
import type { ReadContext } from "../spec-from.ts";
import { isNull, type Node, nodeAt, type Origin } from "../tree.ts";
import { parseOnce } from "../yaml.ts";

/** One of the documents that a resource is made of. A module's has no source. */
export interface Layer {
  document: Node;
  source?: Source | undefined;
}

export const isExtending = (document: Node): boolean => nodeAt(document, ["extends"]) !== undefined;
export const hasName = (document: Node): boolean => nodeAt(document, ["metadata", "name"]) !== undefined;

type Base = Layer | Diagnostics | undefined;

/** Finds the files that documents extend, and reads each once. */
export class Bases {
  private readonly sources: Map<string, Source>;
  /** A base that cannot be used has its problems here, and one that cannot be read has nothing. */
  private readonly bases = new Map<string, Base>();
  private readonly keys = new Map<string, string>();
  private readonly partial = new Set<Source | undefined>();

  constructor(
    sources: Source[],
    private readonly context: ReadContext,
  ) {
    this.sources = new Map(sources.map((source) => [this.keyOf(source.file ?? ""), source]));
  }

  /** Whether `layersOf` has met it as a base with no name. With a name it is a resource too, which must not be lost. */
  isOnlyBase(source: Source): boolean {
    return this.partial.has(source);
  }

  /** From the weakest to the document itself. A base that is reached twice counts where it comes first. */
  layersOf(top: Layer, diagnostics: Diagnostics): Layer[] | undefined {
    const layers: Layer[] = [];
    const outcomes = new Map<Layer, boolean>();
    const visit = (layer: Layer, above: string[]): boolean => {
      const chain = [...above, layer.document.origin.file ?? ""];
      const results = namedBy(layer.document).map((node) => {
        const base = this.follow(node, chain, diagnostics);
        if (!base) return false;
        const isSound = outcomes.get(base) ?? visit(base, chain);
        outcomes.set(base, isSound);
        // What is wrong with a base is told through the resource. Without one, the base has to be read for itself.
        if ((isSound || hasName(top.document)) && !hasName(base.document)) this.partial.add(base.source);
        return isSound;
      });
      layers.push(layer);
      return !results.includes(false);
    };
    return visit(top, []) ? layers : undefined;
  }

  private follow(node: Node, chain: string[], diagnostics: Diagnostics): Layer | undefined {
    const { origin } = node;
    if (node.type !== "scalar" || typeof node.value !== "string" || node.text === "") {
      return diagnostics.refuseOnce(origin, "must be a path, or a list of paths", "Write it like ./base.yaml.");
    }
    const file = isAbsolute(node.text) ? node.text : join(dirname(origin.file ?? "."), node.text);
    const key = this.keyOf(file);
    const start = chain.findIndex((each) => this.keyOf(each) === key);
    if (start >= 0) return this.refuseCycle(origin, chain.slice(start), diagnostics);
    if (!this.bases.has(key)) this.bases.set(key, this.read(file));
    const base = this.bases.get(key);
    if (base instanceof Diagnostics) return diagnostics.include(base);
    return (
      base ??
      diagnostics.refuseOnce(origin, `${file} cannot be read`, "Check the path, which is relative to this file.")
    );
  }

  private refuseCycle(origin: Origin, files: string[], diagnostics: Diagnostics): undefined {
    if (!diagnostics.isNew(files.map((file) => this.keyOf(file)).sort())) return;
    const message = `makes a cycle: ${[...files, files[0]].join(" extends ")}`;
    diagnostics.refuse(origin, message, "Move what these files share to a base that extends none of them.");
  }

  private read(file: string): Base {
    const faults = new Diagnostics();
    const refuse = (message: string, remedy: string, origin: Origin = { file, line: 1, path: [] }): Diagnostics =>
      faults.refuse(origin, message, remedy) ?? faults;
    if (/\.[cm]?[jt]s$/i.test(file)) return refuse("a module cannot be a base", "Extend a YAML or JSON file.");
    const given = this.sources.get(this.keyOf(file));
    const bytes = given ? undefined : this.context.readFile?.(file);
    if (!given && !bytes) return undefined;
    const source = bytes ? decode(bytes, file, faults) : given;
    if (source && isK0sctl(source)) return refuse("a k0sctl file cannot be a base", "Name it in specFrom.");
    const [document, second] = source ? parseOnce(source, faults) : [];
    if (faults.problems.length > 0) return faults;
    if (second)
      return refuse("a base holds one document, and this is a second", "Give each a file of its own.", second.origin);
    if (document?.type !== "map")
      return refuse("a base must hold a mapping", "Write in it the fields to share, such as spec.");
    return { document, source };
  }

  private keyOf(file: string): string {
    const key = this.keys.get(file) ?? (this.context.realPath ?? resolve)(file);
    this.keys.set(file, key);
    return key;
  }
}

function namedBy(document: Node): readonly Node[] {
  const node = nodeAt(document, ["extends"]);
  if (!node || isNull(node)) return [];
  return node.type === "list" ? node.items : [node];
}
