import type { Findings } from "../findings.ts";
import { isNull, mapNode, type Node } from "../tree.ts";
import { toValue } from "../value.ts";

/** As in k0sctl, mappings are combined and the first value stays. Unlike there, an empty one does not count. */
export function mergeConfigs(own: Node | undefined, documents: Node[], findings: Findings): Node | undefined {
  const fillIn = (base: Node | undefined, addition: Node): Node => {
    if (base === undefined || isEmpty(base)) return addition;
    if (base.type === "map" && addition.type === "map") {
      const entries = new Map(base.entries);
      for (const [key, node] of addition.entries) {
        if (!isNull(node)) entries.set(key, fillIn(entries.get(key), node));
      }
      return mapNode(entries, base.origin);
    }
    // Documents may well differ in their own names.
    const isSetting = addition.origin.path[0] === "spec" && !isEmpty(addition);
    if (isSetting && JSON.stringify(toValue(base)) !== JSON.stringify(toValue(addition))) {
      const message = `is not used, because ${base.origin.file}:${base.origin.line} sets it first`;
      findings.warn(addition.origin, message, "Keep only one of the two.");
    }
    return base;
  };
  return documents.reduce(fillIn, own);
}

function isEmpty(node: Node): boolean {
  if (node.type === "scalar") return node.value === null || node.value === "";
  return (node.type === "list" ? node.items.length : node.entries.size) === 0;
}
