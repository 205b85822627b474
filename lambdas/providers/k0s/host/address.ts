import { BlockList, isIP, SocketAddress } from "node:net";
import type { MachineFacts } from "./facts.ts";

export type Family = 4 | 6;

const PRIVATE = new BlockList();
PRIVATE.addSubnet("10.0.0.0", 8);
PRIVATE.addSubnet("172.16.0.0", 12);
PRIVATE.addSubnet("192.168.0.0", 16);
PRIVATE.addSubnet("fc00::", 7, "ipv6");

export const familyOf = (ip: string): Family => (isIP(ip) === 6 ? 6 : 4);

export const isPrivate = (ip: string): boolean => PRIVATE.check(ip, `ipv${familyOf(ip)}`);

/** The interface that has an address, however that is spelled. */
export function deviceOf({ addresses }: MachineFacts, ip: string): string | undefined {
  const spelled = isIP(ip) === 6 ? new SocketAddress({ address: ip, family: "ipv6" }).address : ip;
  return addresses.find((entry) => entry.ip === spelled)?.device;
}

/** False if the host reported no address of that family at all, since then nothing is known. */
export function lacksAddress(facts: MachineFacts, ip: string): boolean {
  return deviceOf(facts, ip) === undefined && facts.addresses.some((entry) => familyOf(entry.ip) === familyOf(ip));
}

/** An interface's first address. Later ones are floating or virtual. */
export function addressOn({ addresses }: MachineFacts, device: string | undefined, family: Family): string | undefined {
  return addresses.find((entry) => entry.device === device && familyOf(entry.ip) === family)?.ip;
}

/** The addresses on which other hosts might reach this one, best first. `login` is where Slipway does. */
export function candidateAddresses(facts: MachineFacts, login: string, family: Family): string[] {
  const connection = familyOf(login) === family && deviceOf(facts, login) ? [login] : [];
  const firsts = facts.addresses.flatMap(({ device, isVirtual }) =>
    isVirtual ? [] : (addressOn(facts, device, family) ?? []),
  );
  const byDefault = addressOn(facts, facts.defaultDevice, family) ?? [];
  return [...new Set([[...connection, ...firsts].filter(isPrivate), connection, byDefault].flat())];
}
