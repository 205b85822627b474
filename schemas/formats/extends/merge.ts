import { dirname, resolve } from "node:path";
import { idOf } from "../../kinds/k0s/connection.ts";
import { suggestOneOf } from "../../values/suggest.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { isNull, type ListNode, type MapNode, type Node, nodeAt, textAt } from "../tree.ts";
import { toValue } from "../value.ts";

/** As in Kubernetes' strategic merge patches, which kustomize's users know. */
export const PATCH = "$patch";
export const PATCHES = ["delete", "replace"];

type Identify = (item: Node) => string | undefined;

const byName: Identify = (item) => textAt(item, ["name"]);

/** The lists that always merge, though their items have no `name`. */
const IDENTITIES = new Map<string, Identify>([
  ["spec.hosts", (host) => idOf(toValue(host))],
  [
    "spec.manifests",
    (item) => {
      if (item.type === "scalar") return resolve(dirname(item.origin.file ?? "."), item.text);
      const parts = [["kind"], ["metadata", "namespace"], ["metadata", "name"]].map((path) => textAt(item, path));
      return parts.at(-1) && parts.filter(Boolean).join("/");
    },
  ],
]);

/** There, null has a meaning of its own: it removes one of the chart's defaults. */
const HELM_VALUES = "spec.chart.values.";

const patchOf = (node: Node): string | undefined => textAt(node, [PATCH]);
const isReplaceMarker = (item: Node): boolean =>
  item.type === "map" && item.entries.size === 1 && patchOf(item) === "replace";

/** Lays `own` over `base`. Every value keeps its origin. `at` is the way there, with dots. */
export function merge(base: Node | undefined, own: Node, diagnostics: Diagnostics, at = ""): Node {
  if (own.type === "map")
    return mergeMaps(base?.type === "map" && patchOf(own) !== "replace" ? base : undefined, own, diagnostics, at);
  if (own.type === "list") return mergeLists(base?.type === "list" ? base.items : [], own, diagnostics, at);
  // "policy:" with its lines commented out must not lift an inherited protection.
  return base && isNull(own) && own.text === "" ? base : own;
}

function mergeMaps(base: MapNode | undefined, own: MapNode, diagnostics: Diagnostics, at: string): MapNode {
  const entries = new Map(base?.entries);
  for (const [key, child] of own.entries) {
    const field = at ? `${at}.${key}` : key;
    const isRemoval = child.type === "scalar" && isNull(child) && child.text !== "" && !field.startsWith(HELM_VALUES);
    if (key === PATCH) {
      const patch = patchOf(own) ?? "";
      if (patch !== "replace")
        diagnostics.refuseOnce(child.origin, "cannot be that here", suggestOneOf(patch, at ? PATCHES : ["replace"]));
    } else if (patchOf(child) === "delete") {
      if (!entries.delete(key)) refuseDeletion(child, key, [...entries.keys()], diagnostics);
    } else if (!(isRemoval && entries.delete(key))) {
      entries.set(key, merge(entries.get(key), child, diagnostics, field));
    }
  }
  return { ...own, entries };
}

function mergeLists(base: readonly Node[], own: ListNode, diagnostics: Diagnostics, at: string): ListNode {
  const identify = IDENTITIES.get(at) ?? byName;
  const names = base.map(identify);
  const isNamed = IDENTITIES.has(at) || (!names.includes(undefined) && new Set(names).size === names.length);
  const inherits = isNamed && own.items.length > 0 && !own.items.some(isReplaceMarker);
  const items: (Node | undefined)[] = inherits ? [...base] : [];
  const places = new Map(inherits ? names.flatMap((name, index) => (name === undefined ? [] : [[name, index]])) : []);
  for (const item of own.items.filter((each) => !isReplaceMarker(each))) {
    const name = identify(item) ?? "";
    const place = places.get(name);
    if (patchOf(item) !== "delete") {
      items[place ?? items.length] = merge(place === undefined ? undefined : base[place], item, diagnostics, `${at}[]`);
    } else if (place === undefined) refuseDeletion(item, name, [...places.keys()], diagnostics);
    else items[place] = undefined;
    // A second item of that name is added, for the schema to refuse.
    places.delete(name);
  }
  return { ...own, items: items.filter((item) => item !== undefined) };
}

function refuseDeletion(node: Node, name: string, inherited: string[], diagnostics: Diagnostics): void {
  const remedy =
    inherited.length > 0
      ? suggestOneOf(name, inherited)
      : "Remove it. A list whose items have no names is replaced whole.";
  diagnostics.refuseOnce((nodeAt(node, [PATCH]) ?? node).origin, "deletes something that is not inherited", remedy);
}
