import { SlipwayError, TransientError } from "../../../engine/errors.ts";
import { DATAGRAMS, type Port, type ProbeResults, probe } from "../host/probe.ts";
import type { NeededPort, PortChecks } from "../input.ts";
import type { HostSession } from "./session.ts";

const BALANCER_PATIENCE_SECONDS = 120;

/**
 * etcd counts a new member from the moment that it asks to join, so one that then cannot talk to the others may take
 * the quorum with it. A node behind a blocked port either never registers, or turns Ready and serves no pod.
 */
export async function requireOpenPorts(
  session: HostSession,
  joiner: string,
  { outward, inward }: PortChecks,
): Promise<void> {
  const tryFrom = (id: string, targets: Port[]): Promise<ProbeResults> =>
    probe(session.remote, session.host(id), session.on(session.host(id)), targets);
  const having = <Target extends Port>(state: string, found: ProbeResults, targets: Target[]): Target[] =>
    targets.filter((target) => found.stateOf(target) === state);

  const found = await tryFrom(joiner, outward);
  refuse(joiner, joiner, having("lost", found, outward));

  // A refused connection may only mean that nothing listens yet. It counts as blocked if another host gets through, and
  // this one still does not.
  for (const target of having("refused", found, outward)) {
    if (target.witness === undefined || (await tryFrom(target.witness, [target])).stateOf(target) !== "open") continue;
    refuse(joiner, joiner, having("refused", await tryFrom(joiner, [target]), [target]));
  }

  let { datagrams } = found;
  for (const { from, ports } of inward) {
    const seen = await tryFrom(from, ports);
    refuse(from, joiner, having("lost", seen, ports));
    // Nothing answers UDP yet, so the joiner counts what arrives.
    const sent = having("sent", seen, ports);
    if (sent.length === 0 || datagrams === undefined) continue;
    const expected = datagrams + (sent.length - 0.5) * DATAGRAMS;
    ({ datagrams } = await tryFrom(joiner, []));
    if ((datagrams ?? expected) < expected) refuse(from, joiner, sent);
  }
}

function refuse(from: string, joiner: string, blocked: NeededPort[]): void {
  if (blocked.length === 0) return;
  const places = blocked.map(({ address, port, isUdp }) => `${address} on ${isUdp ? "UDP " : ""}port ${port}`);
  const message = `${from} cannot reach ${places.join(", or ")}, so ${joiner} has not been joined.`;
  const details = {
    host: joiner,
    remedy:
      "Open that port between the hosts, or set privateAddress to a network that they share. Then carry on with: slipway reconcile",
  };
  throw blocked.every(({ isBalanced }) => isBalanced)
    ? new TransientError("PortBlocked", message, { ...details, patienceSeconds: BALANCER_PATIENCE_SECONDS })
    : new SlipwayError("PortBlocked", message, details);
}
