import { isIP } from "node:net";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { settingOf } from "../../../../schemas/kinds/k0s/config.ts";
import { flagValue, kubeletFlags } from "../../../../schemas/kinds/k0s/flags.ts";
import { addressesIn } from "../../../../schemas/kinds/k0s/host.ts";
import { addressOn, candidateAddresses, deviceOf, type Family, familyOf, lacksAddress } from "../host/address.ts";
import { type HostFacts, isMember } from "../host/facts.ts";
import type { SeenHost } from "../observe.ts";
import { parseArguments } from "./settings.ts";

export const isDualStack = ({ k0s }: K0sSpec): boolean => settingOf(k0s.config, "network.dualStack.enabled") === true;

/** Undefined where k0s goes by the controllers' addresses. */
export function primaryFamilyOf({ k0s: { config } }: K0sSpec): Family | undefined {
  const named = settingOf(config, "network.primaryAddressFamily");
  if (named) return named === "IPv6" ? 6 : 4;
  const [external, pods] = [settingOf(config, "api.externalAddress"), settingOf(config, "network.podCIDR")];
  return isIP(String(external)) === 6 || String(pods).includes(":") ? 6 : undefined;
}

/** The address on which the cluster's other hosts reach this one. */
export function addressOf(host: SeenHost, cluster: K0sSpec): string | undefined {
  const { spec, record, facts } = host;
  const [given, login, wanted] = [addressesIn(spec?.privateAddress), record.ssh.address, primaryFamilyOf(cluster)];
  const [first] = given;
  const family = wanted ?? (first && given.length === 1 ? familyOf(first) : 4);
  const kept = keptAddress(host);
  const isChosen = (ip: string): boolean =>
    first ? given.includes(ip) : ip === addressOn(facts, spec?.privateInterface, familyOf(ip));
  if (kept && (!(first || spec?.privateInterface) || isChosen(kept))) return kept;
  if (first) return given.find((ip) => familyOf(ip) === family) ?? addressOn(facts, deviceOf(facts, first), family);
  if (spec?.privateInterface) return addressOn(facts, spec.privateInterface, family);
  const lastResort = isIP(login) && familyOf(login) === (wanted ?? familyOf(login)) ? login : undefined;
  return host.sharedAddress ?? candidateAddresses(facts, login, family)[0] ?? lastResort;
}

/** The cluster knows a host by its address before its join has been confirmed. */
export const hasAddress = (facts: HostFacts): boolean => isMember(facts) || (facts.hasService && facts.hasJoined);

/** A member keeps the address that it joined with for as long as it has it, and a member of etcd for good. */
function keptAddress({ record, facts }: SeenHost): string | undefined {
  if (!hasAddress(facts)) return undefined;
  const { installed } = facts;
  const ofEtcd = installed?.fixed.privateAddress;
  if (ofEtcd) return record.joinedAs ?? ofEtcd;
  const inConfig = settingOf(installed?.config, "api.address")?.toString();
  const known = [record.joinedAs, nodeAddresses(installed?.args)[0], inConfig];
  return known.find((ip) => ip !== undefined && isIP(ip) && !lacksAddress(facts, ip));
}

/** Under dual stack, the node's address of the other family. */
export function otherAddressOf({ spec, record, facts }: SeenHost, address: string): string | undefined {
  const family = familyOf(address) === 4 ? 6 : 4;
  const inUse = nodeAddresses(facts.installed?.args ?? facts.foreign?.args).filter((ip) => deviceOf(facts, ip));
  return (
    [...addressesIn(spec?.privateAddress), ...inUse].find((ip) => familyOf(ip) === family) ??
    addressOn(facts, deviceOf(facts, address), family) ??
    candidateAddresses(facts, record.ssh.address, family)[0]
  );
}

export function nodeAddresses(args: string[] = []): string[] {
  return addressesIn(flagValue(kubeletFlags(parseArguments(args)), "--node-ip"));
}
