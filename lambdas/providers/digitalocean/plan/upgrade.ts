import { isBelow } from "../../../../schemas/values/version.ts";
import type { Cluster } from "../../../vendors/digitalocean/wire.ts";
import { versionFloor } from "../differences.ts";
import type { DoksFacts, DoksTarget } from "../model.ts";
import type { NamedSpec } from "../settings.ts";
import { minorVersion, resolve, skipsAMinor, upgradePath } from "../versions.ts";
import { versionProblem } from "./checks.ts";
import { action, catalogIn, type DoksDraft } from "./draft.ts";

/** An upgrade replaces every node, a few at a time. */
export const UPGRADE_TIMEOUT_SECONDS = 12 * 3600;

export function planUpgrade(target: DoksTarget, spec: NamedSpec, cluster: Cluster, facts: DoksFacts): DoksDraft {
  const { version: live } = cluster;
  const { upgrades = [] } = facts;
  const offered = [...catalogIn(facts).versions, ...upgrades];
  const isLatest = spec.version === "latest";
  const floor = versionFloor(target, spec);
  // The version that `latest` was resolved to may have been withdrawn since.
  const goal = (floor && resolve(floor, offered)) ?? (isLatest ? resolve("latest", offered) : undefined);
  if (goal === undefined) return { refusals: [versionProblem(spec.version, offered)] };
  const memo = { latest: isLatest ? goal : undefined };
  if (!isBelow(live, goal)) return { memo };

  const path = upgradePath(live, goal, offered);
  // The offered upgrades are valid only for a running cluster. Each upgrade action reads them again.
  const isListed = cluster.status.state !== "running" || upgrades.includes(path[0] ?? goal);
  if (!isListed || skipsAMinor([live, ...path])) {
    const remedy =
      upgrades.length > 0 ? `It offers: ${upgrades.join(", ")}.` : `Set it to ${live}, or try again later.`;
    return {
      refusals: [{ field: "spec.version", message: `DigitalOcean offers no way from ${live} to ${goal}.`, remedy }],
    };
  }
  return {
    memo: { ...memo, upgrading: true },
    warnings: [`The upgrade to ${goal} cannot be undone. Each step replaces every node.`],
    stages: path.map((version, index) => {
      const change = { field: "version", from: path[index - 1] ?? live, to: version };
      const step = action(`upgrade:${version}`, `Upgrade to ${version}`, { do: "upgrade", version }, "disruptive", [
        change,
      ]);
      return [{ ...step, timeoutSeconds: UPGRADE_TIMEOUT_SECONDS }];
    }),
  };
}

/** Warns that the cluster runs a newer minor than the spec says. That is not drift, since the spec gives a minimum. */
export function aheadOfSpec({ version }: NamedSpec, { version: live }: Cluster): string[] {
  if (version === "latest" || !isBelow(version, minorVersion(live))) return [];
  return [
    `The cluster runs ${live}, ahead of spec.version ${version}. It stays there, but a new cluster would get ${version}. Set the field to "${minorVersion(live)}".`,
  ];
}
