import { secondsIn } from "../../../../schemas/values/duration.ts";
import { isController, runsWorkloads } from "../memo.ts";
import { type Action, action, TIMEOUT_SECONDS } from "./actions.ts";
import { isNodeReady, type Leaver, type Roster } from "./roster.ts";
import { nodeName } from "./settings.ts";

export interface Departures {
  /** etcd takes no new member while one is down, so these go before any joins. */
  deadControllers: Action[];
  workers: Action[];
  liveControllers: Action[];
}

export function departuresOf(roster: Roster): Departures {
  const { leavers, serving } = roster;
  const controllers = leavers.filter(({ record }) => isController(record));
  const isLive = ({ seen }: Leaver): boolean => seen?.facts.isApiReady === true && serving.includes(seen);
  return {
    deadControllers: [
      ...controllers.filter((leaver) => !isLive(leaver)).map((leaver) => removal(leaver, roster, false)),
      ...evictions(roster),
    ],
    workers: leavers.filter((leaver) => !controllers.includes(leaver)).map((leaver) => removal(leaver, roster, true)),
    liveControllers: controllers.filter(isLive).map((leaver) => removal(leaver, roster, true)),
  };
}

function removal({ record, seen, isOurs }: Leaver, roster: Roster, isAfterJoins: boolean): Action {
  const { hosts, members, controllers, serving, leader, founder, spec } = roster;
  const { id, role } = record;
  // A name or an address that a wanted member has taken over is that member's now.
  const node =
    runsWorkloads(record) && !hosts.some((host) => runsWorkloads(host.record) && nodeName(host) === record.node)
      ? record.node
      : undefined;
  const isNameFree = isController(record) && !controllers.some(({ facts }) => facts.hostname === record.hostname);
  // etcd's own list comes first: the memo lacks one whose join was cut off, and a config can name another address.
  const peer =
    (isNameFree ? leader.facts.members.get(record.hostname ?? "") : undefined) ??
    record.joinedAs ??
    (isOurs ? seen?.facts.installed?.fixed.privateAddress : undefined);
  const member = isController(record) && !members.some(({ address }) => address === peer) ? peer : undefined;
  const via = isAfterJoins && leader.spec === undefined ? founder.id : leader.record.id;
  const peers = [...new Set([...serving, ...(isAfterJoins ? controllers : [])].map((host) => host.record.id))];
  const input = {
    do: "remove",
    host: id,
    via,
    peers: peers.filter((peer) => peer !== id),
    wipes: isOurs,
    node,
    drains:
      isOurs &&
      node !== undefined &&
      spec.options.drain.enabled &&
      seen?.facts.isRunning === true &&
      isNodeReady(leader, node),
    member,
    controlNode: isNameFree ? record.hostname : undefined,
  } as const;
  const summary = seen
    ? `Take ${id} out of the cluster${isOurs ? ", and wipe it" : ""}`
    : `Take ${id} out of the cluster without reaching it`;
  const changes = [{ field: "role", from: role }, ...(isOurs ? [{ field: "dataDir", from: record.paths.data }] : [])];
  return {
    ...action(input, summary, changes, "destructive"),
    // Approval to wipe a host is none to leave it running, and the reverse.
    key: `${seen ? "remove" : "abandon"}:${id}`,
    timeoutSeconds: TIMEOUT_SECONDS + secondsIn(spec.options.drain.timeout),
  };
}

/** A controller that has lost its disk cannot join again while etcd still counts it. */
function evictions({ controllers, newcomers, leavers, leader }: Roster): Action[] {
  const counted = [...leader.facts.members.values()];
  return controllers.flatMap((host) => {
    const { address, record, facts } = host;
    const isTaken =
      address !== undefined &&
      counted.includes(address) &&
      !leavers.some((leaver) => leaver.record.joinedAs === address);
    if (!newcomers.includes(host) || facts.hasService || !isTaken) return [];
    const input = { do: "evict", host: record.id, via: leader.record.id, member: address } as const;
    const summary = `Remove the old etcd member of ${record.id}, which has lost its data`;
    return [
      { ...action(input, summary, [{ field: "member", from: address }], "destructive"), key: `evict:${address}` },
    ];
  });
}
