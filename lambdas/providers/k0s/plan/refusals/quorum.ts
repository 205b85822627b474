import type { Problem } from "../../../../../schemas/api/problem.ts";
import { isController } from "../../memo.ts";
import type { Restart } from "../restarts.ts";
import { problemsOf, type Refusal, type Topology } from "../topology.ts";

// Refusals of work that has to wait for a host that is down.

/** A controller that is down is removed before any joins, so it must not be the only one with the data. */
export function lastControllerRefusals({ serving, leader }: Topology): Problem[] {
  return problemsOf(leader, [
    [
      serving.length > 0 && serving.every(({ spec }) => spec === undefined) && !leader.facts.isApiReady,
      "It is to leave, but it is down, and no controller that stays has the cluster's data yet.",
      "Keep it in the spec until its successor has joined.",
    ],
  ]);
}

/** The addresses of etcd's members that are none of the cluster's hosts. Nothing shows whether they are up. */
export function unknownEtcdMembers({ leader, controllers, unreachable, departing }: Topology): string[] {
  const records = [...controllers, ...unreachable, ...departing].map(({ record }) => record);
  const names = [...records.map(({ hostname }) => hostname), ...controllers.map(({ facts }) => facts.hostname)];
  const addresses = [...records.map(({ joinedAs }) => joinedAs), ...controllers.map(({ address }) => address)];
  return [...leader.facts.members].flatMap(([name, address]) =>
    names.includes(name) || addresses.includes(address) ? [] : address,
  );
}

/** Refuses work that is unsafe while a member cannot be reached. */
export function quorumRefusals(topology: Topology, restarts: Restart[]): Problem[] {
  const { unreachable, controllers, newcomers, departing, leader } = topology;
  const touchesEtcd =
    restarts.some(({ host }) => isController(host.record)) ||
    controllers.some((host) => newcomers.includes(host)) ||
    departing.some(({ record, seen }) => isController(record) && seen?.facts.isApiReady);
  const remedy = "Bring it back, or take it out of the spec.";
  const unknownMembers = unknownEtcdMembers(topology).map(
    (address): Refusal => [
      touchesEtcd,
      `Its etcd has a member at ${address} that the spec lacks, so a change to a controller could cost the quorum.`,
      `Add that controller to the spec. If it is gone, run on ${leader.record.id}: k0s etcd leave --peer-address=${address}`,
    ],
  );
  const unseen = unreachable.flatMap((host) =>
    problemsOf(host, [
      [restarts.some(({ upgrades }) => upgrades), "It cannot be reached, so an upgrade would leave it behind.", remedy],
      [
        touchesEtcd && isController(host.record),
        "It cannot be reached, so a change to another controller could cost the quorum.",
        remedy,
      ],
    ]).slice(0, 1),
  );
  return [...unseen, ...problemsOf(leader, unknownMembers)];
}
