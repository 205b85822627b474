import { listSome } from "../../../../../schemas/values/words.ts";
import { vaultName } from "../../../../engine/secrets.ts";
import type { Scope } from "../../../../vendors/machines/driver.ts";
import { isCreatePending } from "../../../../vendors/pending-creates.ts";
import { unrecorded } from "../estate.ts";
import { keyIdOf, type Part } from "../memo.ts";
import type { MachineFacts } from "../observe.ts";
import { action, deleting, type MachineAction } from "./actions.ts";
import { PART_TITLES } from "./parts.ts";

export interface Teardown {
  stages: MachineAction[][];
  warnings: string[];
}

/** Deletes all that carries the cluster's mark, recorded or not. */
export function teardownOf({ memo, estate, leftovers }: MachineFacts, scope: Scope, now: number): Teardown {
  const strays = unrecorded(estate, memo, scope).strays.map(({ name }) => ({
    name: name.slice(scope.prefix.length + 1),
    size: "unknown",
  }));
  const machines = [...memo.machines.filter(({ askedAt }) => askedAt), ...strays];
  const parts = (...sorts: Part[]): MachineAction[] =>
    sorts
      .filter(
        (sort) => estate[sort].length > 0 || (!memo.parts[sort]?.id && isCreatePending(memo.parts[sort]?.askedAt, now)),
      )
      .map((sort) =>
        action(
          `delete:${sort}`,
          `Delete ${PART_TITLES[sort]}`,
          { machines: "delete", sort, name: sort },
          sort === "balancer" ? "destructive" : "safe",
        ),
      );
  const { billed = [], whyNetworkStays } = leftovers ?? {};
  return {
    stages: [
      [...parts("balancer"), ...machines.map((machine) => deleting({ ...machine, state: "leaving" }))],
      parts("firewall", "placement", "key", ...(whyNetworkStays ? [] : (["network"] as const))),
      [action("forget-machines", "Delete the key that logged in to the machines", { machines: "forget" })],
    ],
    warnings: [
      ...(billed.length > 0
        ? [`The cluster has made these by itself. They stay, and go on being billed: ${listSome(billed, 50)}.`]
        : []),
      ...(whyNetworkStays ? [`The private network stays, at no cost, because ${whyNetworkStays}.`] : []),
    ],
  };
}

export function orphanWarning({ prefix, mark }: Scope): string {
  return `The machines and all else whose name starts with ${prefix} stay, and go on being billed. The key that logs in to them stays in the secret store, as ${vaultName.sshKey(keyIdOf(mark))}.`;
}
