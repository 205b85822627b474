import { DAY } from "../../../engine/clock.ts";
import { type Certificate, isExpiring } from "../host/certificates.ts";
import type { HostFacts } from "../host/facts.ts";
import { action, type HostAction } from "./actions.ts";
import { unknownEtcdMembers } from "./refusals/quorum.ts";
import type { WantedHost } from "./settings.ts";
import { expectedNode, isNodeReady, type Topology } from "./topology.ts";

// k0s issues a controller's certificates only when it starts, and by default they last a year.

/** The share of their life that is left when they are renewed. */
const DUE = 1 / 3;
/** A restart waits until this share is left if it would cost the quorum, or put someone's edit into effect. */
const URGENT = 1 / 10;
/** How early to report a certificate that a restart cannot renew. */
const NOTICE = 30 * DAY;

export function isRenewalDue({ certificates, now, hasKubeletCertExpired }: HostFacts, share = DUE): boolean {
  return (
    hasKubeletCertExpired ||
    certificates.some((certificate) => certificate.isRenewable && isExpiring(certificate, now, share))
  );
}

export interface Renewals {
  /** Of controllers whose certificates have ended. None of them is ready until a quorum has new ones. */
  together: HostAction[];
  inTurn: HostAction[];
}

export function renewalsOf(topology: Topology): Renewals {
  const { controllers, members, serving, unreachable } = topology;
  const ours = controllers.filter((host) => members.includes(host));
  const ready = serving.filter(({ spec, facts }) => spec && facts.isApiReady).map(({ record }) => record.id);
  const areAllUp =
    serving.every(({ facts }) => facts.isApiReady) &&
    unreachable.every(({ record }) => record.role === "worker") &&
    unknownEtcdMembers(topology).length === 0;
  const shareFor = ({ facts }: WantedHost): number => (areAllUp && facts.edited.length === 0 ? DUE : URGENT);
  const ended = ours.filter(({ facts }) => !facts.isApiReady && isRenewalDue(facts, 0));
  const due = ours.filter(
    (host) => !ended.includes(host) && host.facts.isRunning && isRenewalDue(host.facts, shareFor(host)),
  );
  return {
    together: ended.map((host) => renewal(host, topology, [])),
    inTurn: due.map((host) => renewal(host, topology, ready)),
  };
}

function renewal(host: WantedHost, { spec, leader }: Topology, ready: string[]): HostAction {
  const { record, facts } = host;
  const { id } = record;
  // A node that is unwell for another reason must not hold up the other controllers' turns.
  const expected = expectedNode(host, spec);
  const node =
    expected && ({ ...expected, until: isNodeReady(leader, expected.name) ? "ready" : "registered" } as const);
  const input = {
    do: "renew",
    host: id,
    peers: ready.includes(id) ? ready.filter((peer) => peer !== id) : [],
    node,
  } as const;
  const changes = [{ field: "certificatesExpireAt", from: earliestExpiry(facts.certificates) }];
  return {
    ...action(input, `Restart ${id}, to renew its certificates`, changes),
    // One key, so that a restart which renews nothing is not repeated.
    key: `renew:${id}`,
    // Whether a controller that someone has stopped is started is for the drift policy to say.
    upkeep: facts.isRunning,
  };
}

export function earliestExpiry(certificates: Certificate[]): string | undefined {
  if (certificates.length === 0) return undefined;
  return new Date(Math.min(...certificates.map(({ endsAt }) => endsAt))).toISOString();
}

/**
 * Reports certificates that have expired, and those that soon will and that a restart cannot renew: a CA, or one whose
 * CA's key is not on the host.
 */
export function certificateProblem({ record, facts: { certificates, now } }: WantedHost): string | undefined {
  const stuck = certificates.find(
    (certificate) => !certificate.isRenewable && isExpiring(certificate, now, DUE) && certificate.endsAt - now < NOTICE,
  );
  if (stuck)
    return `pki/${stuck.name}.crt on ${record.id} is valid only until ${earliestExpiry([stuck])} and has to be replaced by hand`;
  const ended = certificates.filter(({ endsAt }) => endsAt <= now);
  return ended.length > 0 ? `the certificates of ${record.id} ended at ${earliestExpiry(ended)}` : undefined;
}
