import * as z from "zod";
import { asTransient } from "../../engine/errors.ts";
import { isRefusal, unless } from "../http.ts";
import { listedButNotFound } from "../pending-creates.ts";
import { type LimitedConnection, listAll, pages, send } from "./http.ts";
import * as wire from "./wire.ts";

const KUBERNETES = "/v2/kubernetes";
const CLUSTERS = `${KUBERNETES}/clusters`;

const clusterPath = (id: string): string => `${CLUSTERS}/${encodeURIComponent(id)}`;
const poolPath = (clusterId: string, id: string): string =>
  `${clusterPath(clusterId)}/node_pools/${encodeURIComponent(id)}`;
const associatedPath = (id: string): string => `${clusterPath(id)}/destroy_with_associated_resources`;
const vpcPath = (id: string): string => `/v2/vpcs/${encodeURIComponent(id)}`;

export type AssociatedIds = Record<keyof wire.Associated, string[]>;

export class DigitalOcean {
  constructor(private readonly connection: LimitedConnection) {}

  get requestsInLastHour(): number {
    return this.connection.limiter.usedInHour;
  }

  account(): Promise<wire.Account> {
    return this.#get("/v2/account", wire.accountReplySchema);
  }

  async options(): Promise<wire.KubernetesOptions> {
    return (await this.#get(`${KUBERNETES}/options`, wire.optionsReplySchema)).options;
  }

  sizes(): Promise<wire.DropletSize[]> {
    return this.#list("/v2/sizes", "sizes", wire.sizeSchema);
  }

  /** Those with GPUs are listed apart. */
  async dropletCount(): Promise<number> {
    const count = async (query: string): Promise<number> =>
      (await this.#get(`/v2/droplets?per_page=1${query}`, wire.totalReplySchema)).meta.total;
    return (await count("")) + (await count("&type=gpus"));
  }

  vpcs(): Promise<wire.Vpc[]> {
    return this.#list("/v2/vpcs", "vpcs", wire.vpcSchema);
  }

  async subnetIds(vpcId: string): Promise<string[]> {
    return (await this.#list(`${vpcPath(vpcId)}/subnets`, "vpc_subnets", wire.subnetSchema)).map(({ id }) => id);
  }

  async vpcsWithNatGateway(): Promise<string[]> {
    const gateways = await this.#list("/v2/vpc_nat_gateways", "vpc_nat_gateways", wire.natGatewaySchema);
    return gateways.filter(({ state }) => state === "ACTIVE").flatMap(({ vpcs }) => vpcs.map((vpc) => vpc.vpc_uuid));
  }

  async vpcRegion(id: string): Promise<string | undefined> {
    return (await unless(404, this.#get(vpcPath(id), wire.vpcReplySchema)))?.vpc.region;
  }

  async vpcMembers(id: string): Promise<string[]> {
    const members = await unless(404, this.#list(`${vpcPath(id)}/members`, "members", wire.vpcMemberSchema));
    return members?.map(({ urn }) => urn) ?? [];
  }

  async listClusters(): Promise<wire.Cluster[]> {
    const clusters = new Map<string, wire.Cluster>();
    for await (const cluster of this.eachCluster()) clusters.set(cluster.id, cluster);
    return [...clusters.values()];
  }

  /** A cluster may come twice: one that is created between two pages pushes another onto both. */
  async *eachCluster(): AsyncIterable<wire.Cluster> {
    for await (const page of pages(this.connection, CLUSTERS, "kubernetes_clusters", wire.clusterSchema))
      yield* page.filter(exists);
  }

  /** As many as one request gives, in no documented order. */
  async someClusters(): Promise<wire.Cluster[]> {
    for await (const page of pages(this.connection, CLUSTERS, "kubernetes_clusters", wire.clusterSchema)) return page;
    return [];
  }

  /** Reads can lag, so a 404 is checked against the list. A caller that already has the list passes `listed`. */
  async getCluster(
    id: string,
    listed = async (): Promise<wire.Cluster | undefined> => (await this.listClusters()).find((each) => each.id === id),
  ): Promise<wire.Cluster | undefined> {
    const cluster = (await unless(404, this.#get(clusterPath(id), wire.clusterReplySchema)))?.kubernetes_cluster;
    if (cluster) return exists(cluster) ? cluster : undefined;
    const other = await listed();
    if (other && other.status.state !== "deleting") throw listedButNotFound("DigitalOcean", `cluster ${other.name}`);
    return undefined;
  }

  async createCluster(body: object): Promise<wire.Cluster> {
    return (await send(this.connection, { method: "POST", path: CLUSTERS, body }, wire.clusterReplySchema))
      .kubernetes_cluster;
  }

  updateCluster(id: string, request: object): Promise<void> {
    return this.#write("PUT", clusterPath(id), request);
  }

  setRegistry(id: string, enabled: boolean): Promise<void> {
    return this.#write(enabled ? "POST" : "DELETE", `${KUBERNETES}/registry`, { cluster_uuids: [id] });
  }

  dropRegistries(id: string, registries: string[]): Promise<void> {
    return this.#write("DELETE", `${KUBERNETES}/registries`, { cluster_uuids: [id], registries });
  }

  async upgrades(id: string): Promise<string[]> {
    return (await this.#get(`${clusterPath(id)}/upgrades`, wire.upgradesReplySchema)).available_upgrade_versions;
  }

  upgrade(id: string, version: string): Promise<void> {
    return this.#write("POST", `${clusterPath(id)}/upgrade`, { version });
  }

  associated(id: string): Promise<wire.Associated> {
    return this.#get(associatedPath(id), wire.associatedSchema);
  }

  /** What goes with it is named one by one, so that nothing goes that was made after the plan was approved. */
  async deleteCluster(id: string, along: AssociatedIds | undefined): Promise<void> {
    await this.#delete(along ? `${associatedPath(id)}/selective` : clusterPath(id), along);
  }

  createPool(clusterId: string, request: object): Promise<void> {
    return this.#write("POST", `${clusterPath(clusterId)}/node_pools`, request);
  }

  updatePool(clusterId: string, poolId: string, request: object): Promise<void> {
    return this.#write("PUT", poolPath(clusterId, poolId), request);
  }

  async deletePool(clusterId: string, poolId: string): Promise<void> {
    await this.#delete(poolPath(clusterId, poolId));
  }

  /** Each call adds a token to the account, which nothing can revoke. */
  mintCredentials(id: string, expirySeconds: number): Promise<wire.ClusterCredentials> {
    const query = expirySeconds > 0 ? `?expiry_seconds=${expirySeconds}` : "";
    return this.#get(`${clusterPath(id)}/credentials${query}`, wire.credentialsSchema);
  }

  #get<T>(path: string, reply: z.ZodType<T>): Promise<T> {
    return send(this.connection, { method: "GET", path }, reply);
  }

  async #write(method: string, path: string, body?: object): Promise<void> {
    await send(this.connection, { method, path, body }, z.unknown());
  }

  /** The caller has just seen it, so a 404 is retried, starting from a fresh read. */
  async #delete(path: string, body?: object): Promise<void> {
    await this.#write("DELETE", path, body).catch((error: unknown) => {
      throw isRefusal(error, 404) ? asTransient(error, 120) : error;
    });
  }

  #list<T>(path: string, key: string, item: z.ZodType<T>): Promise<T[]> {
    return listAll(this.connection, path, key, item);
  }
}

function exists({ status }: wire.Cluster): boolean {
  return status.state !== "deleted";
}
