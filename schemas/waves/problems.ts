import type { FieldProblem } from "../api/problem.ts";
import { type DependencyGraph, describeCycle } from "../kinds/dependencies.ts";
import { listSome } from "../values/words.ts";
import { type Candidate, hasLabel, isShare, shareOf, type Wave } from "./model.ts";

type WaveProblem = Omit<FieldProblem, "path">;

export function selectorProblem(selectors: string[], candidates: Candidate[]): WaveProblem | undefined {
  const repeated = selectors.find((selector, index) => selectors.indexOf(selector) !== index);
  if (repeated) return { message: `has ${repeated} twice`, remedy: "Give each wave once." };
  const shares = selectors.filter(isShare).map(shareOf);
  if (shares.some((share, index) => share < (shares[index - 1] ?? 0))) {
    return { message: "has percentages that fall", remedy: "They are cumulative: write them like 10%,50%,100%." };
  }
  const unmatched = selectors.find((each) => !isShare(each) && !candidates.some((other) => hasLabel(other, each)));
  if (unmatched)
    return { message: `has ${unmatched}, which no resource has`, remedy: "Check it against metadata.labels." };
  const step = selectors.find((each) => isShare(each) && shareOf(each) < 100);
  if (step === undefined || candidates.some((other) => !selectors.some((each) => hasLabel(other, each))))
    return undefined;
  return {
    message: `has ${step}, but its labels take every resource, each label in one wave`,
    remedy: "Percentages share out what no label takes. Leave out the label whose resources are to go in steps.",
  };
}

/** A later wave must not start while another rollout has yet to apply part of an earlier one. */
export function overtakingProblem(waves: Wave<Candidate>[], candidates: Candidate[]): WaveProblem | undefined {
  for (const left of candidates.filter(({ leftTo }) => leftTo)) {
    const labelled = waves.findIndex(({ selector }) => hasLabel(left, selector));
    const own = labelled === -1 ? waves.findIndex(({ selector }) => isShare(selector)) : labelled;
    const later = own === -1 ? [] : waves.slice(own + 1).flatMap(({ members }) => members);
    const early = later.find(({ upToDate }) => !upToDate);
    if (early === undefined) continue;
    return {
      message: `puts ${early.ref} after ${left.ref}, which rollout ${left.leftTo} has yet to apply`,
      remedy: `Let that finish, or take it over with --override-rollout ${left.leftTo}`,
    };
  }
  return undefined;
}

export function leftOver(candidates: Candidate[], remedy: string): WaveProblem | undefined {
  if (candidates.length === 0) return undefined;
  const refs = candidates.map(({ ref }) => ref);
  return { message: `leaves out ${listSome(refs, 1)}`, remedy };
}

export function orderProblem(waves: Wave<Candidate>[], graph: DependencyGraph): WaveProblem | undefined {
  const toCome = new Set(waves.flatMap(({ members }) => members.flatMap(({ ref, upToDate }) => (upToDate ? [] : ref))));
  for (const { selector, members } of waves) {
    for (const { ref } of members) {
      const needed = graph.prerequisitesOf(ref).find((other) => toCome.has(other));
      toCome.delete(ref);
      if (needed === undefined) continue;
      const cycle = graph.cycleThrough(ref);
      if (cycle) return describeCycle(cycle);
      return {
        message: `puts ${ref} before ${needed}, which it needs`,
        remedy: `Label ${needed} so that it is in the wave ${selector} or an earlier one, or apply it first.`,
      };
    }
  }
  return undefined;
}
