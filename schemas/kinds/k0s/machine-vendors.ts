import type { Vendor } from "../definition.ts";
import { DIGITALOCEAN } from "../digitalocean/kind.ts";

export const HETZNER = {
  name: "hetzner",
  api: { variable: "HETZNER_API_URL", prop: "hetznerApiUrl", default: "https://api.hetzner.cloud/v1" },
  tokenVariable: "HCLOUD_TOKEN",
} as const satisfies Vendor;

export const MACHINE_VENDORS = [HETZNER, DIGITALOCEAN] as const;
export type MachineVendor = (typeof MACHINE_VENDORS)[number]["name"];
export const MACHINE_VENDOR_NAMES = MACHINE_VENDORS.map(({ name }) => name);
