import { MARK_TAG, SET_BY_SERVER } from "../kinds/controlplane/fields.ts";
import { findKind, type Kind } from "../kinds/registry.ts";
import { API_VERSION } from "../kinds/resource.ts";
import { suggestOneOf } from "../values/suggest.ts";
import type { Diagnostics } from "./diagnostics.ts";
import { isNull, type MapNode, mapNode, type Node, nodeAt, textAt, textNode, withNodeAt } from "./tree.ts";
import { refuseTypos } from "./typos.ts";

const KINDS_BY_WIRE_NAME = new Map<string, Kind>([
  ["mk8s", "Mk8sCluster"],
  ["gvc", "Gvc"],
  ["location", "ControlPlaneLocation"],
  ["secret", "ControlPlaneSecret"],
]);

const OTHER_KINDS =
  "agent auditctx cloudaccount domain group identity image ipset org policy serviceaccount user volumeset workload".split(
    " ",
  );

/** What `cpln get` prints and `cpln apply` passes over. */
const SERVER_OWNED = [
  "id",
  "kind",
  "version",
  "created",
  "lastModified",
  "links",
  "alias",
  "status",
  "origin",
  "region",
];

/** A manifest has its name at the top, where a Kubernetes object or a Slipway resource has metadata. */
export function isCplnManifest(document: Node): document is MapNode {
  if (document.type !== "map" || document.entries.has("apiVersion") || document.entries.has("metadata")) return false;
  return document.entries.has("kind") && (document.entries.has("name") || document.entries.has("items"));
}

/** The resources of a `cpln apply` manifest, or of a list of them, which are yet to be checked. */
export function readCplnManifest(manifest: MapNode, diagnostics: Diagnostics): Node[] {
  const items = manifest.entries.get("items");
  if (items?.type === "list") {
    return items.items.flatMap((item) => {
      if (isCplnManifest(item)) return readCplnManifest(item, diagnostics);
      if (refuseTypos(item, ["kind", "name"], diagnostics)) return [];
      diagnostics.refuse(item.origin, "this item is not a Control Plane manifest", "Give it a kind and a name.");
      return [];
    });
  }

  const word = textAt(manifest, ["kind"]) ?? "";
  const origin = nodeAt(manifest, ["kind"])?.origin ?? manifest.origin;
  const kind = KINDS_BY_WIRE_NAME.get(word);
  if (kind) {
    return refuseTypos(manifest, ["spec"], diagnostics)
      ? []
      : [toResource(manifest, textNode(kind, origin), diagnostics)];
  }

  if (OTHER_KINDS.includes(word)) {
    const message = `the ${word} ${textAt(manifest, ["name"])} is skipped: Slipway does not manage that kind`;
    diagnostics.warn(manifest.origin, message, "Apply it with cpln.");
  } else {
    // It may be a typo of a managed kind, whose resource would be pruned if it were skipped.
    const remedy = findKind(word)
      ? `For Slipway's own form, add "apiVersion: ${API_VERSION}", and put the name under metadata.`
      : suggestOneOf(word, [...KINDS_BY_WIRE_NAME.keys(), ...OTHER_KINDS]);
    diagnostics.refuse(origin, "is not one of Control Plane's kinds", remedy);
  }
  return [];
}

function toResource({ entries, origin }: MapNode, kind: Node, diagnostics: Diagnostics): Node {
  const [name, spec] = [entries.get("name"), entries.get("spec")];
  if (spec && spec.type !== "map" && !isNull(spec)) {
    diagnostics.refuse(spec.origin, "must be a mapping", 'Write its fields below it, indented, as "name: value".');
  }
  // What is neither the envelope's nor the server's goes to the spec, whose schema refuses what it does not know.
  const beside = [...entries].filter(([key]) => !["name", "spec", ...SERVER_OWNED].includes(key));
  const fields = mapNode([...beside, ...(spec?.type === "map" ? spec.entries : [])], spec?.origin ?? origin);
  return mapNode(
    [
      ["apiVersion", textNode(API_VERSION, origin)],
      ["kind", kind],
      ["metadata", mapNode(name ? [["name", name]] : [], origin)],
      ["spec", withoutDerived(fields)],
    ],
    origin,
  );
}

/** The server adds these to what it is given, so an exported manifest has them. */
function withoutDerived(spec: Node): Node {
  const oldLightstep = nodeAt(spec, ["tracing", "lightstep"]);
  const moved =
    oldLightstep && !nodeAt(spec, ["tracing", "provider"])
      ? withNodeAt(spec, ["tracing", "provider", "lightstep"], oldLightstep)
      : spec;
  const derived = [
    ["tracing", "lightstep"],
    ["staticPlacement", "locationQuery", "kind"],
  ];
  const present = derived.filter((path) => nodeAt(moved, path));
  return present.reduce((rest, path) => withNodeAt(rest, path, undefined), withOwnTagsOnly(moved));
}

function withOwnTagsOnly(spec: Node): Node {
  const tags = nodeAt(spec, ["tags"]);
  if (tags?.type !== "map") return spec;
  const own = [...tags.entries].filter(([name]) => name !== MARK_TAG && !SET_BY_SERVER.test(name));
  return withNodeAt(spec, ["tags"], mapNode(own, tags.origin));
}
