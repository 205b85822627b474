import type { Checked } from "../api/problem.ts";
import type { WaveRule } from "../api/rollout-policy.ts";
import { isPolicy, type Pace } from "../api/rollouts.ts";
import { DependencyGraph } from "../kinds/dependencies.ts";
import { parseSelector } from "../values/selector.ts";
import { type Candidate, hasLabel, isShare, PRUNE, shareOf, type Wave } from "./model.ts";
import { leftOver, orderProblem, overtakingProblem, selectorProblem } from "./problems.ts";

/** A cluster with its add-ons, or a resource by itself. It goes into a wave whole, so that all of it is soaked. */
type Unit<C> = C[];

/** Sorts resources into waves, alike for the client's plan and for the service. Deletions come last. */
export function assignWaves<C extends Candidate>({ waves, soak }: Pace, candidates: C[]): Checked<Wave<C>[]> {
  const applies = candidates.filter(({ isDeletion }) => !isDeletion);
  const graph = graphOf(applies);
  const ordered = prerequisitesFirst(applies, graph).filter(({ leftTo }) => leftTo === undefined);
  const assigned = isPolicy(waves) ? byRules(waves, ordered, soak) : bySelectors(waves, ordered, soak);

  const placed = new Set(assigned.flatMap(({ members }) => members));
  const unplaced = ordered.filter((each) => !each.upToDate && !placed.has(each));
  const problem = isPolicy(waves)
    ? (leftOver(unplaced, "Label it, or add a wave that has no where.") ?? orderProblem(assigned, graph))
    : (selectorProblem(waves, applies) ??
      leftOver(unplaced, "End the waves with 100%.") ??
      orderProblem(assigned, graph) ??
      overtakingProblem(assigned, applies));
  if (problem) return { ok: false, problems: [{ path: ["waves"], ...problem }] };

  const deletions = candidates.filter(({ isDeletion, leftTo }) => isDeletion && leftTo === undefined);
  const pruning = { selector: PRUNE, soak: "0s", members: prerequisitesFirst(deletions, graphOf(deletions)).reverse() };
  return { ok: true, value: [...assigned, pruning].filter(({ members }) => members.length > 0) };
}

/** A policy is there for every change, so a wave takes only what changes. Otherwise each would wait out every soak. */
function byRules<C extends Candidate>(rules: WaveRule[], candidates: C[], usualSoak: string): Wave<C>[] {
  const selectors = rules.map(({ where }) => (where === undefined ? undefined : parseSelector(where)));
  const ruleOf = new Map(
    candidates.map((each) => [each, selectors.findIndex((one) => one?.matches(each.labels) ?? true)]),
  );
  return rules.flatMap(({ where = "the rest", steps, soak = usualSoak, gate }, index) => {
    const { changing, unproven } = unitsOf(candidates.filter((each) => ruleOf.get(each) === index));
    const ends = [...(steps ?? []).map(String), "100%"];
    const waves = inSteps(changing, ends)
      .map((members, step): Wave<C> => ({ selector: where, step: steps && ends[step], soak, members }))
      .filter(({ members }) => members.length > 0)
      .map((wave, step) => (gate && step === 0 ? { ...wave, gate } : wave));
    return [{ selector: where, soak, members: unproven }, ...waves];
  });
}

/**
 * A label takes all that have it. Percentages share out the rest of those that change: one that does not would prove
 * nothing as a canary.
 */
function bySelectors<C extends Candidate>(selectors: string[], candidates: C[], soak: string): Wave<C>[] {
  const labelOf = (candidate: C): string | undefined => selectors.find((selector) => hasLabel(candidate, selector));
  const shares = selectors.filter(isShare);
  const { changing, unproven } = unitsOf(candidates.filter((each) => labelOf(each) === undefined));
  const steps = inSteps(changing, shares).map((members, step) => (step === 0 ? [...unproven, ...members] : members));
  return selectors.map((selector) => ({
    selector,
    soak,
    members: steps[shares.indexOf(selector)] ?? candidates.filter((each) => labelOf(each) === selector),
  }));
}

/** The units that change, and the members of those that only have a soak to make up. Those count for no step. */
function unitsOf<C extends Candidate>(candidates: C[]): { changing: Unit<C>[]; unproven: C[] } {
  const units = new Map<string, Unit<C>>();
  for (const candidate of candidates) {
    const key = candidate.relations?.within ?? candidate.ref;
    const unit = units.get(key) ?? [];
    // It is moved to the end, so that a unit comes after what any of its members needs.
    units.delete(key);
    units.set(key, [...unit, candidate]);
  }
  const changes = (unit: Unit<C>): boolean => unit.some(({ upToDate }) => !upToDate);
  const unproven = [...units.values()].filter((unit) => !changes(unit) && unit.some(({ isUnproven }) => isUnproven));
  return { changing: [...units.values()].filter(changes), unproven: unproven.flat() };
}

/** Each end is a count or a percentage. They are cumulative, and are rounded up. */
function inSteps<C>(units: Unit<C>[], ends: string[]): C[][] {
  let reached = 0;
  return ends.map((end) => {
    const from = reached;
    reached = Math.max(from, isShare(end) ? Math.ceil((units.length * shareOf(end)) / 100) : Number(end));
    return units.slice(from, reached).flat();
  });
}

function graphOf(candidates: Candidate[]): DependencyGraph {
  return new DependencyGraph(candidates.map(({ ref, relations }) => [ref, relations]));
}

/** Otherwise by name, with an add-on just after its cluster. */
function prerequisitesFirst<C extends Candidate>(candidates: C[], graph: DependencyGraph): C[] {
  const unvisited = new Map(candidates.map((candidate) => [candidate.ref, candidate]));
  const visit = (ref: string): C[] => {
    const candidate = unvisited.get(ref);
    unvisited.delete(ref);
    return candidate ? [...graph.prerequisitesOf(ref).flatMap(visit), candidate] : [];
  };
  const keyOf = ({ ref, relations }: C): string => (relations?.within ? `${relations.within} ${ref}` : ref);
  return candidates.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1)).flatMap(({ ref }) => visit(ref));
}
