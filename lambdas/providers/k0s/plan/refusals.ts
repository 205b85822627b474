import type { Problem } from "../../../../schemas/api/problem.ts";
import { clashes, malformedNode, unadoptable, unfitHost, unsharedDatabase } from "./fitness.ts";
import { unfitNetwork } from "./network.ts";
import { blindWork, lastCopy } from "./outages.ts";
import type { Restart } from "./restarts.ts";
import type { Roster } from "./roster.ts";
import { unfitSystem } from "./systems.ts";
import { borrowedAddresses, impossibleChanges, movedPeer, strandedInstall } from "./transitions.ts";
import { impossibleUpgrade, unfitVersion } from "./versions.ts";

export function refusalsOf(roster: Roster, restarts: Restart[]): { refusals: Problem[]; isForeign: boolean } {
  const { hosts, members, newcomers } = roster;
  const unfit = [
    ...hosts.flatMap((host) => [...unfitSystem(host, roster), ...unfitHost(host, roster)]),
    ...members.flatMap((host) => unadoptable(host, roster)),
    ...clashes(hosts),
  ];
  if (unfit.length > 0) return { refusals: unfit, isForeign: true };
  const starting = [...newcomers, ...restarts.map(({ host }) => host)];
  return {
    isForeign: false,
    refusals: [
      ...newcomers.flatMap(strandedInstall),
      ...members.flatMap((host) => [...impossibleChanges(host, roster), ...impossibleUpgrade(host, roster)]),
      ...starting.flatMap((host) => unfitVersion(host, roster)),
      ...hosts.flatMap((host) => [...unfitNetwork(host, roster), ...malformedNode(host)]),
      ...unsharedDatabase(roster),
      ...restarts.flatMap(({ host }) => movedPeer(host, roster)),
      ...roster.controllers.flatMap((host) => borrowedAddresses(host, roster)),
      ...blindWork(roster, restarts),
      ...lastCopy(roster),
    ],
  };
}
