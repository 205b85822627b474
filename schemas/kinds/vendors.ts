import { DEFINITIONS } from "./registry.ts";

const ALL = Object.values(DEFINITIONS);

/** Its type is left to inference, so that the construct's published types get the literals and need no zod. */
export const VENDORS = [
  ...new Set([
    ...ALL.flatMap((kind) => ("vendor" in kind ? [kind.vendor] : [])),
    ...ALL.flatMap((kind) => ("vendorChoice" in kind ? kind.vendorChoice.vendors : [])),
  ]),
];

export type VendorName = (typeof VENDORS)[number]["name"];
export const VENDOR_NAMES = VENDORS.map(({ name }) => name);

export const DEFAULT_CREDENTIAL = "default";

export interface CredentialRef {
  provider: VendorName;
  name: string;
}
