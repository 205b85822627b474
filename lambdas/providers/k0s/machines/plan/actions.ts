import type { Change, Risk } from "../../../../../schemas/api/plan.ts";
import type { K0sSpec } from "../../../../../schemas/kinds/k0s/cluster.ts";
import type { PlannedAction } from "../../../../engine/provider.ts";
import type { Scope } from "../../../../vendors/machines/driver.ts";
import type { Input } from "../../input.ts";
import type { MachineInput } from "../input.ts";
import type { Machine } from "../memo.ts";
import type { MachineFacts } from "../observe.ts";

export type AnyInput = Input | MachineInput;
export type MachineAction = PlannedAction<AnyInput>;

/** What every part of the plan reads. */
export interface Scene extends MachineFacts {
  spec: K0sSpec;
  scope: Scope;
  serviceRanges: string[];
  isRestoring: boolean;
  now: number;
}

/** Outlasts the wait for a create whose reply was lost, and then a first boot. */
const TIMEOUT_SECONDS = 20 * 60;

export function action(
  key: string,
  summary: string,
  input: MachineInput,
  risk: Risk = "safe",
  changes: Change[] = [],
): MachineAction {
  return { key, summary, input, risk, changes, timeoutSeconds: TIMEOUT_SECONDS };
}

export function making({ name, size, image }: Machine, risk: Risk = "safe"): MachineAction {
  const changes = [{ field: "size", to: size }, ...(image ? [{ field: "image", to: image }] : [])];
  return {
    ...action(`make:${name}`, `Make the machine ${name}`, { machines: "make", name }, risk, changes),
    host: name,
  };
}

/** From here on k0s lets go of it, under the key `remove:NAME`. */
export function releasing({ name }: Machine, why: string, isHealed?: true): MachineAction {
  const input = { machines: "release", name, isHealed } as const;
  return { ...action(`release:${name}`, `Retire ${name}, ${why}`, input, "destructive"), host: name };
}

export function deleting({ name, size, state }: Pick<Machine, "name" | "size" | "state">): MachineAction {
  const input = { machines: "delete", sort: "machine", name } as const;
  const [summary, risk] =
    state === "discarded"
      ? ([`Delete the unused machine ${name}`, "safe"] as const)
      : ([`Delete the machine ${name}, with its disk`, "destructive"] as const);
  return {
    ...action(`delete:${name}`, summary, input, risk, state === "discarded" ? [] : [{ field: "size", from: size }]),
    host: name,
  };
}

/** What k0s is going to plan for a machine. It is only shown, so its input is never read. */
export function foretold(
  { name }: Pick<Machine, "name">,
  key: string,
  summary: string,
  risk: Risk = "safe",
): MachineAction {
  return { ...action(`${key}:${name}`, summary, { machines: "await-health" }, risk), host: name };
}
