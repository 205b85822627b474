import { isBelow, minorNumber, newestFirst, startingWith } from "../../../schemas/values/version.ts";

/** "1.33" for 1.33.1-do.2. */
export function minorVersion(version: string): string {
  return version.split(".", 2).join(".");
}

/** The slug that a slug, a minor or `latest` stands for. */
export function resolve(version: string, offered: string[]): string | undefined {
  return startingWith(version === "latest" ? "" : version, offered)[0];
}

/** The oldest version on offer that satisfies a floor, or else the newest. */
export function nearestVersion(version: string, offered: string[]): string | undefined {
  const sorted = newestFirst(offered);
  return sorted.findLast((slug) => !isBelow(slug, version)) ?? sorted[0];
}

/** DigitalOcean moves a cluster to the next minor only from the newest patch of its present one. */
export function upgradePath(live: string, target: string, offered: string[]): string[] {
  const between = newestFirst(offered).filter((slug) => isBelow(live, slug) && isBelow(slug, minorVersion(target)));
  const newestPatches = between.filter((slug) => slug === resolve(minorVersion(slug), between));
  return [...newestPatches.reverse(), target];
}

export function skipsAMinor(path: string[]): boolean {
  const minors = path.map(minorNumber);
  return minors.some((minor, index) => minor > (minors[index - 1] ?? minor) + 1);
}
