import { KINDS, type Kind } from "../../../schemas/kinds/registry.ts";
import { WORKERS } from "../../../schemas/workers.ts";
import type { Batch, Store } from "../ports.ts";
import { appliedCredential, type ResourceRecord } from "../records.ts";

/** 200 batches of this many names, at their longest, fill half of Step Functions' 256 KB payload. */
const MOST_INLINE_NAMES = 10;

/** Sorts resources into batches. It keeps only their names. */
export class Batcher {
  readonly #groups: { kind: Kind; names: string[] }[] = [];
  readonly #filling = new Map<string, string[]>();

  get size(): number {
    return this.#groups.length;
  }

  add(resource: ResourceRecord): void {
    const { kind, name } = resource;
    const group = `${kind}/${appliedCredential(resource)?.name}`;
    const filling = this.#filling.get(group);
    if (filling && filling.length < WORKERS[KINDS[kind].worker].batchSize) {
      filling.push(name);
      return;
    }
    const names = [name];
    this.#filling.set(group, names);
    this.#groups.push({ kind, names });
  }

  /** Clouds come first, so that they never wait behind hosts that do not answer. */
  async finish(store: Store): Promise<Batch[]> {
    const batches = await Promise.all(this.#groups.map(({ kind, names }) => batchOf(store, kind, names)));
    return batches.sort((a, b) => a.worker.localeCompare(b.worker));
  }
}

export async function batchOf({ documents }: Store, kind: Kind, names: string[]): Promise<Batch> {
  const { worker } = KINDS[kind];
  return { worker, kind, names: names.length > MOST_INLINE_NAMES ? { document: await documents.put(names) } : names };
}

export function namesIn({ documents }: Store, { names }: Batch): Promise<string[]> {
  return Array.isArray(names) ? Promise.resolve(names) : documents.get<string[]>(names.document);
}
