import type { FieldProblem } from "../../../schemas/api/problem.ts";
import type { Mark } from "../../engine/provider.ts";

// All that Slipway needs of a vendor of machines. Every argument and result is plain JSON.

/** One cluster's part of an account. A driver sees, changes and deletes only what belongs to it. */
export interface Scope {
  mark: Mark;
  location: string;
  /**
   * Starts every name: at most 33 lower-case letters, digits and hyphens, which end with the first 8 of the resource's
   * ID. Anything but a machine is named `PREFIX-SORT`.
   */
  prefix: string;
}

/** A TCP port that is open to these ranges. */
export interface Opening {
  port: number;
  sources: string[];
}

export interface FirewallRules {
  /** From outside. Everything else from there is dropped, and everything may go out. */
  openings: Opening[];
  /** The private network, all of whose traffic is let in. */
  range: string;
}

interface Thing {
  id: string;
  name: string;
}

/** What exists, by its sort. */
export interface Things {
  key: Thing;
  network: Thing & { range: string };
  placement: Thing;
  firewall: Thing & {
    openings: Opening[];
    /** Its other rules, or the machines that it guards, are not as the driver sets them. */
    isAltered: boolean;
  };
  /** It has no address until it works. `targets` are machines' IDs. */
  balancer: Thing & { address?: string | undefined; targets: string[] };
  machine: Thing & {
    /** `busy` is any state between the two, such as starting, migrating or being deleted. */
    state: "running" | "off" | "busy";
    publicAddress?: string | undefined;
    privateAddress?: string | undefined;
  };
}
export type Sort = keyof Things;

/** What to make, by its sort. */
export interface Orders {
  key: { publicKey: string };
  /** Without a range, the driver takes a free /20 in 10.16.0.0/12. */
  network: { range?: string | undefined };
  placement: Record<never, never>;
  /** It guards every machine of the scope, from that machine's first second. */
  firewall: FirewallRules;
  /** It passes TCP on to the same ports over the private network, to the targets whose first port is open. */
  balancer: { networkId: string; ports: number[] };
  machine: {
    size: string;
    /** Without one, Ubuntu 24.04. */
    image?: string | undefined;
    userData: string;
    keyId: string;
    networkId: string;
    firewallId: string;
    placementId?: string | undefined;
  };
}

export interface Offer {
  /** Each path is `["location"]`, `["sizes", SIZE]` or `["images", IMAGE]`. */
  problems: FieldProblem[];
  /** For a month, with the public address, by size. */
  prices: Record<string, number>;
  balancerPrice: number;
  /** Such as EUR. None stands for US dollars. */
  currency?: string | undefined;
  /** How many more machines the account may have, if the vendor says. */
  room?: number | undefined;
}

export interface Leftovers {
  /** What the cluster has made by itself and that bills, such as "volume pvc-1 (10 GB)". */
  billed: string[];
  /** Completes "The network stays, because". */
  whyNetworkStays?: string | undefined;
}

export interface Driver {
  offer(wanted: { size: string; image?: string | undefined }[]): Promise<Offer>;
  /** One request, up to a page. It may lag. */
  list<S extends Sort>(sort: S): Promise<Things[S][]>;
  /** Null only if the vendor says that there is no such thing. One of another scope is an error. */
  get<S extends Sort>(sort: S, id: string): Promise<Things[S] | null>;
  /** Gives the ID, and does not wait. Any error but an `UnansweredError` means that nothing was made. */
  create<S extends Sort>(sort: S, name: string, order: Orders[S]): Promise<string>;
  /** Does not wait. It is no error if the thing is gone. One that is still in use is a transient error. */
  delete(sort: Sort, id: string): Promise<void>;
  setRules(firewallId: string, rules: FirewallRules): Promise<void>;
  setTargets(balancerId: string, machineIds: string[]): Promise<void>;
  /** Starts a machine that is off, and cuts the power of one that is running for a moment. */
  restart(machineId: string): Promise<void>;
  leftovers(networkId: string | null, machineIds: string[]): Promise<Leftovers>;
}
