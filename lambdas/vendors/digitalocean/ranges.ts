import { BlockList } from "node:net";
import type { Cluster } from "./wire.ts";

// A range is an IPv4 address, with or without a prefix length.

const PRIVATE = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
/** What clusters get that are not VPC-native. */
const OVERLAY = "10.244.0.0/16,10.245.0.0/16";

function contains(outer: string, inner: string): boolean {
  const [[base = "", length = 32], [address = "", innerLength = 32]] = [outer.split("/"), inner.split("/")];
  const list = new BlockList();
  list.addSubnet(base, Number(length));
  return Number(length) <= Number(innerLength) && list.check(address);
}

export const isPrivate = (range: string): boolean => PRIVATE.some((outer) => contains(outer, range));

export const overlap = (a: string, b: string): boolean => contains(a, b) || contains(b, a);

/** A VPC-native cluster's ranges, which nothing else in the account may use. */
export function routedRanges({ cluster_subnet: pods, service_subnet: services }: Cluster): string[] {
  return pods && services && `${pods},${services}` !== OVERLAY ? [pods, services] : [];
}
