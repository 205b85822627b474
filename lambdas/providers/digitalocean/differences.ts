import type { Change } from "../../../schemas/api/plan.ts";
import type { DigitalOceanSpec } from "../../../schemas/kinds/digitalocean/cluster.ts";
import { isBelow } from "../../../schemas/values/version.ts";
import type { Cluster } from "../../vendors/digitalocean/wire.ts";
import { specFor } from "./ignored.ts";
import { clusterName, type DoksTarget } from "./model.ts";
import { matchPools, type PoolMatches, poolChanges } from "./pools.ts";
import { type NamedSpec, replacingChanges } from "./settings.ts";

/** The differences that decide what else has to be read, and which plan is made. */
export interface Differences extends PoolMatches {
  /** What was compared: the spec, with the live values of its ignored fields. */
  spec: NamedSpec;
  replacing: Change[];
  /** Also true while `latest` has yet to be resolved. */
  mayUpgrade: boolean;
  poolsDiffer: boolean;
}

export function named(target: DoksTarget, spec: DigitalOceanSpec): NamedSpec {
  return { ...spec, name: clusterName(target, spec) };
}

/** The declared version is a floor, since DigitalOcean upgrades clusters by itself. */
export function versionFloor({ memo }: DoksTarget, { version }: DigitalOceanSpec): string | undefined {
  return version === "latest" ? memo?.latest : version;
}

export function compareCluster(target: DoksTarget, written: NamedSpec, cluster: Cluster): Differences {
  const spec = specFor(target, written, cluster);
  const pools = matchPools(target, spec, cluster);
  const floor = versionFloor(target, spec);
  return {
    ...pools,
    spec,
    replacing: replacingChanges(spec, cluster),
    mayUpgrade: floor === undefined || isBelow(cluster.version, floor),
    poolsDiffer:
      pools.strays.length > 0 ||
      pools.matches.some(
        ({ pool, keeper, predecessors }) => !keeper || predecessors.length + poolChanges(pool, keeper).length > 0,
      ),
  };
}
