import { providerOf } from "./cluster-status.ts";
import { invalidAt } from "./errors.ts";
import type { World } from "./state.ts";
import { type Fields, type Kind, valueAt, type WireObject } from "./wire.ts";

const FIXED: Partial<Record<Kind, string[]>> = { location: ["provider", "region"], secret: ["type"] };
const FIXED_NETWORKS = ["networking.serviceNetwork", "networking.podNetwork"];
const FIXED_BY_PROVIDER: Record<string, string[]> = {
  aws: ["region", "vpcId"],
  azure: ["location", "subscriptionId", "resourceGroup", "networkId"],
  digitalocean: ["region", "vpcId"],
  ephemeral: ["location"],
  gcp: ["region", "network"],
  generic: ["location"],
  hetzner: ["region", "networkId"],
  lambdalabs: ["region"],
  linode: ["region", "vpcId"],
  oblivus: ["datacenter"],
  paperspace: ["region"],
  triton: ["location", "privateNetworkId"],
};
const BYOK_LOCATION = "spec.addOns.byok.location";

export function checkFixedFields(world: World, kind: Kind, before: WireObject, after: Fields): void {
  const paths = ["name", ...(FIXED[kind] ?? [])];
  if (kind === "mk8s") {
    const { key } = providerOf(before);
    if (providerOf(after).key !== key) throw invalidAt("spec.provider", "cannot be changed");
    checkUpgrade(world, String(valueAt(before, "spec.version")), String(valueAt(after, "spec.version")));
    paths.push(...[...(FIXED_BY_PROVIDER[key] ?? []), ...FIXED_NETWORKS].map((path) => `spec.provider.${key}.${path}`));
    // The add-on itself may come and go.
    if (valueAt(before, BYOK_LOCATION) && valueAt(after, BYOK_LOCATION)) paths.push(BYOK_LOCATION);
  }
  const changed = paths.find((path) => valueAt(before, path) !== valueAt(after, path));
  if (changed) throw invalidAt(changed, "cannot be changed");
}

function checkUpgrade({ settings }: World, from: string, to: string): void {
  if (to.localeCompare(from, "en", { numeric: true }) < 0) {
    throw invalidAt("spec.version", `cannot be lowered from ${from} to ${to}`);
  }
  const minor = (version: string) => Number(version.split(".")[1]);
  if (settings.quirks.skippedMinor === "refused" && minor(to) > minor(from) + 1) {
    throw invalidAt("spec.version", `cannot skip a minor version between ${from} and ${to}`);
  }
}
