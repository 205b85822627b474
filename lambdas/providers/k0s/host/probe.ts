import type { Remote } from "../../../vendors/ssh/remote.ts";
import type { HostRecord } from "../memo.ts";
import { pairsIn } from "./facts.ts";
import type { Host } from "./host.ts";

export interface Port {
  address: string;
  port: number;
  isUdp?: boolean | undefined;
}

/** A refusal shows that the way is clear, unless something listens there. UDP gives no answer, and is only "sent". */
type PortState = "open" | "refused" | "lost" | "sent" | "unknown";

export interface ProbeResults {
  stateOf(target: Port): PortState;
  /** The host's own address on the way there. */
  sourceFor(address: string): string | undefined;
  /** How many datagrams the host has ever been sent, if it can tell. */
  datagrams: number | undefined;
}

/** How many are sent to a UDP port. */
export const DATAGRAMS = 20;

/** Has a host try some ports. */
export async function probe(remote: Remote, record: HostRecord, host: Host, targets: Port[]): Promise<ProbeResults> {
  const sections = await remote.run(record, {
    purpose: "try the other hosts' ports",
    ...host.probe(targets),
    seconds: 480,
  });
  const table = (name: string): Map<string, string> => pairsIn(sections.get(name) ?? "", /^(.+) (\S+)$/gm);
  const [states, sources] = [table("ports"), table("sources")];
  return {
    stateOf: (target) =>
      (["open", "refused", "lost", "sent"] as const).find((known) => known === states.get(formatPort(target))) ??
      "unknown",
    sourceFor: (address) => sources.get(address),
    datagrams: sections.get("datagrams") ? Number(sections.get("datagrams")) : undefined,
  };
}

/** How a script is given a target, and names it in its answer. */
export const formatPort = ({ address, port, isUdp }: Port): string => `${isUdp ? "udp" : "tcp"} ${address} ${port}`;
