import { type Channel, channel } from "node:diagnostics_channel";
import type { VendorName } from "../../schemas/kinds/vendors.ts";

/** A request as it arrived, or the simulator's own reply to it. An injected fault is neither. */
export type TrafficMessage = {
  method: string;
  /** With the query. */
  path: string;
  /** Parsed JSON, or the raw text if it is not JSON. */
  body: unknown;
} & ({ kind: "request"; contentType: string | undefined } | { kind: "reply"; status: number });

/** Shared by all of a vendor's simulators in the process, so that an observer need not know who starts them. */
export const traffic = (vendor: VendorName): Channel => channel(`slipway:simulated-${vendor}`);
