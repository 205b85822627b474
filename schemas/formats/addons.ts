import { dirname, resolve } from "node:path";
import type { SourcedObject } from "../kinds/addon/bundle.ts";
import { manifestSchema } from "../kinds/addon/spec.ts";
import { findKind } from "../kinds/registry.ts";
import { check } from "../values/check.ts";
import { Diagnostics } from "./diagnostics.ts";
import type { Source } from "./source.ts";
import { isNull, type Node, nodeAt, textAt, withNodeAt } from "./tree.ts";
import { toValue } from "./value.ts";
import { parseYaml } from "./yaml.ts";

const isAddOn = (document: Node): boolean => findKind(textAt(document, ["kind"]) ?? "") === "AddOn";

const parsed = new WeakMap<Source, Map<string, Node>>();

/** A file that is all on one line, as JSON may be, has several documents that start there. */
const placeOf = (document: Node): string => `${document.origin.line} ${textAt(document, ["metadata", "name"])}`;

/** The same document as kubectl and Helm would read it. Its faults are left for the real reading to report. */
function twinOf(document: Node, source: Source): Node | undefined {
  const twins =
    parsed.get(source) ?? new Map(parseYaml(source, "go-1.1", new Diagnostics()).map((twin) => [placeOf(twin), twin]));
  parsed.set(source, twins);
  return twins.get(placeOf(document));
}

const PATH_FIELDS = [["manifests"], ["chart", "path"], ["chart", "valuesFiles"]];

/**
 * A folder of resources may also hold the manifests and charts that its add-ons name, which are not resources.
 * `addOns` has their bases too. Gives the test for such a file.
 */
export function namedByAddOns(addOns: Node[]): (source: Source) => boolean {
  const named = new Set(
    [...new Set(addOns)]
      .flatMap((addOn) => PATH_FIELDS.flatMap((field) => nodeAt(addOn, ["spec", ...field]) ?? []))
      .flatMap((node) => (node.type === "list" ? node.items : node))
      .flatMap((node) =>
        node.type === "scalar" && !isNull(node) ? resolve(dirname(node.origin.file ?? "."), node.text) : [],
      ),
  );
  const isNamed = (path: string): boolean => named.has(path) || (dirname(path) !== path && isNamed(dirname(path)));
  return ({ file = "" }) => isNamed(resolve(file));
}

/** Objects and values are YAML 1.1 to their own tools: `0644` is octal, and `no` is false. */
export function asKubernetesReads(document: Node, source: Source): Node {
  const paths = [
    ["spec", "manifests"],
    ["spec", "chart", "values"],
  ].filter((path) => nodeAt(document, path));
  const twin = paths.length > 0 && isAddOn(document) && twinOf(document, source);
  if (!twin) return document;
  return paths.reduce(
    (root, path) => (nodeAt(twin, path) ? withNodeAt(root, path, nodeAt(twin, path)) : root),
    document,
  );
}

/** The objects of a manifest file, with the items of a `List` in its place. */
export function readManifests(
  source: Source,
  diagnostics: Diagnostics,
  dialect: "go-1.1" | "helm" = "go-1.1",
): SourcedObject[] {
  const objectsIn = (node: Node): SourcedObject[] => {
    const [kind, items] = [textAt(node, ["kind"]), nodeAt(node, ["items"])];
    if (kind?.endsWith("List") && items?.type === "list") return items.items.flatMap(objectsIn);
    const problem = whyNoObject(kind, textAt(node, ["apiVersion"]));
    if (problem) return diagnostics.refuse(node.origin, ...problem) ?? [];
    const checked = check(manifestSchema, toValue(node, manifestSchema));
    if (checked.ok) return [{ source: source.file ?? "", object: checked.value }];
    const problems = checked.problems.map((each) => ({ ...each, message: `${each.message}, in this ${kind}` }));
    diagnostics.refuseFields(node, problems);
    return [];
  };
  return parseYaml(source, dialect, diagnostics).flatMap(objectsIn);
}

function whyNoObject(kind: string | undefined, apiVersion: string | undefined): [string, string] | undefined {
  if (apiVersion?.startsWith("kustomize.config.k8s.io/")) {
    return [
      "this is a kustomization, which Slipway does not build",
      "Name a file with the output of: kubectl kustomize",
    ];
  }
  if (kind !== undefined && apiVersion !== undefined && !apiVersion.startsWith("slipway/")) return undefined;
  return [
    "this document is not a Kubernetes object",
    "Give it an apiVersion and a kind, or take it out of the manifests.",
  ];
}
