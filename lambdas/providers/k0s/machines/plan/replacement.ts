import { groupsOf } from "../../../../../schemas/kinds/k0s/machines.ts";
import type { ProviderPlan } from "../../../../engine/provider.ts";
import { thingOf } from "../estate.ts";
import type { Machine, MachinesMemo } from "../memo.ts";
import { doomedIn, fits, membersOf, withOrder } from "../roster.ts";
import { action, deleting, foretold, type MachineAction, making, releasing, type Scene } from "./actions.ts";
import { type Healing, isUnreachable } from "./healing.ts";

// Machines go one at a time: add, join, wait for health, drain, remove, delete.

export const joining = (machine: Machine): MachineAction =>
  foretold(machine, "join", `Install k0s on ${machine.name}, as a ${machine.role}`);

export const leaving = (machine: Machine): MachineAction[][] => [
  [foretold(machine, "remove", `Take ${machine.name} out of the cluster`, "destructive")],
  [deleting(machine)],
];

export interface Replacements {
  /** What can be done once nothing else is under way, and the memo that it needs. */
  next: MachineAction[];
  memo: MachinesMemo;
  /** The rest, in order. */
  later: MachineAction[][];
  needsRoom: boolean;
  /** The machines that `next` retires ahead of all else, since k0s refuses its other work while they are missing. */
  inTheWay?: string[];
}

/** `degraded` and `refusals` are those of k0s's plan. */
export function replacementsOf(
  scene: Scene,
  { degraded, refusals = [] }: Pick<ProviderPlan, "degraded" | "refusals">,
  healing: Healing,
): Replacements {
  const { memo, estate, spec } = scene;
  const groups = groupsOf(spec.machines);
  const isGone = (machine: Machine): boolean => !thingOf(estate, machine);
  const { surplus, outdated } = doomedIn(memo, spec.machines, (machine) => isUnreachable(scene, machine));
  const inTheWay = memo.machines.filter(
    (machine) =>
      machine.state === "ready" &&
      (isGone(machine) || (surplus.includes(machine) && isUnreachable(scene, machine))) &&
      refusals.some(({ host }) => host === machine.name) &&
      !healing.actions.some(({ heals }) => heals),
  );
  // With nothing else to replace, those that are gone are left to healing, unless that is hindered.
  const isLeftToHealing = healing.isAtWork && surplus.length + outdated.length + inTheWay.length === 0;
  const gone = (isLeftToHealing ? [] : groups)
    .flatMap((group) => membersOf(memo, group))
    .filter((machine) => machine.state === "ready" && isGone(machine) && !surplus.includes(machine));
  const why = (machine: Machine): string => {
    if (isGone(machine)) return "whose machine is gone";
    return fits(machine, groups) || groups.every(({ name }) => name !== machine.pool)
      ? "which the spec has no place for"
      : "which is not as the spec says";
  };

  let ordered = memo;
  const successorOf = (machine: Machine): MachineAction[][] => {
    const group = groups.find(({ name }) => name === machine.pool);
    ordered = group ? withOrder(ordered, group) : ordered;
    return ordered.machines.slice(-1).flatMap((next) => [[making(next, "disruptive")], [joining(next)]]);
  };
  const retirement = (machine: Machine): MachineAction[] => [releasing(machine, why(machine))];
  const stages = [
    // Together, since etcd takes no new member while another is missing.
    ...(gone.length > 0 ? [gone.flatMap(retirement)] : []),
    ...gone.flatMap((machine) => [...successorOf(machine), ...leaving(machine)]),
    ...surplus.flatMap((machine) => [retirement(machine), ...leaving(machine)]),
    ...outdated
      .filter((machine) => !gone.includes(machine))
      .flatMap((machine) => [...successorOf(machine), retirement(machine), ...leaving(machine)]),
  ];
  const needsRoom = outdated.length + gone.length > 0;
  const [first, ...rest] = stages;
  const [candidate] = [...gone, ...surplus, ...outdated];
  if (!first || !candidate) return { next: [], memo, later: [], needsRoom };

  if (inTheWay.length > 0) {
    const next = inTheWay.flatMap(retirement);
    const later = stages.map((actions) => actions.filter(({ key }) => next.every((each) => each.key !== key)));
    return { next, memo, later, needsRoom, inTheWay: inTheWay.map(({ name }) => name) };
  }
  if (degraded && !isUnreachable(scene, candidate)) {
    const wait = action(`await-health:${candidate.name}:${memo.serial}`, "Wait until the cluster is healthy", {
      machines: "await-health",
    });
    return { next: [{ ...wait, timeoutSeconds: 10 * 60 }], memo, later: stages, needsRoom };
  }
  const group = gone.length + surplus.length === 0 ? groups.find(({ name }) => name === candidate.pool) : undefined;
  return { next: first, memo: group ? withOrder(memo, group) : memo, later: rest, needsRoom };
}
