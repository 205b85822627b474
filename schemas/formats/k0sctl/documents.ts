import { holdsSecret } from "../../kinds/k0s/cluster.ts";
import { KIND_NAMES } from "../../kinds/registry.ts";
import { API_VERSION } from "../../kinds/resource.ts";
import { nearest, typoFor } from "../../values/suggest.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { isNull, mapNode, type Node, nodeAt, textAt, textNode } from "../tree.ts";
import { refuseTypos } from "../typos.ts";
import { toValue } from "../value.ts";

/** A further document of a k0sctl file as an item of `spec.manifests`, or undefined if it cannot be one. */
export function toManifest(document: Node, diagnostics: Diagnostics): Node | undefined {
  const { origin } = document;
  const [apiVersion, kind] = [textAt(document, ["apiVersion"]), textAt(document, ["kind"])];
  const mistake = mistakeIn(document, apiVersion, kind);
  if (mistake) return diagnostics.refuse(origin, ...mistake);
  if (refuseTypos(document, ["apiVersion", "kind"], diagnostics)) return undefined;
  if (!apiVersion || !kind) {
    const remedy = "Give it an apiVersion and a kind.";
    return diagnostics.refuse(origin, "this document is not a Kubernetes manifest", remedy);
  }
  const manifest = toValue(document);
  // A manifest that is text goes to the secret store.
  return holdsSecret(manifest) ? textNode(JSON.stringify(manifest), origin) : document;
}

/** Catches typos: if read as a manifest, a misspelt resource would be pruned, and a misspelt config ignored. */
function mistakeIn(document: Node, apiVersion = "", kind = ""): [message: string, remedy: string] | undefined {
  const [group = ""] = apiVersion.split("/");
  if (apiVersion === API_VERSION)
    return ["a Slipway resource cannot share a k0sctl file", "Move it to a file of its own."];
  // Kubernetes' own kinds are the only ones whose group has no dot.
  if (nearest(group, ["slipway"]) || (!group.includes(".") && typoFor(kind, KIND_NAMES))) {
    return ["this looks like a Slipway resource", `Give it "apiVersion: ${API_VERSION}", and a file of its own.`];
  }
  if (nodeAt(document, ["spec", "hosts", 0, "role"])) {
    return ["this looks like a k0sctl Cluster", "Correct its apiVersion, and give it a file of its own."];
  }
  if (nearest(kind, ["ClusterConfig"]) && nearest(group, ["k0s.k0sproject.io"])) {
    const remedy = 'Start it with "apiVersion: k0s.k0sproject.io/v1beta1" and "kind: ClusterConfig".';
    return ["this looks like a config for k0s", remedy];
  }
  return undefined;
}

/** As in k0sctl, mappings are combined and the first value stays. Unlike there, an empty one does not count. */
export function mergeConfigs(own: Node | undefined, documents: Node[], diagnostics: Diagnostics): Node | undefined {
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
      diagnostics.warn(addition.origin, message, "Keep only one of the two.");
    }
    return base;
  };
  return documents.reduce(fillIn, own);
}

function isEmpty(node: Node): boolean {
  if (node.type === "scalar") return node.value === null || node.value === "";
  return (node.type === "list" ? node.items.length : node.entries.size) === 0;
}
