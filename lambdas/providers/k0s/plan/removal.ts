import { secondsIn } from "../../../../schemas/values/duration.ts";
import type { ProviderPlan } from "../../../engine/provider.ts";
import type { Input } from "../input.ts";
import { type ClusterTarget, isController, type Memo, markText, runsWorkloads } from "../memo.ts";
import type { Facts } from "../observe.ts";
import { action, type HostAction, resets, TIMEOUT_SECONDS, unmark } from "./actions.ts";
import { nodeName } from "./settings.ts";
import { type DepartingHost, isNodeReady, type Topology } from "./topology.ts";

const CONCURRENCY = 30;

/** Only hosts that carry this cluster's mark are touched. */
export function planRemoval(
  { goal, mark, memo }: ClusterTarget,
  { hosts, unreachable }: Facts,
): ProviderPlan<Memo, Input> {
  const ours = hosts.filter(({ facts }) => facts.owner === markText(mark));
  const unmarked = hosts.filter((host) => !ours.includes(host) && host.facts.hasService);
  const groups = goal.intent === "orphan" ? [ours.map(unmark)] : resets(ours);
  return {
    stages: groups.map((actions) => ({ actions, concurrency: CONCURRENCY })),
    memo: memo ?? { format: 1, hosts: [] },
    outputs: {},
    warnings: [
      ...unreachable.map(({ error }) => `${error.message} It keeps its ownership mark.`),
      ...(goal.intent === "delete" ? unmarked : []).map(
        ({ record }) => `${record.id} runs k0s without this cluster's mark, and is left alone.`,
      ),
    ],
  };
}

export interface Departures {
  /** etcd takes no new member while one is down, so these go before any joins. */
  deadControllers: HostAction[];
  workers: HostAction[];
  liveControllers: HostAction[];
}

export function departuresOf(topology: Topology): Departures {
  const { departing, serving } = topology;
  const controllers = departing.filter(({ record }) => isController(record));
  const isLive = ({ seen }: DepartingHost): boolean => seen?.facts.isApiReady === true && serving.includes(seen);
  return {
    deadControllers: [
      ...controllers.filter((departure) => !isLive(departure)).map((departure) => removal(departure, topology, false)),
      ...evictions(topology),
    ],
    workers: departing
      .filter((departure) => !controllers.includes(departure))
      .map((departure) => removal(departure, topology, true)),
    liveControllers: controllers.filter(isLive).map((departure) => removal(departure, topology, true)),
  };
}

function removal({ record, seen, isOurs }: DepartingHost, topology: Topology, isAfterJoins: boolean): HostAction {
  const { hosts, members, controllers, serving, leader, founder, spec } = topology;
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
    // The keys differ, so that approval to wipe a host does not cover abandoning it, or the reverse.
    key: `${seen ? "remove" : "abandon"}:${id}`,
    timeoutSeconds: TIMEOUT_SECONDS + secondsIn(spec.options.drain.timeout),
  };
}

/** A controller that has lost its disk cannot join again while etcd still counts it. */
function evictions({ controllers, newcomers, departing, leader }: Topology): HostAction[] {
  const counted = [...leader.facts.members.values()];
  return controllers.flatMap((host) => {
    const { address, record, facts } = host;
    const isTaken =
      address !== undefined &&
      counted.includes(address) &&
      !departing.some((departure) => departure.record.joinedAs === address);
    if (!newcomers.includes(host) || facts.hasService || !isTaken) return [];
    const input = { do: "evict", host: record.id, via: leader.record.id, member: address } as const;
    const summary = `Remove the old etcd member of ${record.id}, which has lost its data`;
    return [
      { ...action(input, summary, [{ field: "member", from: address }], "destructive"), key: `evict:${address}` },
    ];
  });
}
