import type { Problem } from "../../../../../schemas/api/problem.ts";
import { networkRefusals } from "../network.ts";
import type { Restart } from "../restarts.ts";
import type { Topology } from "../topology.ts";
import {
  configAddressRefusals,
  immutableFieldRefusals,
  partialInstallRefusals,
  peerAddressRefusals,
  upgradeRefusals,
  versionRefusals,
} from "./changes.ts";
import { adoptionRefusals, databaseRefusals, duplicateRefusals, hostRefusals, nodeFlagRefusals } from "./hosts.ts";
import { lastControllerRefusals, quorumRefusals } from "./quorum.ts";
import { systemRefusals } from "./systems.ts";

export function refusalsOf(topology: Topology, restarts: Restart[]): { refusals: Problem[]; isForeign: boolean } {
  const { hosts, members, newcomers } = topology;
  const unfit = [
    ...hosts.flatMap((host) => [...systemRefusals(host, topology), ...hostRefusals(host, topology)]),
    ...members.flatMap((host) => adoptionRefusals(host, topology)),
    ...duplicateRefusals(hosts),
  ];
  if (unfit.length > 0) return { refusals: unfit, isForeign: true };
  const starting = [...newcomers, ...restarts.map(({ host }) => host)];
  return {
    isForeign: false,
    refusals: [
      ...newcomers.flatMap(partialInstallRefusals),
      ...members.flatMap((host) => [...immutableFieldRefusals(host, topology), ...upgradeRefusals(host, topology)]),
      ...starting.flatMap((host) => versionRefusals(host, topology)),
      ...hosts.flatMap((host) => [...networkRefusals(host, topology), ...nodeFlagRefusals(host)]),
      ...databaseRefusals(topology),
      ...restarts.flatMap(({ host }) => peerAddressRefusals(host, topology)),
      ...topology.controllers.flatMap((host) => configAddressRefusals(host, topology)),
      ...quorumRefusals(topology, restarts),
      ...lastControllerRefusals(topology),
    ],
  };
}
