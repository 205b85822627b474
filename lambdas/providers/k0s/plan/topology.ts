import type { Change } from "../../../../schemas/api/plan.ts";
import type { Problem } from "../../../../schemas/api/problem.ts";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { networkProvider } from "../../../../schemas/kinds/k0s/config.ts";
import { isMember } from "../host/facts.ts";
import type { NodeExpectation } from "../input.ts";
import { type ClusterTarget, type Defaults, type HostRecord, isController, markText, runsWorkloads } from "../memo.ts";
import { type Facts, isOursOrClaimed, type ListedHost, type SeenHost, type UnreachableHost } from "../observe.ts";
import type { ReleaseSettings } from "../releases.ts";
import { withValuesAsGiven } from "../secrets.ts";
import { addressOf, isDualStack, otherAddressOf } from "./addresses.ts";
import { asAdopted, asTakenOver } from "./adoption.ts";
import { defaultChanges, defaultsOf, withDefaults } from "./defaults.ts";
import { nodeName, type WantedHost } from "./settings.ts";

/** A host that the cluster has, or had, and the spec does not want. */
export interface DepartingHost {
  record: HostRecord;
  /** Undefined if it does not answer. */
  seen: SeenHost | undefined;
  isOurs: boolean;
}

/** The hosts, sorted by their part in the plan. Every phase reads it. */
export interface Topology
  extends Pick<Facts, "version" | "database" | "hasNewManifestSecrets" | "chartValues" | "manifests" | "account"> {
  target: ClusterTarget;
  /** With the defaults filled in. */
  spec: K0sSpec;
  defaults: Defaults | undefined;
  shownDefaults: Change[];
  releases: ReleaseSettings;
  mark: string;
  /** The wanted hosts that answer, in the spec's order. Each is a member or a newcomer. */
  hosts: WantedHost[];
  members: WantedHost[];
  newcomers: WantedHost[];
  /** The newcomers that were members, and have to join again because their certificates have ended. */
  expired: WantedHost[];
  controllers: WantedHost[];
  /** Wanted members that do not answer. */
  unreachable: UnreachableHost[];
  departing: DepartingHost[];
  /** The controllers that are in the cluster and answer, wanted or not. */
  serving: SeenHost[];
  /** The controller to ask: a ready one that stays, where there is one. */
  leader: SeenHost;
  /** The wanted controller that starts a new cluster, and that a kubeconfig names. */
  founder: HostRecord;
}

export function buildTopology(
  target: ClusterTarget,
  written: K0sSpec,
  observed: Facts,
  releases: ReleaseSettings,
): Topology {
  const defaults = defaultsOf(target, written, observed);
  const spec = withDefaults(written, defaults);
  const mark = markText(target.mark);
  const unwanted: DepartingHost[] = [
    ...observed.hosts
      .filter((host) => !host.spec)
      .map((seen) => ({ record: seen.record, seen, isOurs: seen.facts.owner === mark })),
    ...observed.unreachable
      .filter((host) => !host.spec)
      .map(({ record }) => ({ record, seen: undefined, isOurs: false })),
  ];
  const identityOf = ({ seen, record }: DepartingHost): string | undefined => seen?.facts.identity ?? record.identity;
  const hosts = observed.hosts.flatMap((seen) => {
    const former = seen.facts.identity
      ? unwanted.find((departure) => identityOf(departure) === seen.facts.identity)
      : undefined;
    return wantedHost(target, spec, former ? movedFrom(former.record, seen) : seen, observed) ?? [];
  });
  const identities = new Set(hosts.map(({ facts }) => facts.identity));
  // The same machine at a new address is not leaving. Nor is one that never had anything of this cluster's.
  const departing = unwanted.filter(
    (departure) =>
      !(identityOf(departure) && identities.has(identityOf(departure))) &&
      (departure.isOurs || departure.record.joinedAs || !departure.seen),
  );

  const expired = hosts.filter(
    ({ record, facts }) => !isController(record) && facts.hasKubeletCertExpired && facts.owner === mark,
  );
  const members = hosts.filter(
    (host) => isMember(host.facts) && isOursOrClaimed(target, host.facts) && !expired.includes(host),
  );
  const controllers = hosts.filter(({ record }) => isController(record));
  const staying = controllers.filter((host) => members.includes(host));
  const going = departing.flatMap(({ seen, isOurs }) =>
    seen && isOurs && isController(seen.record) && isMember(seen.facts) ? seen : [],
  );
  const serving = [...staying, ...going.filter(({ facts }) => !facts.isLeaving)];
  const unreachable = observed.unreachable.filter((host) => host.spec);

  const candidates = [...controllers, ...unreachable].map(({ record }) => record).filter(isController);
  const founder = candidates.find(({ id }) => id === target.memo?.founder) ?? staying[0]?.record ?? candidates[0];
  const leader =
    serving.find(({ facts }) => facts.isApiReady) ?? serving[0] ?? controllers.find(({ record }) => record === founder);
  if (founder === undefined || leader === undefined) throw new Error("A cluster without a controller was accepted.");
  const newcomers = hosts.filter((host) => !members.includes(host));
  return {
    ...observed,
    target,
    spec,
    defaults,
    shownDefaults: defaultChanges(written, defaults),
    releases,
    mark,
    hosts,
    members,
    newcomers,
    expired,
    controllers,
    unreachable,
    departing,
    serving,
    leader,
    founder,
  };
}

function movedFrom(former: HostRecord, seen: SeenHost): SeenHost {
  return { ...seen, known: former, record: { ...former, ...seen.record } };
}

function wantedHost(
  target: ClusterTarget,
  cluster: K0sSpec,
  seen: SeenHost,
  { chartValues }: Facts,
): WantedHost | undefined {
  const { spec, index, facts, record } = seen;
  if (spec === undefined || index === undefined) return undefined;
  const address = addressOf(seen, cluster);
  const otherAddress =
    address && isDualStack(cluster) && runsWorkloads(record) ? otherAddressOf(seen, address) : undefined;
  const installed = facts.installed && {
    ...facts.installed,
    config: withValuesAsGiven(facts.installed.config, chartValues),
  };
  const host = { ...seen, facts: { ...facts, installed }, spec, index, address, otherAddress };
  if (facts.owner === markText(target.mark) || !isOursOrClaimed(target, facts)) return host;
  if (facts.owner !== undefined) return asTakenOver(host, cluster);
  return facts.foreign ? asAdopted(host, cluster, chartValues) : host;
}

export function expectedNode(host: WantedHost, { options, k0s }: K0sSpec): NodeExpectation | undefined {
  if (!runsWorkloads(host.record)) return undefined;
  const name = nodeName(host);
  if (!options.wait.enabled) return { name, until: "registered" };
  const hasOwnNetwork = networkProvider(k0s.config) === "custom";
  return { name, until: hasOwnNetwork ? "ready-but-for-network" : "ready" };
}

/** What is wrong with a member, if anything. */
export function healthProblem(host: WantedHost, { leader, spec }: Topology): string | undefined {
  if (isController(host.record) && !host.facts.isApiReady) return `the API server on ${host.record.id} is not ready`;
  const node = expectedNode(host, spec);
  return node?.until === "ready" && !isNodeReady(leader, node.name) ? `node ${node.name} is not Ready` : undefined;
}

export function isNodeReady({ facts }: SeenHost, name: string): boolean {
  return facts.nodes.get(name)?.isReady ?? false;
}

export type Refusal = [applies: boolean, message: string, remedy: string];

export function problemsOf({ record }: ListedHost, refusals: Refusal[]): Problem[] {
  return refusals.filter(([applies]) => applies).map(([, message, remedy]) => ({ host: record.id, message, remedy }));
}

/** A controller that is still in the cluster when all else is done. */
export function remainingController({ leader, founder }: Topology): string {
  return leader.spec ? leader.record.id : founder.id;
}
