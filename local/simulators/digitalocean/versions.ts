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
