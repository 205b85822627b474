import { channel } from "node:diagnostics_channel";

/** A request as it arrived, or the simulator's own reply to it. An injected fault is neither. */
export type Message = {
  method: string;
  /** With the query. */
  path: string;
  /** Parsed JSON, or the raw text if it is not JSON. */
  body: unknown;
} & ({ kind: "request"; contentType: string | undefined } | { kind: "reply"; status: number });

export const VENDORS = ["digitalocean", "controlplane"] as const;
export type Vendor = (typeof VENDORS)[number];

/** Shared by all of a vendor's simulators in the process, so that an observer need not know who starts them. */
export const TRAFFIC = {
  digitalocean: channel("slipway:simulated-digitalocean"),
  controlplane: channel("slipway:simulated-controlplane"),
};

export function announce(vendor: Vendor, message: Message): void {
  TRAFFIC[vendor].publish(message);
}
