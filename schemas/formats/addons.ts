import { dirname, resolve, sep } from "node:path";
import type { SourcedObject } from "../kinds/addon/bundle.ts";
import { manifestSchema } from "../kinds/addon/spec.ts";
import { findKind } from "../kinds/registry.ts";
import { check } from "../values/check.ts";
import { Diagnostics } from "./diagnostics.ts";
import type { Source } from "./source.ts";
import { type Node, nodeAt, textAt, withNodeAt } from "./tree.ts";
import { toValue } from "./value.ts";
import { parseYaml } from "./yaml.ts";

const isAddOn = (document: Node): boolean => findKind(textAt(document, ["kind"]) ?? "") === "AddOn";

/** The add-ons of a file, as kubectl and Helm would read them. Its faults are left for the real reading to report. */
const addOnsIn = (source: Source): Node[] =>
  /\baddon\b/i.test(source.text) && /slipway\//i.test(source.text)
    ? parseYaml(source, "go-1.1", new Diagnostics()).filter(isAddOn)
    : [];

const parsed = new WeakMap<Source, Node[]>();

function addOnsOnce(source: Source): Node[] {
  const addOns = parsed.get(source) ?? addOnsIn(source);
  parsed.set(source, addOns);
  return addOns;
}

const PATH_FIELDS = [["manifests"], ["chart", "path"], ["chart", "valuesFiles"]];

/** A folder of resources may also hold the manifests and charts that its add-ons name, which are not resources. */
export function withoutAddOnFiles(sources: Source[]): Source[] {
  const named = sources.flatMap((source) =>
    addOnsOnce(source)
      .flatMap((addOn) => PATH_FIELDS.flatMap((field) => nodeAt(addOn, ["spec", ...field]) ?? []))
      .flatMap((node) => (node.type === "list" ? node.items : node))
      .flatMap((node) => (node.type === "scalar" ? resolve(dirname(source.file ?? "."), node.text) : [])),
  );
  const isNamed = ({ file = "" }: Source): boolean =>
    named.some((path) => (resolve(file) + sep).startsWith(path + sep));
  // A resource that a named folder happens to hold must not vanish, or a pruning would delete it.
  return sources.filter((source) => !isNamed(source) || /apiVersion"?: *["']?slipway\//.test(source.text));
}

/** Objects and values are YAML 1.1 to their own tools: `0644` is octal, and `no` is false. */
export function asKubernetesReads(document: Node, source: Source): Node {
  const twin = isAddOn(document) && addOnsOnce(source).find(({ origin }) => origin.line === document.origin.line);
  if (!twin) return document;
  return [
    ["spec", "manifests"],
    ["spec", "chart", "values"],
  ].reduce((root, path) => (nodeAt(twin, path) ? withNodeAt(root, path, nodeAt(twin, path)) : root), document);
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
