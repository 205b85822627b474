import type { Change } from "../../../../schemas/api/plan.ts";
import type { DigitalOceanSpec } from "../../../../schemas/kinds/digitalocean/cluster.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { AssociatedIds } from "../../../vendors/digitalocean/client.ts";
import type { Associated, Cluster } from "../../../vendors/digitalocean/wire.ts";
import type { DoksFacts } from "../model.ts";
import { describePool, toPoolSpec } from "../pools.ts";
import { toSpecSettings } from "../settings.ts";
import { action, type DoksDraft, digestChanges } from "./draft.ts";

const NOUNS: Record<keyof Associated, string> = {
  load_balancers: "load balancer",
  volumes: "volume",
  volume_snapshots: "volume snapshot",
};
const SORTS = Object.keys(NOUNS) as (keyof Associated)[];

/** Deletes the cluster: for good, or because of `replacing`. */
export function planRemoval(
  cluster: Cluster,
  { destroyAllAssociatedResources: destroysAll }: DigitalOceanSpec,
  { associated }: DoksFacts,
  replacing: Change[] = [],
): DoksDraft {
  const { id, name } = cluster;
  const input = { clusterId: id, vpcId: cluster.vpc_uuid ?? undefined };
  if (cluster.status.state === "deleting")
    return {
      stages: [[action(`gone:${id}`, `Wait until cluster ${name} is gone`, { ...input, do: "await-deletion" })]],
    };
  if (associated === undefined) throw new Error("The plan needs the associated resources, which were not read.");

  const items = SORTS.flatMap((sort) => associated[sort].map((item) => ({ noun: NOUNS[sort], ...item })));
  const ids = Object.fromEntries(SORTS.map((sort) => [sort, associated[sort].map((item) => item.id).sort()]));
  const along = destroysAll && items.length > 0 ? (ids as AssociatedIds) : undefined;
  const fields = replacing.map(({ field }) => field).join(", ");

  const deletion = action(
    // An approval names the key, and so covers these reasons and these resources alone.
    [fields ? `replace:${id}:${digestChanges(replacing)}` : `delete:${id}`, ...(along ? [digestOf(along)] : [])].join(
      ":",
    ),
    fields ? `Delete cluster ${name} to make it anew, since it cannot change its ${fields}` : `Delete cluster ${name}`,
    { ...input, do: "delete", along },
    "destructive",
    [
      ...replacing,
      ...cluster.node_pools.map((pool) => ({ field: `nodePools.${pool.name}`, from: describePool(toPoolSpec(pool)) })),
      ...(along ? items.map((item) => ({ field: item.noun, from: `${item.name} (${item.id})` })) : []),
    ],
  );
  const staying = along
    ? []
    : items.map((item) => `The ${item.noun} ${item.name} (${item.id}) stays, and keeps billing.`);
  return {
    stages: [[{ ...deletion, replaces: replacing.length > 0 }]],
    warnings: [
      ...staying,
      ...(staying.length > 0 ? ["To delete those too, apply destroyAllAssociatedResources: true first."] : []),
    ],
  };
}

export function replacementWarnings(spec: DigitalOceanSpec, cluster: Cluster): string[] {
  // These have a default of Slipway's own, or are picked anew for every cluster.
  const expected = ["name", "autoUpgrade", "surgeUpgrade", "clusterSubnet", "serviceSubnet", "workerSubnetUuid"];
  const lost = Object.keys(toSpecSettings(cluster)).filter((field) => !(field in spec) && !expected.includes(field));
  return [
    "The new cluster starts empty, at a new address, and only once the old one is gone.",
    ...(lost.length > 0 ? [`It gets DigitalOcean's defaults for what the spec leaves out: ${lost.join(", ")}.`] : []),
  ];
}
