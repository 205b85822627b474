import { DependencyGraph, describeCycle, type Relations } from "../kinds/dependencies.ts";
import { listSome } from "../values/words.ts";
import type { Checked, FieldProblem } from "./problem.ts";

export interface Candidate {
  /** As in `doks/staging`. */
  ref: string;
  labels: Record<string, string>;
  relations: Relations | undefined;
  upToDate: boolean;
  /** The rollout that has yet to apply this very spec. It is in no wave of another. */
  leftTo?: string | undefined;
}

export interface Wave<Member> {
  selector: string;
  /** Each comes after those that it needs. */
  members: Member[];
}

const isShare = (selector: string): boolean => selector.endsWith("%");
const shareOf = (selector: string): number => Number.parseInt(selector, 10);

function hasLabel({ labels }: Candidate, selector: string): boolean {
  return Object.entries(labels).some(([key, value]) => `${key}=${value}` === selector);
}

/**
 * Sorts resources into waves, alike for the CLI's plan and for the service. A label takes all that have it. Percentages
 * are cumulative, and share out the rest of those that change: one that does not would prove nothing as a canary.
 */
export function assignWaves<C extends Candidate>(selectors: string[], candidates: C[]): Checked<Wave<C>[]> {
  const graph = new DependencyGraph(candidates.map(({ ref, relations }) => [ref, relations]));
  const ordered = prerequisitesFirst(candidates, graph).filter(({ leftTo }) => leftTo === undefined);
  const labelOf = (candidate: C): string | undefined => selectors.find((selector) => hasLabel(candidate, selector));
  const rest = ordered.filter((candidate) => !candidate.upToDate && labelOf(candidate) === undefined);

  let shared = 0;
  const waves = selectors.map((selector): Wave<C> => {
    if (!isShare(selector)) return { selector, members: ordered.filter((each) => labelOf(each) === selector) };
    const from = shared;
    shared = Math.ceil((rest.length * shareOf(selector)) / 100);
    return { selector, members: rest.slice(from, shared) };
  });
  const filled = waves.filter(({ members }) => members.length > 0);
  const problem =
    selectorProblem(selectors, candidates) ??
    leftOver(rest.slice(shared)) ??
    orderProblem(filled, graph) ??
    overtakingProblem(waves, candidates);
  return problem ? { ok: false, problems: [{ path: ["waves"], ...problem }] } : { ok: true, value: filled };
}

function prerequisitesFirst<C extends Candidate>(candidates: C[], graph: DependencyGraph): C[] {
  const unvisited = new Map(candidates.map((candidate) => [candidate.ref, candidate]));
  const visit = (ref: string): C[] => {
    const candidate = unvisited.get(ref);
    unvisited.delete(ref);
    return candidate ? [...graph.prerequisitesOf(ref).flatMap(visit), candidate] : [];
  };
  return [...unvisited.keys()].sort().flatMap(visit);
}

type WaveProblem = Omit<FieldProblem, "path">;

function selectorProblem(selectors: string[], candidates: Candidate[]): WaveProblem | undefined {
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
function overtakingProblem(waves: Wave<Candidate>[], candidates: Candidate[]): WaveProblem | undefined {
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

function leftOver(candidates: Candidate[]): WaveProblem | undefined {
  if (candidates.length === 0) return undefined;
  const refs = candidates.map(({ ref }) => ref);
  return { message: `leaves out ${listSome(refs, 1)}`, remedy: "End the waves with 100%." };
}

function orderProblem(waves: Wave<Candidate>[], graph: DependencyGraph): WaveProblem | undefined {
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
