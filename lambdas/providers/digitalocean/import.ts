import type { QueryInput, QueryOutput } from "../../../schemas/api/queries.ts";
import { API_VERSION } from "../../../schemas/kinds/resource.ts";
import { toDnsLabel } from "../../../schemas/values/dns-label.ts";
import { importWarnings, noSuchThing } from "../../engine/toolkit/ownership.ts";
import { refuseFields } from "../../engine/toolkit/queries.ts";
import type { DigitalOcean } from "../../vendors/digitalocean/client.ts";
import { routedRanges } from "../../vendors/digitalocean/ranges.ts";
import type { Cluster } from "../../vendors/digitalocean/wire.ts";
import { toPoolSpec } from "./pools.ts";
import { toSpecSettings } from "./settings.ts";
import { toOutputs } from "./status.ts";
import { markOn, userTags, withVisibleTags } from "./tags.ts";

export async function importClusters(
  api: DigitalOcean,
  { name, credential, org }: QueryInput<"import">,
): Promise<QueryOutput<"import">> {
  refuseFields({ org }, "DigitalOcean");
  const all = await api.listClusters();
  const chosen = all.filter((cluster) => name === undefined || cluster.name === name || cluster.id === name);
  if (name !== undefined && chosen.length === 0) throw noSuchThing("DigitalOceanCluster", name, all);

  const found: QueryOutput<"import"> = { items: [], warnings: [] };
  for (const cluster of chosen.map(withVisibleTags)) {
    const resource = toResource(cluster, resourceName(cluster, all), credential);
    found.warnings.push(...importWarnings(cluster.name, resource, markOn(cluster)));
    found.items.push({ resource, outputs: toOutputs(cluster) });
  }
  return found;
}

/** The name that a Pulumi program or an API request gives it too, unless another cluster would share that. */
function resourceName(cluster: Cluster, all: Cluster[]): string {
  const name = toDnsLabel(cluster.name);
  const isFree = all.every((other) => other === cluster || toDnsLabel(other.name) !== name);
  return isFree ? name : `${name.slice(0, 54)}-${cluster.id.slice(0, 8)}`;
}

function toResource(cluster: Cluster, name: string, credential: string | undefined): Record<string, unknown> {
  const { name: liveName, region, clusterSubnet, serviceSubnet, ...settings } = toSpecSettings(cluster);
  const tags = userTags(cluster.tags);
  // A pool that scales from zero says nothing of the nodes that it has, and a cluster must start with some.
  const pools = cluster.node_pools.map((live) => ({
    ...toPoolSpec(live),
    ...(live.auto_scale && !live.min_nodes && live.count > 0 && { nodeCount: 1 }),
  }));
  const spec = {
    ...(credential && { credential }),
    ...(liveName !== name && { name: liveName }),
    region,
    version: cluster.version,
    // Declaring any others would make a replacement VPC-native.
    ...(routedRanges(cluster).length > 0 && { clusterSubnet, serviceSubnet }),
    ...settings,
    ...(tags.length > 0 && { tags }),
    ...(cluster.registry_enabled && { registryIntegration: true }),
    nodePools: pools,
  };
  return { apiVersion: API_VERSION, kind: "DigitalOceanCluster", metadata: { name }, spec };
}
