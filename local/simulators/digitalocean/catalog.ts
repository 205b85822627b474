/** What is on sale, and where. Prices and availability are illustrative. */

export const REGIONS = [
  { slug: "nyc1", name: "New York 1" },
  { slug: "nyc3", name: "New York 3" },
  { slug: "ams3", name: "Amsterdam 3" },
  { slug: "fra1", name: "Frankfurt 1" },
  { slug: "lon1", name: "London 1" },
  { slug: "sfo2", name: "San Francisco 2" },
  { slug: "sfo3", name: "San Francisco 3" },
  { slug: "sgp1", name: "Singapore 1" },
  { slug: "tor1", name: "Toronto 1" },
  { slug: "blr1", name: "Bangalore 1" },
  { slug: "syd1", name: "Sydney 1" },
];

type Gpu = { vendor: "nvidia" | "amd"; model: string; count: number; fabric?: boolean };
type SizeRow = [slug: string, vcpus: number, memoryGiB: number, diskGiB: number, monthlyPrice: number, gpu?: Gpu];

const GPU_REGIONS = ["nyc1", "nyc3", "ams3", "tor1"];
const BILLED_HOURS_A_MONTH = 672;

const SIZE_TABLE: SizeRow[] = [
  ["s-1vcpu-1gb", 1, 1, 25, 6],
  ["s-1vcpu-2gb", 1, 2, 50, 12],
  ["s-2vcpu-2gb", 2, 2, 60, 18],
  ["s-2vcpu-4gb", 2, 4, 80, 24],
  ["s-4vcpu-8gb", 4, 8, 160, 48],
  ["s-8vcpu-16gb", 8, 16, 320, 96],
  ["c-2", 2, 4, 25, 42],
  ["c-4", 4, 8, 50, 84],
  ["c-8", 8, 16, 100, 168],
  ["g-2vcpu-8gb", 2, 8, 25, 63],
  ["g-4vcpu-16gb", 4, 16, 50, 126],
  ["m-2vcpu-16gb", 2, 16, 50, 84],
  ["m-4vcpu-32gb", 4, 32, 100, 168],
  ["gpu-h100x1-80gb", 20, 240, 720, 2278, { vendor: "nvidia", model: "nvidia_h100", count: 1 }],
  ["gpu-h100x8-640gb", 160, 1920, 2046, 16074, { vendor: "nvidia", model: "nvidia_h100", count: 8, fabric: true }],
  ["gpu-mi300x1-192gb", 20, 240, 720, 1337, { vendor: "amd", model: "amd_mi300x", count: 1 }],
];

export const SIZES = SIZE_TABLE.map(([slug, vcpus, memoryGiB, diskGiB, monthlyPrice, gpu]) => {
  return { slug, vcpus, memoryGiB, diskGiB, monthlyPrice, gpu };
});
export type CatalogSize = (typeof SIZES)[number];

/** Not every Droplet size can be a node, which is why clients must take sizes from the Kubernetes options. */
export const NODE_SIZES = SIZES.filter((size) => size.memoryGiB >= 2);

export function nodeSize(slug: string): CatalogSize | undefined {
  return NODE_SIZES.find((size) => size.slug === slug);
}

export function regionsOf(size: CatalogSize): string[] {
  return size.gpu ? GPU_REGIONS : REGIONS.map((region) => region.slug);
}

export function describeSize(size: CatalogSize): object {
  return {
    slug: size.slug,
    description: size.gpu ? "GPU" : "Droplet",
    vcpus: size.vcpus,
    memory: size.memoryGiB * 1024,
    disk: size.diskGiB,
    transfer: 4,
    price_monthly: size.monthlyPrice,
    price_hourly: Number((size.monthlyPrice / BILLED_HOURS_A_MONTH).toFixed(5)),
    regions: regionsOf(size),
    available: true,
    gpu_info: size.gpu && { count: size.gpu.count, model: size.gpu.model },
  };
}

export function describeRegion(slug: string): object {
  return {
    ...REGIONS.find((region) => region.slug === slug),
    available: true,
    features: ["backups", "ipv6", "metadata", "storage"],
    sizes: SIZES.filter((size) => regionsOf(size).includes(slug)).map((size) => size.slug),
  };
}

export const INITIAL_VERSIONS = [
  "1.36.1-do.0",
  "1.35.4-do.1",
  "1.35.2-do.0",
  "1.34.7-do.1",
  "1.33.10-do.1",
  "1.33.9-do.2",
  "1.33.1-do.2",
  "1.32.13-do.1",
  "1.32.10-do.0",
];

export const VERSION_SLUG = /^\d+\.\d+\.\d+-do\.\d+$/;

const numerically = new Intl.Collator("en", { numeric: true }).compare;

export function newestFirst(slugs: string[]): string[] {
  return slugs.toSorted((a, b) => numerically(b, a));
}

export function minorOf(slug: string): number {
  return Number(slug.split(".")[1]);
}

/** Create takes a full slug, a minor such as `1.33`, or `latest`. */
export function resolveVersion(offered: string[], requested: string): string | undefined {
  const isMinor = /^\d+\.\d+$/.test(requested);
  return newestFirst(offered).find(
    (slug) => requested === "latest" || slug === requested || (isMinor && slug.startsWith(`${requested}.`)),
  );
}

/** The next minor opens up only from the newest patch of the current one. */
export function upgradeTargets(offered: string[], current: string): string[] {
  const newer = newestFirst(offered).filter((slug) => numerically(slug, current) > 0);
  const patches = newer.filter((slug) => minorOf(slug) === minorOf(current));
  return patches.length > 0 ? patches : newer.filter((slug) => minorOf(slug) === minorOf(current) + 1);
}

export function describeVersion(slug: string): object {
  return {
    slug,
    kubernetes_version: slug.replace(/-do\.\d+$/, ""),
    supported_features: ["cluster-autoscaler", "docr-integration", "token-authentication"],
  };
}
