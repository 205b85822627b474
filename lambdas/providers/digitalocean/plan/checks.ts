import { closest } from "fastest-levenshtein";
import type { Problem } from "../../../../schemas/api/problem.ts";
import { nodeBounds, type PoolSpec } from "../../../../schemas/kinds/digitalocean/pool.ts";
import { newestFirst } from "../../../../schemas/values/version.ts";
import type { Catalog } from "../model.ts";
import type { NamedSpec } from "../settings.ts";
import { minorVersion, nearestVersion, resolve } from "../versions.ts";

// What DigitalOcean would refuse, found before anything is made or destroyed.

function notOffered(field: string, message: string, value: string, offered: string[], all: string): Problem {
  const guess = offered.length > 0 ? `Did you mean "${closest(value, offered)}"? ` : "";
  return { field, message, remedy: `${guess}${all}` };
}

/** For a new cluster. `freed` Droplets will be gone by then. */
export function catalogProblems(spec: NamedSpec, catalog: Catalog, freed = 0): Problem[] {
  const peak = spec.nodePools.reduce((sum, pool) => sum + nodeBounds(pool).most, 0);
  return [
    ...regionProblems(spec, catalog),
    ...(resolve(spec.version, catalog.versions) ? [] : [versionProblem(spec.version, catalog.versions)]),
    ...sizeProblems(spec, spec.nodePools, catalog),
    ...limitProblems(peak, catalog, freed),
  ];
}

function regionProblems({ region }: NamedSpec, { regions }: Catalog): Problem[] {
  if (regions.includes(region)) return [];
  const message = `${region} is not a region with Kubernetes.`;
  return [notOffered("spec.region", message, region, regions, `There are: ${regions.join(", ")}.`)];
}

export function versionProblem(version: string, offered: string[]): Problem {
  const near = nearestVersion(version, offered);
  const minors = [...new Set(newestFirst(offered).map(minorVersion))].map((minor) => `"${minor}"`).join(", ");
  return {
    field: "spec.version",
    message: `${version} is not on offer.`,
    remedy: `The nearest is ${near}. A minor outlasts its patches: ${minors}.`,
  };
}

/** Only for pools that are to be made: one that exists may keep a size that is no longer sold. */
export function sizeProblems(spec: NamedSpec, pools: PoolSpec[], { sizes, prices, regions }: Catalog): Problem[] {
  const isInRegion = (size: string): boolean => {
    const where = prices?.find(({ slug }) => slug === size)?.regions ?? [];
    return where.length === 0 || where.includes(spec.region) || !regions.includes(spec.region);
  };
  const offered = sizes.filter(isInRegion);
  return pools.flatMap(({ name, size, gpuPartitionMode }) => {
    const pool = `spec.nodePools[${spec.nodePools.findIndex((each) => each.name === name)}]`;
    if (!offered.includes(size)) {
      const message = `${size} is not ${sizes.includes(size) ? `available in ${spec.region}` : "a node size"}.`;
      return notOffered(`${pool}.size`, message, size, offered, "See them all with: doctl kubernetes options sizes");
    }
    const listed = prices?.find(({ slug }) => slug === size);
    if (!gpuPartitionMode || !listed || listed.gpu_info?.model?.startsWith("amd")) return [];
    return { field: `${pool}.gpuPartitionMode`, message: `${size} has no AMD GPUs.`, remedy: "Remove it." };
  });
}

export function limitProblems(needed: number, { dropletLimit, dropletsInUse }: Catalog, freed = 0): Problem[] {
  const free = Math.max(0, dropletLimit - dropletsInUse + freed);
  if (needed <= free) return [];
  return [
    {
      field: "spec.nodePools",
      message: `This needs room for ${needed} more Droplets, and the account's limit of ${dropletLimit} leaves ${free}.`,
      remedy:
        "Use fewer nodes, or ask DigitalOcean to raise the limit. A pool counts at its maxNodes, and twice in a swap.",
    },
  ];
}
