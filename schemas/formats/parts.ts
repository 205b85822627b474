import { findKind } from "../kinds/registry.ts";
import { namedByAddOns } from "./addons.ts";
import { Diagnostics } from "./diagnostics.ts";
import { type Bases, isExtending, type Layer } from "./extends/bases.ts";
import { strongest } from "./extends/compose.ts";
import type { Source } from "./source.ts";
import { type Node, textAt } from "./tree.ts";
import { parseOnce } from "./yaml.ts";

/** Leaves out the files that are only parts of resources: bases, and add-ons' manifests, charts and values. */
export function withoutParts(sources: Source[], defined: Node[], bases: Bases): Source[] {
  const mayNameParts = ({ text }: Source): boolean =>
    text.includes("extends") || (/\baddon\b/i.test(text) && /slipway\//i.test(text));
  const tops: Layer[] = [
    ...sources.filter(mayNameParts).flatMap((source) => parseOnce(source).map((document) => ({ document, source }))),
    ...defined.map((document) => ({ document })),
  ];
  const addOns: Node[] = [];
  const heirs = new Set<Source | undefined>();
  for (const top of tops) {
    // Faults are left for the real reading to report.
    const layers = bases.layersOf(top, new Diagnostics()) ?? [top];
    const kind = strongest(layers, "kind");
    if (findKind((kind && textAt(kind, [])) ?? "") === "AddOn") addOns.push(...layers.map(({ document }) => document));
    if (isExtending(top.document) && textAt(top.document, ["metadata", "name"])) heirs.add(top.source);
  }
  const isNamed = namedByAddOns(addOns);
  // A resource that a named folder happens to hold must not vanish, or a pruning would delete it.
  const isResource = (source: Source): boolean =>
    heirs.has(source) || /apiVersion"?: *["']?slipway\//.test(source.text);
  return sources.filter((source) => !bases.isOnlyBase(source) && (!isNamed(source) || isResource(source)));
}
