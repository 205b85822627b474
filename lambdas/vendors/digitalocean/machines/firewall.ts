import { isSame } from "../../../../schemas/values/diff.ts";
import { isPrivate } from "../../../../schemas/values/ranges.ts";
import type { FirewallRules, Things } from "../../machines/driver.ts";
import type { Firewall } from "./wire.ts";

// A cloud firewall guards the private network too, and lets nothing out without a rule.

const ANYWHERE = ["0.0.0.0/0", "::/0"];
const PROTOCOLS = ["icmp", "tcp", "udp"];
const ALL_PORTS = "0";

/** It has every field, since a PUT resets what it leaves out. */
export function firewallRequest(name: string, tag: string, { openings, range }: FirewallRules): object {
  const everything = PROTOCOLS.map((protocol) => ({ protocol, ports: ALL_PORTS }));
  return {
    name,
    tags: [tag],
    droplet_ids: [],
    inbound_rules: [
      ...openings.map(({ port, sources }) => ({
        protocol: "tcp",
        ports: String(port),
        sources: { addresses: sources },
      })),
      ...everything.map((rule) => ({ ...rule, sources: { addresses: [range] } })),
    ],
    outbound_rules: everything.map((rule) => ({ ...rule, destinations: { addresses: ANYWHERE } })),
  };
}

type Rule = Pick<Firewall["inbound_rules"][number], "protocol" | "ports" | "sources">;

export function readFirewall(firewall: Firewall, tag: string): Things["firewall"] {
  const { id, name, status, tags, droplet_ids, inbound_rules: inbound } = firewall;
  const outbound = firewall.outbound_rules.map(({ destinations, ...rule }) => ({ ...rule, sources: destinations }));
  const isOpening = (rule: Rule): boolean =>
    rule.protocol === "tcp" && /^[1-9]\d*$/.test(rule.ports ?? "") && hasOnlyAddresses(rule);
  const inside = inbound.filter((rule) => !isOpening(rule));
  const range = inside[0]?.sources.addresses[0] ?? "";
  const isAsSet =
    status !== "failed" &&
    isSame(tags, [tag]) &&
    droplet_ids.length === 0 &&
    allowsEverything(outbound, ANYWHERE) &&
    allowsEverything(inside, [range]) &&
    !range.includes(":") &&
    isPrivate(range);
  const openings = inbound
    .filter(isOpening)
    .map(({ ports, sources }) => ({ port: Number(ports), sources: sources.addresses.map(asRange) }));
  return { id, name, openings, isAltered: !isAsSet };
}

function hasOnlyAddresses({ sources: { addresses: _, ...others } }: Rule): boolean {
  return Object.values(others)
    .flat()
    .every((peer) => peer === null);
}

function allowsEverything(rules: Rule[], addresses: string[]): boolean {
  const isWhole = (rule: Rule): boolean =>
    (rule.ports || ALL_PORTS) === ALL_PORTS &&
    hasOnlyAddresses(rule) &&
    isSame(rule.sources.addresses.toSorted(), addresses);
  return rules.every(isWhole) && isSame(rules.map(({ protocol }) => protocol).sort(), PROTOCOLS);
}

function asRange(address: string): string {
  if (address.includes("/")) return address;
  return `${address}/${address.includes(":") ? 128 : 32}`;
}
