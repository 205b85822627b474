import { workerOf } from "../../../schemas/kinds/dependencies.ts";
import { KINDS, type Kind } from "../../../schemas/kinds/registry.ts";
import { WORKERS, type Worker } from "../../../schemas/workers.ts";
import type { Batch, Ports, Store } from "../ports.ts";
import { appliedCredential, type ResourceRecord } from "../records.ts";

/** 200 batches of this many names, at their longest, fill half of Step Functions' 256 KB payload. */
const MOST_INLINE_NAMES = 10;

interface Group {
  kind: Kind;
  worker: Worker;
  /** The sum of its units' weights. */
  weight: number;
  /** A unit is one resource, or all those in one cluster, whose API they then share. */
  units: string[][];
}

/** Sorts resources into batches. It keeps only their names. */
export class Batcher {
  readonly #groups: Group[] = [];
  readonly #filling = new Map<string, Group>();
  readonly #inClusters = new Map<string, string[]>();

  get size(): number {
    return this.#groups.length;
  }

  add(resource: ResourceRecord): void {
    const { kind, name, desired } = resource;
    const cluster = desired.relations?.within && `${kind}/${desired.relations.within}`;
    const unit = (cluster && this.#inClusters.get(cluster)) || this.#newUnit(resource);
    if (cluster) this.#inClusters.set(cluster, unit);
    unit.push(name);
  }

  #newUnit(resource: ResourceRecord): string[] {
    const { kind, desired, outputs } = resource;
    const worker = workerOf(kind, desired.relations);
    const weight = KINDS[kind].hostCount?.(outputs) ?? 1;
    const key = [kind, worker, appliedCredential(resource)?.name].join("/");
    let group = this.#filling.get(key);
    if (!group || group.weight + weight > WORKERS[worker].batchSize) {
      group = { kind, worker, weight: 0, units: [] };
      this.#groups.push(group);
      // One that fills a batch by itself leaves the open one open.
      if (weight < WORKERS[worker].batchSize) this.#filling.set(key, group);
    }
    const unit: string[] = [];
    group.weight += weight;
    group.units.push(unit);
    return unit;
  }

  /** Clouds come first, so that they never wait behind hosts that do not answer. */
  async finish({ store, clock }: Ports): Promise<Batch[]> {
    const madeAt = clock.now();
    const batches = await Promise.all(
      this.#groups.map(async ({ kind, worker, units }) => ({
        kind,
        worker,
        names: await packNames(store, units.flat()),
        madeAt,
      })),
    );
    return batches.sort((a, b) => a.worker.localeCompare(b.worker));
  }
}

export async function packNames({ documents }: Store, names: string[]): Promise<Batch["names"]> {
  return names.length > MOST_INLINE_NAMES ? { document: await documents.put(names) } : names;
}

export function namesIn({ documents }: Store, { names }: Batch): Promise<string[]> {
  return Array.isArray(names) ? Promise.resolve(names) : documents.get<string[]>(names.document);
}
