import type { Problem } from "../../../../schemas/api/problem.ts";
import { adoptionRefusals, databaseRefusals, duplicateRefusals, hostRefusals, nodeFlagRefusals } from "./fitness.ts";
import { networkRefusals } from "./network.ts";
import { lastControllerRefusals, quorumRefusals } from "./outages.ts";
import type { Restart } from "./restarts.ts";
import type { Topology } from "./roster.ts";
import { systemRefusals } from "./systems.ts";
import {
  configAddressRefusals,
  immutableFieldRefusals,
  partialInstallRefusals,
  peerAddressRefusals,
} from "./transitions.ts";
import { upgradeRefusals, versionRefusals } from "./versions.ts";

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
