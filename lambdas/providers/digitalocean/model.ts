import * as z from "zod";
import type { DigitalOceanSpec } from "../../../schemas/kinds/digitalocean/cluster.ts";
import type { PoolSpec } from "../../../schemas/kinds/digitalocean/pool.ts";
import type { Target } from "../../engine/provider.ts";
import type { AssociatedIds } from "../../vendors/digitalocean/client.ts";
import type { Associated, Cluster, DropletSize, KubernetesOptions, Vpc } from "../../vendors/digitalocean/wire.ts";

export const memoSchema = z.object({
  format: z.literal(1),
  /** The account that the cluster was made in. With another's token, a 404 would be mistaken for a deletion. */
  accountId: z.string(),
  clusterId: z.string().optional(),
  /** When a create or an adoption was sent. It is kept until the cluster is seen and has been provisioned. */
  askedAt: z.number().optional(),
  /** What earlier releases have in place of `askedAt`. */
  unanswered: z.boolean().optional(),
  /** A create was sent again after one that got no answer, and both may have made a cluster. */
  askedTwice: z.boolean().optional(),
  /** As `askedAt`, by the name of a pool. */
  poolsAskedAt: z.record(z.string(), z.number()).optional(),
  /** What `version: latest` came to. */
  latest: z.string().optional(),
  /** What a node of each size in use costs a month, as of the last plan that read the catalog. */
  prices: z.record(z.string(), z.number()).optional(),
  // Work that Slipway started and must wait for. When DigitalOcean starts the same work, it is not drift.
  connectsRegistry: z.boolean().optional(),
  upgrading: z.boolean().optional(),
  awaitedPools: z.array(z.string()).optional(),
  /** The IDs of pools that are being deleted. A pool has no state that says so. */
  leavingPools: z.array(z.string()).optional(),
});
export type DoksMemo = z.infer<typeof memoSchema>;

export type DoksTarget = Target<DigitalOceanSpec, DoksMemo>;

/** What is on offer, and how much of it the account may have. */
export interface Catalog extends KubernetesOptions {
  /** Undefined if the token may not read them. */
  prices: DropletSize[] | undefined;
  dropletLimit: number;
  dropletsInUse: number;
}

export interface TakenRange {
  range: string;
  by: string;
}

/** Where a new cluster would go. A part is undefined if the spec does not need it, or the token may not read it. */
export interface Network {
  /** The spec's VPC. It has no region if it does not exist. */
  vpc: { region: string | undefined } | undefined;
  vpcs: Vpc[] | undefined;
  /** Those of the spec's VPC. */
  subnetIds: string[] | undefined;
  vpcsWithNatGateway: string[] | undefined;
  clusterRanges: TakenRange[] | undefined;
}

/** Those that are optional are read only when the plan needs them. */
export interface DoksFacts {
  accountId: string;
  /** The cluster with the stored ID, or else the one with the mark. */
  cluster: Cluster | undefined;
  /** Further clusters with the mark. */
  duplicates?: Cluster[] | undefined;
  /** Some other cluster that has the name. */
  namesake?: Cluster | undefined;
  catalog?: Catalog | undefined;
  upgrades?: string[] | undefined;
  associated?: Associated | undefined;
  network?: Network | undefined;
}

export type DoksInput =
  | { do: "create"; version: string }
  | { do: "await" }
  | { do: "await-answer" }
  | { do: "mark"; clusterId: string; seen: string | undefined }
  | { do: "unmark" }
  | { do: "configure"; mayDisrupt?: boolean }
  | { do: "registry"; enabled: boolean }
  | { do: "upgrade"; version: string }
  | { do: "add-pool"; pool: PoolSpec; keptTags: string[] }
  | { do: "update-pool"; name: string; pool: PoolSpec; resizes: boolean; mayDisrupt: boolean }
  | { do: "await-pool"; poolId: string }
  | { do: "remove-pool"; poolId: string; successor?: { name: string; pool: PoolSpec } }
  | { do: "kubeconfig" }
  | { do: "delete"; clusterId: string; vpcId: string | undefined; along: AssociatedIds | undefined }
  | { do: "await-deletion"; clusterId: string; vpcId: string | undefined };

export type DoksInputFor<Verb extends DoksInput["do"]> = Extract<DoksInput, { do: Verb }>;

export function clusterName({ name }: DoksTarget, spec: DigitalOceanSpec): string {
  return spec.name ?? name;
}

/** A kubeconfig is issued anew when this changes. */
export function kubeconfigSource({ id }: Cluster, { kubeconfigExpireSeconds }: DigitalOceanSpec): string {
  return kubeconfigExpireSeconds ? `${id}:${kubeconfigExpireSeconds}` : id;
}
