import { workerOf } from "../../../schemas/kinds/dependencies.ts";
import type { Kind } from "../../../schemas/kinds/registry.ts";
import { WORKERS, type Worker } from "../../../schemas/workers.ts";
import type { Batch, Store } from "../ports.ts";
import { appliedCredential, type ResourceRecord } from "../records.ts";

/** 200 batches of this many names, at their longest, fill half of Step Functions' 256 KB payload. */
const MOST_INLINE_NAMES = 10;

interface Group {
  kind: Kind;
  worker: Worker;
  /** By the cluster that they are or are in, whose API they then share. */
  names: Map<string, string[]>;
}

/** Sorts resources into batches. It keeps only their names. */
export class Batcher {
  readonly #groups: Group[] = [];
  readonly #filling = new Map<string, Group>();

  get size(): number {
    return this.#groups.length;
  }

  add(resource: ResourceRecord): void {
    const { kind, name, desired } = resource;
    const worker = workerOf(kind, desired.relations);
    const { batchSize } = WORKERS[worker];
    const unit = desired.relations?.within ?? name;
    const key = [kind, worker, batchSize === 1 ? unit : appliedCredential(resource)?.name].join("/");
    let group = this.#filling.get(key);
    if (!group || (group.names.size >= batchSize && !group.names.has(unit))) {
      group = { kind, worker, names: new Map() };
      this.#filling.set(key, group);
      this.#groups.push(group);
    }
    group.names.set(unit, [...(group.names.get(unit) ?? []), name]);
  }

  /** Clouds come first, so that they never wait behind hosts that do not answer. */
  async finish(store: Store): Promise<Batch[]> {
    const batches = await Promise.all(
      this.#groups.map(async ({ kind, worker, names }) => ({
        ...(await batchOf(store, kind, [...names.values()].flat())),
        worker,
      })),
    );
    return batches.sort((a, b) => a.worker.localeCompare(b.worker));
  }
}

export async function batchOf({ documents }: Store, kind: Kind, names: string[]): Promise<Omit<Batch, "worker">> {
  return { kind, names: names.length > MOST_INLINE_NAMES ? { document: await documents.put(names) } : names };
}

export function namesIn({ documents }: Store, { names }: Batch): Promise<string[]> {
  return Array.isArray(names) ? Promise.resolve(names) : documents.get<string[]>(names.document);
}
