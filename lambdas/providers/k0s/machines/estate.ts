import type { Driver, Scope, Sort, Things } from "../../../vendors/machines/driver.ts";
import { fullName, type Machine, type MachinesMemo, PARTS } from "./memo.ts";

/** What the vendor has of one cluster. */
export type Estate = { [S in Sort]: Things[S][] };

export const NOTHING: Estate = { key: [], network: [], firewall: [], placement: [], balancer: [], machine: [] };

/** A check leaves out what matters only for making machines, and so takes four requests. */
export const SORTS = { checked: ["machine", "network", "firewall", "balancer"], all: ["machine", ...PARTS] } as const;

export async function readEstate(driver: Driver, memo: MachinesMemo, sorts: readonly Sort[]): Promise<Estate> {
  const recorded = (sort: Sort): string[] =>
    (sort === "machine" ? memo.machines : [memo.parts[sort]]).flatMap((made) => made?.id ?? []);
  const entries = await Promise.all(sorts.map(async (sort) => [sort, await readSort(driver, sort, recorded(sort))]));
  return { ...NOTHING, ...Object.fromEntries(entries) };
}

/** A list lags both ways, so whatever it has or lacks against the record is asked for by its ID. */
async function readSort<S extends Sort>(driver: Driver, sort: S, recorded: string[]): Promise<Things[S][]> {
  const listed = await driver.list(sort);
  const agreed = listed.filter(({ id }) => recorded.includes(id));
  const doubtful = [...listed.map(({ id }) => id), ...recorded].filter((id) => agreed.every((each) => each.id !== id));
  const found = await Promise.all(doubtful.map((id) => driver.get(sort, id)));
  return [...agreed, ...found.filter((thing) => thing !== null)];
}

export function thingOf({ machine }: Estate, { id }: Machine): Things["machine"] | undefined {
  return machine.find((thing) => thing.id === id);
}

export function partOf<S extends Exclude<Sort, "machine">>(
  estate: Estate,
  memo: MachinesMemo,
  sort: S,
): Things[S] | undefined {
  return estate[sort].find(({ id }) => id === memo.parts[sort]?.id);
}

/** Those that carry the cluster's mark, and that no record names. A twin came of a create that was sent again. */
export function unrecorded(
  estate: Estate,
  memo: MachinesMemo,
  scope: Scope,
): Record<"twins" | "strays", Things["machine"][]> {
  const namesake = ({ name }: Things["machine"]): Machine | undefined =>
    memo.machines.find((each) => fullName(scope, each.name) === name);
  const others = estate.machine.filter(({ id }) => memo.machines.every((each) => each.id !== id));
  return {
    twins: others.filter((thing) => namesake(thing)?.id !== undefined),
    strays: others.filter((thing) => namesake(thing) === undefined),
  };
}
