import { findKind } from "../kinds/registry.ts";
import { API_VERSION } from "../kinds/resource.ts";
import { isCplnManifest, readCplnManifest } from "./cpln.ts";
import type { Findings } from "./findings.ts";
import { resolveSpecFrom, type Surroundings } from "./spec-from.ts";
import { type Node, textAt, withNodeAt } from "./tree.ts";
import { refuseTypos } from "./typos.ts";

/** Those that say what a document is, and where the rest of it is. */
const DECIDING_KEYS = ["apiVersion", "kind", "name", "items", "specFrom"];

/** The resources of a document in Slipway's own form or in Control Plane's, which are yet to be checked. */
export function readOwnForm(document: Node, surroundings: Surroundings, findings: Findings): Node[] {
  if (isCplnManifest(document)) return readCplnManifest(document, findings);
  if (refuseTypos(document, DECIDING_KEYS, findings)) return [];
  if (looksLikeResource(document)) {
    // "$schema" is how a JSON file tells an editor its schema.
    const resource = resolveSpecFrom(withNodeAt(document, ["$schema"], undefined), surroundings, findings);
    return resource ? [resource] : [];
  }
  // Checking another tool's document field by field would bury the one thing that is wrong with it.
  const remedy = textAt(document, ["apiVersion"])?.startsWith("k0s.k0sproject.io/")
    ? 'A config for k0s needs "kind: ClusterConfig", and goes in the k0sctl file of its cluster or in a file of its own.'
    : `Start it with "apiVersion: ${API_VERSION}" and a kind. The CLI also reads k0sctl, cpln and Pulumi YAML files.`;
  findings.refuse(document.origin, "this document is not a Slipway resource", remedy);
  return [];
}

function looksLikeResource(document: Node): boolean {
  if (textAt(document, ["apiVersion"])?.toLowerCase().startsWith("slipway")) return true;
  return findKind(textAt(document, ["kind"]) ?? "") !== undefined;
}
