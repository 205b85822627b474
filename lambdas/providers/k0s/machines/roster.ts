import { type Group, groupsOf, type MachinesSpec } from "../../../../schemas/kinds/k0s/machines.ts";
import { isActive, isController, type Machine, type MachinesMemo } from "./memo.ts";

// Which machines the spec wants, and which it does not. These functions are pure.

export function fits(machine: Machine, groups: Group[]): boolean {
  const { size, image, role } = groups.find(({ name }) => name === machine.pool) ?? {};
  return machine.size === size && machine.image === image && machine.role === role;
}

export const membersOf = ({ machines }: MachinesMemo, { name }: Pick<Group, "name">): Machine[] =>
  machines.filter((machine) => machine.pool === name && isActive(machine));

/** How many machines of its present size and image a group has yet to be given. */
export function shortfallOf(memo: MachinesMemo, group: Group): number {
  return Math.max(0, group.count - membersOf(memo, group).filter((machine) => fits(machine, [group])).length);
}

export function withOrder(
  memo: MachinesMemo,
  { name: pool, role, size, image }: Pick<Group, "name" | "role" | "size" | "image">,
  traits?: Pick<Machine, "isSecondTry" | "isHealing">,
): MachinesMemo {
  const serial = memo.serial + 1;
  const machine: Machine = { name: `${pool}-${serial}`, pool, role, size, image, state: "ordered", ...traits };
  return { ...memo, serial, machines: [...memo.machines, machine] };
}

/** Withdraws the orders that the spec has no more use for, and orders what a group lacks in number. */
export function withOrders(memo: MachinesMemo, spec: MachinesSpec | undefined): MachinesMemo {
  const groups = groupsOf(spec);
  const isWanted = (machine: Machine): boolean => {
    const fitting = membersOf(memo, { name: machine.pool }).filter((each) => fits(each, groups));
    const count = groups.find(({ name }) => name === machine.pool)?.count ?? 0;
    return fitting.slice(0, count).includes(machine);
  };
  const machines = memo.machines.flatMap((machine): Machine[] => {
    if (machine.state !== "ordered" || isWanted(machine)) return [machine];
    return machine.askedAt === undefined ? [] : [{ ...machine, state: "discarded" }];
  });
  let next = { ...memo, machines };
  for (const group of groups) while (membersOf(next, group).length < group.count) next = withOrder(next, group);
  return next;
}

/**
 * The ready machines that have to go, the controllers first. `surplus` can go now, and each of `outdated` once a new
 * one has joined in its place. Of those that fit, the ones that are down go first, and then the newest.
 */
export function doomedIn(
  memo: MachinesMemo,
  spec: MachinesSpec | undefined,
  isDown: (machine: Machine) => boolean,
): Record<"surplus" | "outdated", Machine[]> {
  const groups = groupsOf(spec);
  const pools = [
    ...new Set(
      memo.machines.toSorted((a, b) => Number(isController(b)) - Number(isController(a))).map(({ pool }) => pool),
    ),
  ];
  const each = pools.map((name) => {
    const members = membersOf(memo, { name });
    const ready = members.filter(({ state }) => state === "ready");
    const downFirst = (machines: Machine[]): Machine[] =>
      machines.toSorted((a, b) => Number(isDown(b)) - Number(isDown(a)));
    const unfit = downFirst(ready.filter((machine) => !fits(machine, groups)));
    const fitting = downFirst(ready.filter((machine) => fits(machine, groups)).toReversed());
    const excess = members.length - (groups.find((group) => group.name === name)?.count ?? 0);
    return { surplus: [...unfit, ...fitting].slice(0, excess), outdated: unfit.slice(excess) };
  });
  return { surplus: each.flatMap(({ surplus }) => surplus), outdated: each.flatMap(({ outdated }) => outdated) };
}
