import type { SourcedResource } from "../schemas/formats/index.ts";
import { DependencyGraph, relationsOf } from "../schemas/kinds/dependencies.ts";
import { formatRef } from "../schemas/kinds/registry.ts";
import { type Resource, refOf } from "../schemas/kinds/resource.ts";
import type { SetOptions } from "./prune.ts";
import type { ApplyTerms } from "./requests.ts";

export interface TermOptions extends SetOptions {
  adopt?: boolean;
  takeOver?: boolean;
  overrideRollout?: string[] | undefined;
}

export function claimOf({ adopt, takeOver }: TermOptions): ApplyTerms["claim"] {
  if (takeOver) return "take-over";
  return adopt ? "adopt" : undefined;
}

/** What each of the resources is previewed and submitted with. */
export function termsAmong(specs: SourcedResource[], options: TermOptions): (resource: Resource) => ApplyTerms {
  const { set, overrideRollout } = options;
  const graph = new DependencyGraph(specs.map(({ resource }) => [formatRef(refOf(resource)), relationsOf(resource)]));
  return (resource) => {
    const alongWith = graph.prerequisitesOf(formatRef(refOf(resource)));
    return { claim: claimOf(options), set, overrideRollout, alongWith };
  };
}
