import { BlockList } from "node:net";

// A range is an IPv4 address, with or without a prefix length. Only `canonical` takes IPv6 too.

const PRIVATE = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];

function contains(outer: string, inner: string): boolean {
  const [[base = "", length = 32], [address = "", innerLength = 32]] = [outer.split("/"), inner.split("/")];
  const list = new BlockList();
  list.addSubnet(base, Number(length));
  return Number(length) <= Number(innerLength) && list.check(address);
}

export const isPrivate = (range: string): boolean => PRIVATE.some((outer) => contains(outer, range));

export const overlap = (a: string, b: string): boolean => contains(a, b) || contains(b, a);

const shortest = (ipv6: string): string => new URL(`http://[${ipv6}]`).hostname.slice(1, -1);

/** A valid range as vendors give it back: without host bits, and with IPv6 in its shortest form. */
export function canonical(range: string): string {
  const [address = "", length] = range.split("/");
  if (length === undefined) return range;
  const masked = (parts: number[], width: number): number[] =>
    parts.map((part, index) => part - (part % 2 ** Math.max(0, (index + 1) * width - Number(length))));
  if (!address.includes(":")) return `${masked(address.split(".").map(Number), 8).join(".")}/${length}`;
  const [head = [], tail = []] = shortest(address)
    .split("::")
    .map((half) => half.split(":").map((group) => Number(`0x0${group}`)));
  const groups = masked([...head, ...Array<number>(8 - head.length - tail.length).fill(0), ...tail], 16);
  return `${shortest(groups.map((group) => group.toString(16)).join(":"))}/${length}`;
}
