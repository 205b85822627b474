import { SlipwayError } from "../../engine/errors.ts";
import { type Observation, type ObserveContext, observeEach } from "../../engine/provider.ts";
import type { DigitalOcean } from "../../vendors/digitalocean/client.ts";
import { markTag } from "../../vendors/digitalocean/mark.ts";
import { routedRanges } from "../../vendors/digitalocean/ranges.ts";
import type { Account, Cluster } from "../../vendors/digitalocean/wire.ts";
import { unless } from "../../vendors/http.ts";
import { compareCluster, named } from "./differences.ts";
import type { Catalog, DoksFacts, DoksTarget, Network, TakenRange } from "./model.ts";
import { catalogProblems } from "./plan/checks.ts";
import type { NamedSpec } from "./settings.ts";
import { markOn, withVisibleTags } from "./tags.ts";

/** For how long new clusters, and a plan and its apply, go by one reading of the account and what is on offer. */
const SHARED_SECONDS = 60;

export async function observe(
  api: DigitalOcean,
  targets: DoksTarget[],
  { once, share }: ObserveContext,
): Promise<Observation<DoksFacts>[]> {
  const observer = await once("observer", async () => new Observer(api, targets.length > 1 ? undefined : share));
  return await observeEach(targets, async (target) => {
    const facts = await observer.factsFor(target);
    const isClaimed = target.goal.intent === "apply" && target.goal.claim !== undefined;
    // A cluster that is being deleted counts as absent, so that a drift repair does not recreate it.
    const isThere = facts.cluster ? facts.cluster.status.state !== "deleting" : isClaimed && facts.namesake;
    return { presence: isThere ? "present" : "absent", facts };
  });
}

/** Reads what several clusters need only once. */
class Observer {
  #account: Promise<Account> | undefined;
  #listing: Promise<Listing> | undefined;
  #catalog: Promise<Catalog> | undefined;

  constructor(
    private readonly api: DigitalOcean,
    /** Undefined for a batch, which reads everything once anyway. */
    private readonly share: ObserveContext["share"] | undefined,
  ) {}

  async factsFor(target: DoksTarget): Promise<DoksFacts> {
    const { goal, memo } = target;
    const isBeingMade = goal.intent === "apply" && (!memo?.clusterId || memo.askedAt !== undefined);
    const readId = async (): Promise<string> => (await this.#readAccount()).id;
    const accountId = await (isBeingMade && this.share ? this.share("account", SHARED_SECONDS, readId) : readId());
    if ((memo?.clusterId || memo?.askedAt || memo?.unanswered) && memo.accountId !== accountId) {
      throw new SlipwayError("WrongAccount", "The token is for another DigitalOcean team than the cluster's.", {
        remedy:
          "Name a credential of the right team in the spec, or store one with: slipway credential set digitalocean",
      });
    }
    const cluster = await this.#ownCluster(target);
    const marked = cluster && memo?.askedTwice ? (await this.#list()).where("mark", markTag(target.mark)) : [];
    const duplicates = marked.filter(({ id, status }) => id !== cluster?.id && status.state !== "deleting");
    if (goal.intent === "apply")
      return { accountId, cluster, duplicates, ...(await this.#forSpec(target, named(target, goal.spec), cluster)) };
    const isToBeDeleted = goal.intent === "delete" && cluster && cluster.status.state !== "deleting";
    const associated = isToBeDeleted ? await this.api.associated(cluster.id) : undefined;
    return { accountId, cluster, duplicates, associated };
  }

  /** Looks by the stored ID, since a list may lag, and then by the mark, for a cluster whose ID was never stored. */
  async #ownCluster({ memo, mark }: DoksTarget): Promise<Cluster | undefined> {
    const id = memo?.clusterId;
    const listing = this.share ? undefined : await this.#list();
    const stored =
      id && (listing?.withId(id) ?? (await this.api.getCluster(id, async () => (await this.#list()).withId(id))));
    if (stored) return withVisibleTags(stored);
    return (await this.#list()).where("mark", markTag(mark))[0];
  }

  async #forSpec(target: DoksTarget, spec: NamedSpec, own: Cluster | undefined): Promise<Partial<DoksFacts>> {
    const namesake = own ? undefined : await this.#namesake(spec);
    const cluster = own ?? namesake;
    if (cluster === undefined || cluster.status.state === "deleting")
      return { namesake, network: await this.#network(target, spec), catalog: await this.#recentCatalog(spec) };

    const { replacing, mayUpgrade, poolsDiffer } = compareCluster(target, spec, cluster);
    if (replacing.length > 0) {
      return {
        namesake: namesake ?? (await this.#namesake(spec, cluster)),
        associated: await this.api.associated(cluster.id),
        network: await this.#network(target, spec),
        catalog: await this.#readCatalog(),
      };
    }
    // An adoption has no prices in its memo yet, so it needs the catalog.
    const adopts = namesake !== undefined && target.goal.intent === "apply" && target.goal.claim !== undefined;
    return {
      namesake,
      catalog: mayUpgrade || poolsDiffer || adopts ? await this.#readCatalog() : undefined,
      upgrades: mayUpgrade ? await this.api.upgrades(cluster.id) : undefined,
    };
  }

  async #network({ mark }: DoksTarget, spec: NamedSpec): Promise<Network> {
    const { api } = this;
    const { vpcUuid, workerSubnetUuid, clusterSubnet, isolatedWorkers } = spec;
    const regionOf = async (id: string): Promise<Network["vpc"]> => ({ region: await api.vpcRegion(id) });
    return {
      vpc: vpcUuid ? await unless(403, regionOf(vpcUuid)) : undefined,
      vpcs: clusterSubnet || (isolatedWorkers && !vpcUuid) ? await unless(403, api.vpcs()) : undefined,
      // Subnets are in preview, so a team may lack the route.
      subnetIds: vpcUuid && workerSubnetUuid ? await unless([403, 404], api.subnetIds(vpcUuid)) : undefined,
      vpcsWithNatGateway: isolatedWorkers ? await unless(403, api.vpcsWithNatGateway()) : undefined,
      clusterRanges: clusterSubnet ? (await this.#list()).rangesBeside(markTag(mark)) : undefined,
    };
  }

  async #namesake({ name, region }: NamedSpec, except?: Cluster): Promise<Cluster | undefined> {
    if (except?.name === name && except.region === region) return undefined;
    const namesakes = (await this.#list()).where("name", name).filter(({ id }) => id !== except?.id);
    const namesake = namesakes.find((cluster) => cluster.region === region) ?? namesakes[0];
    return namesake && withVisibleTags(namesake);
  }

  #list(): Promise<Listing> {
    this.#listing ??= Listing.read(this.api);
    return this.#listing;
  }

  #readAccount(): Promise<Account> {
    this.#account ??= this.api.account();
    return this.#account;
  }

  /** Only where nothing is destroyed on its word. Nor is anything refused on it: the cause may just have been mended. */
  async #recentCatalog(spec: NamedSpec): Promise<Catalog> {
    if (this.share === undefined) return this.#readCatalog();
    const { nodeCount } = await this.#list();
    const { catalog, nodesThen } = await this.share("catalog", SHARED_SECONDS, async () => ({
      catalog: await this.#readCatalog(),
      nodesThen: nodeCount,
    }));
    const recent = { ...catalog, dropletsInUse: catalog.dropletsInUse + nodeCount - nodesThen };
    return catalogProblems(spec, recent).length === 0 ? recent : this.#readCatalog();
  }

  #readCatalog(): Promise<Catalog> {
    const read = async (): Promise<Catalog> => ({
      ...(await this.api.options()),
      prices: await unless(403, this.api.sizes()),
      dropletLimit: (await this.#readAccount()).dropletLimit,
      // Without the scope for Droplets, at least the nodes can be counted.
      dropletsInUse: (await unless(403, this.api.dropletCount())) ?? (await this.#list()).nodeCount,
    });
    this.#catalog ??= read();
    return this.#catalog;
  }
}

interface Entry {
  name: string;
  mark: string | undefined;
  nodes: number;
  ranges: string[];
  /** As JSON outside the heap: as objects, 10,000 clusters would take half of a function's memory. */
  cluster: Buffer;
}

/** An account's clusters at one moment. */
class Listing {
  private constructor(private readonly entries: Map<string, Entry>) {}

  static async read(api: DigitalOcean): Promise<Listing> {
    const entries = new Map<string, Entry>();
    for await (const cluster of api.eachCluster()) {
      const nodes = cluster.node_pools.flatMap((pool) => pool.nodes).length;
      entries.set(cluster.id, {
        name: cluster.name,
        mark: markOn(cluster),
        nodes,
        ranges: routedRanges(cluster),
        cluster: Buffer.from(JSON.stringify(cluster)),
      });
    }
    return new Listing(entries);
  }

  get nodeCount(): number {
    return [...this.entries.values()].reduce((sum, { nodes }) => sum + nodes, 0);
  }

  /** Those of every cluster but the one with `mark`, which would be gone before another is made for it. */
  rangesBeside(mark: string): TakenRange[] {
    const others = [...this.entries.values()].filter((entry) => entry.mark !== mark);
    return others.flatMap(({ name, ranges }) => ranges.map((range) => ({ range, by: `cluster ${name}` })));
  }

  withId(id: string): Cluster | undefined {
    const entry = this.entries.get(id);
    return entry && unpack(entry);
  }

  where(field: "name" | "mark", value: string): Cluster[] {
    return [...this.entries.values()].filter((entry) => entry[field] === value).map(unpack);
  }
}

function unpack({ cluster }: Entry): Cluster {
  return JSON.parse(cluster.toString());
}
