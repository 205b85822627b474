import { dirname, resolve } from "node:path";
import { asKubernetesReads } from "../addons.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { type ReadContext, resolveSpecFrom } from "../spec-from.ts";
import { mapNode, type Node, nodeAt, textAt, textNode, withNodeAt } from "../tree.ts";
import { hasName, type Layer } from "./bases.ts";
import { merge } from "./merge.ts";

/** What makes a resource the one that it is. To inherit its hosts would put two clusters on the same machines. */
const NOT_INHERITED = [
  ["metadata", "name"],
  ["spec", "hosts"],
];

const KEY_FIELDS = ["keyPath", "certPath", "caCertPath", "configPath"];

/** The value that the strongest layer gives a field at the top. */
export function strongest(layers: Layer[], field: string): Node | undefined {
  return layers.flatMap(({ document }) => (textAt(document, [field]) && nodeAt(document, [field])) || []).at(-1);
}

/** Gives a function that makes one resource of a document's layers. It prepares each base once for each kind. */
export function composer(context: ReadContext, diagnostics: Diagnostics): (layers: Layer[]) => Node | undefined {
  const prepared = new Map<Layer, Map<string | undefined, Node | undefined>>();

  const prepare = ({ document, source }: Layer, kind: Node | undefined, isBase: boolean): Node | undefined => {
    const typed = withNodeAt(withNodeAt(document, ["extends"], undefined), ["kind"], kind);
    const read = source ? asKubernetesReads(typed, source) : typed;
    const hosts = isBase ? nodeAt(read, ["spec", "hosts"]) : undefined;
    return resolveSpecFrom(
      hosts ? withNodeAt(read, ["spec", "hosts"], withKeysPinned(hosts)) : read,
      context,
      diagnostics,
    );
  };

  return (layers) => {
    const kind = strongest(layers, "kind");
    const word = kind && textAt(kind, []);
    let result: Node | undefined;
    for (const layer of layers) {
      const isBase = layer !== layers.at(-1);
      const own = textAt(layer.document, ["kind"]) ?? word;
      if (kind && own !== word) {
        const message = `is ${word}, but ${layer.document.origin.file} is of the kind ${own}`;
        return diagnostics.refuseOnce(kind.origin, message, "Extend a file of the same kind, or one with no kind.");
      }
      const byKind = prepared.get(layer) ?? new Map();
      if (!byKind.has(word)) prepared.set(layer, byKind.set(word, prepare(layer, kind, isBase)));
      const document = byKind.get(word);
      if (!document) return undefined;
      result = merge(result, isBase ? document : withSections(document), diagnostics);
      if (isBase && hasName(document)) result = NOT_INHERITED.reduce(without, result);
    }
    return result?.type === "map" ? { ...result, sharesLines: true } : result;
  };
}

/** So that a field which no file sets is missed in the resource's own. */
function withSections(document: Node): Node {
  return ["metadata", "spec"]
    .filter((key) => !nodeAt(document, [key]))
    .reduce((root, key) => withNodeAt(root, [key], mapNode([], { ...root.origin, path: [key] })), document);
}

function without(root: Node, path: string[]): Node {
  return nodeAt(root, path) ? withNodeAt(root, path, undefined) : root;
}

/** Keys are looked for in the working directory and beside the resource's file, and a base's are in neither. */
function withKeysPinned(node: Node, field = ""): Node {
  if (node.type === "list") return { ...node, items: node.items.map((item) => withKeysPinned(item)) };
  if (node.type === "map") {
    return { ...node, entries: new Map([...node.entries].map(([key, child]) => [key, withKeysPinned(child, key)])) };
  }
  const isRelativeKey = KEY_FIELDS.includes(field) && node.value !== null && /^[^~]/.test(node.text);
  return isRelativeKey ? textNode(resolve(dirname(node.origin.file ?? "."), node.text), node.origin) : node;
}
