import * as z from "zod";
import { valueAt } from "../../../schemas/values/path.ts";

// Replies are read leniently: DigitalOcean adds states and fields, and sends null for an empty list.

export const optionalList = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

/** The key must be there, so that an unrelated reply is not read as an empty list. */
const requiredList = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(item)
    .nullable()
    .transform((items) => items ?? []);

const statusSchema = z.object({ state: z.string(), message: z.string().nullish() }).catch({ state: "unknown" });

const text = z.string().nullish();

const nodeSchema = z.object({
  id: text,
  name: text,
  droplet_id: text,
  status: statusSchema,
  created_at: text,
  updated_at: text,
});

const poolSchema = z.object({
  id: z.string(),
  name: z.string(),
  size: z.string(),
  count: z.number().default(0),
  auto_scale: z.boolean().nullish(),
  min_nodes: z.number().nullish(),
  max_nodes: z.number().nullish(),
  gpu_partition_mode: text,
  tags: optionalList(z.string()),
  labels: z.record(z.string(), z.string()).nullish(),
  taints: optionalList(z.object({ key: z.string(), value: text, effect: z.string() })),
  nodes: optionalList(nodeSchema),
});
export type NodePool = z.infer<typeof poolSchema>;

/** Loose, because the tables of settings read the other fields by their paths. */
export const clusterSchema = z.looseObject({
  id: z.string(),
  name: z.string(),
  region: z.string(),
  version: z.string(),
  endpoint: text,
  ipv4: text,
  vpc_uuid: text,
  worker_subnet_uuid: text,
  cluster_subnet: text,
  service_subnet: text,
  registries: optionalList(z.string()),
  registry_enabled: z.boolean().nullish(),
  tags: optionalList(z.string()),
  node_pools: optionalList(poolSchema),
  status: statusSchema,
  created_at: text,
  updated_at: text,
});
export type Cluster = z.infer<typeof clusterSchema>;

export const clusterReplySchema = z.object({ kubernetes_cluster: clusterSchema });

export interface ListPage<T> {
  items: T[];
  hasMore: boolean;
}

export function pageSchema<T>(key: string, item: z.ZodType<T>): z.ZodType<ListPage<T>> {
  const links = z.object({ links: z.object({ pages: z.object({ next: text }).nullish() }).nullish() });
  const isEmpty = (page: unknown): page is object => valueAt(page, ["meta", "total"]) === 0;
  return z.preprocess(
    (page) => (isEmpty(page) ? { [key]: [], ...page } : page),
    z
      .object({ [key]: requiredList(item) })
      .transform((page) => ({ items: page[key] ?? [] }))
      .and(links.transform((page) => ({ hasMore: Boolean(page.links?.pages?.next) }))),
  );
}

export const accountReplySchema = z
  .object({
    account: z.object({ uuid: z.string(), droplet_limit: z.number(), team: z.object({ uuid: z.string() }).nullish() }),
  })
  // Clusters belong to the team, so a colleague's token names the same account.
  .transform(({ account }) => ({ id: account.team?.uuid ?? account.uuid, dropletLimit: account.droplet_limit }));
export type Account = z.infer<typeof accountReplySchema>;

const slugsSchema = requiredList(z.object({ slug: z.string() }).transform(({ slug }) => slug));

export const optionsReplySchema = z.object({
  options: z.object({ regions: slugsSchema, versions: slugsSchema, sizes: slugsSchema }),
});
export type KubernetesOptions = z.infer<typeof optionsReplySchema>["options"];

export const upgradesReplySchema = z.object({ available_upgrade_versions: slugsSchema });

export const sizeSchema = z.object({
  slug: z.string(),
  price_monthly: z.number(),
  available: z.boolean().nullish(),
  disk: z.number().nullish(),
  regions: optionalList(z.string()),
  gpu_info: z.object({ model: text }).nullish(),
});
export type DropletSize = z.infer<typeof sizeSchema>;

export const totalReplySchema = z.object({ meta: z.object({ total: z.number() }) });

export const vpcReplySchema = z.object({ vpc: z.object({ region: z.string() }) });
export const vpcSchema = z.object({
  id: z.string(),
  name: text,
  region: z.string(),
  ip_range: text,
  default: z.boolean().nullish(),
});
export type Vpc = z.infer<typeof vpcSchema>;
export const subnetSchema = z.object({ id: z.string() });
export const natGatewaySchema = z.object({ state: text, vpcs: optionalList(z.object({ vpc_uuid: z.string() })) });
export const vpcMemberSchema = z.object({ urn: z.string() });

const namedSchema = requiredList(z.object({ id: z.string(), name: z.string() }));

/** What a cluster has made that is billed by itself. */
export const associatedSchema = z.object({
  load_balancers: namedSchema,
  volumes: namedSchema,
  volume_snapshots: namedSchema,
});
export type Associated = z.infer<typeof associatedSchema>;

export const credentialsSchema = z.object({
  server: z.string(),
  certificate_authority_data: z.string(),
  token: z.string(),
});
export type ClusterCredentials = z.infer<typeof credentialsSchema>;
