import pLimit from "p-limit";
import type { ResourceSummary } from "../schemas/api/bodies.ts";
import type { Failure } from "../schemas/api/problem.ts";
import type { QueryInput, QueryOutput } from "../schemas/api/queries.ts";
import { KINDS } from "../schemas/kinds/registry.ts";
import { refOf } from "../schemas/kinds/resource.ts";
import { valueAt } from "../schemas/values/path.ts";
import { isBelow } from "../schemas/values/version.ts";
import type { ApiClient } from "./api.ts";
import { toFailure } from "./errors.ts";

const AT_ONCE = 8;

export interface Outdated extends ResourceSummary {
  /** The newer versions on offer, newest first. */
  upgrades: string[];
}

export interface Upgrades {
  outdated: Outdated[];
  /** The clusters whose provider could not be asked, and which may be outdated too. */
  unknown: { resource: ResourceSummary; failure: Failure }[];
}

/** Asks once for each account. A cluster that runs no version yet is passed over. */
export async function findUpgrades(api: ApiClient, resources: ResourceSummary[]): Promise<Upgrades> {
  const offers = new Map<string, Promise<QueryOutput<"versions">>>();
  const upgradesOf = async (resource: ResourceSummary): Promise<string[]> => {
    const { kind, status } = resource;
    const { spec } = await api.call("getResource", refOf(resource));
    const body = { credential: valueAt(spec, ["credential"]), org: valueAt(spec, ["org"]) } as QueryInput<"versions">;
    const account = JSON.stringify([kind, body]);
    const offer = offers.get(account) ?? api.call("queryVersions", { kind, body });
    offers.set(account, offer);
    const { versions, latest } = await offer;
    // What is above the latest is a pre-release.
    return versions.filter(
      (version) => isBelow(status.outputs.version, version) && latest && !isBelow(latest, version),
    );
  };

  const clusters = resources.filter(({ kind, status }) => KINDS[kind].isCluster && status.outputs.version);
  const results = await pLimit(AT_ONCE).map(clusters, (resource) =>
    upgradesOf(resource).then(
      (upgrades) => ({ resource, upgrades }),
      (error: unknown) => ({ resource, failure: toFailure(error) }),
    ),
  );
  return {
    outdated: results.flatMap((each) =>
      "upgrades" in each && each.upgrades.length > 0 ? { ...each.resource, upgrades: each.upgrades } : [],
    ),
    unknown: results.filter((each) => "failure" in each),
  };
}
