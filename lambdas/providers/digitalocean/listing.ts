import type { DigitalOcean } from "../../vendors/digitalocean/client.ts";
import type { Cluster } from "../../vendors/digitalocean/wire.ts";
import type { TakenRange } from "./model.ts";
import { routedRanges } from "./ranges.ts";
import { markOn } from "./tags.ts";

interface Entry {
  name: string;
  mark: string | undefined;
  nodes: number;
  ranges: string[];
  /** As JSON outside the heap: as objects, 10,000 clusters would take half of a function's memory. */
  cluster: Buffer;
}

/** An account's clusters at one moment. */
export class Listing {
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
