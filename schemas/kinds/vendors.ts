import { DEFINITIONS } from "./registry.ts";

/** Its type is left to inference, so that the construct's published types get the literals and need no zod. */
export const VENDORS = [
  ...new Set([
    ...Object.values(DEFINITIONS).flatMap((kind) => ("vendor" in kind ? [kind.vendor] : [])),
    ...DEFINITIONS.K0sCluster.vendorChoice.vendors,
  ]),
];

export type VendorName = (typeof VENDORS)[number]["name"];
export const VENDOR_NAMES = VENDORS.map(({ name }) => name);

export const DEFAULT_CREDENTIAL = "default";

export interface CredentialRef {
  provider: VendorName;
  name: string;
}
