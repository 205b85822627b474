import coerce from "semver/functions/coerce.js";

const parse = (version: string | undefined) => coerce(version, { includePrerelease: true, loose: true });
const isMinor = (version: string): boolean => /^v?\d+\.\d+$/.test(version);

/**
 * Orders versions as semver does, which reads DigitalOcean's `-do.N` as a pre-release, and then by k0s's `+k0s.N`.
 * Only what both versions state counts: "1.33" equals every 1.33.x, and "latest" equals anything.
 */
export function compareVersions(a: string, b: string): number {
  const [one, other] = [parse(a), parse(b)];
  if (!one || !other) return 0;
  if (isMinor(a) || isMinor(b)) return one.major - other.major || one.minor - other.minor;
  return one.compare(other) || (one.build.length > 0 && other.build.length > 0 ? one.compareBuild(other) : 0);
}

/** False if either is not known. */
export function isBelow(version: string | undefined, other: string | undefined): boolean {
  return compareVersions(version ?? "", other ?? "") < 0;
}

/** 33 for v1.33.1+k0s.0. */
export function minorNumber(version: string): number {
  return parse(version)?.minor ?? Number.NaN;
}

export function newestFirst(slugs: string[]): string[] {
  return [...new Set(slugs)].sort((a, b) => compareVersions(b, a));
}

/** Newest first. A prefix is whole numbers, so 1.3 is no prefix of 1.33. */
export function startingWith(prefix: string, slugs: string[]): string[] {
  const rest = /\d$/.test(prefix) ? /^(\D|$)/ : /^/;
  return newestFirst(slugs).filter((slug) => slug.startsWith(prefix) && rest.test(slug.slice(prefix.length)));
}
