import * as z from "zod";
import { MAIN_WORKER, type Worker } from "../workers.ts";
import { formatRef, KINDS, type Kind, parseRef } from "./registry.ts";
import type { Resource } from "./resource.ts";

/** Each entry is a resource, as in `location/edge`. */
export const relationsSchema = z.object({
  /** Stated, so they have to exist. */
  dependsOn: z.array(z.string()),
  /** Inferred from the spec. They count only where Slipway manages them. */
  links: z.array(z.string()),
  /** Whoever needs one of these needs this resource too. */
  serves: z.array(z.string()),
  /** The cluster that it is in, and that takes it along when it is deleted. */
  within: z.string().optional(),
});
export type Relations = z.infer<typeof relationsSchema>;

export function relationsOf({ kind, spec, dependsOn: stated = [] }: Resource): Relations | undefined {
  const distinct = (refs: string[] = []): string[] => [...new Set(refs)].sort();
  const normal = (texts: string[]): string[] => texts.flatMap((text) => parseRef(text) ?? []).map(formatRef);
  const { links, serves, within, takesOutputsOf } = KINDS[kind];
  const cluster = normal(within ? [within(spec)] : []);
  const sources = takesOutputsOf?.(spec).map(({ resource }) => resource) ?? [];
  const relations = {
    dependsOn: distinct([...cluster, ...normal([...stated, ...sources])]),
    links: distinct(links?.(spec)),
    serves: distinct(serves?.(spec)),
    ...(cluster[0] && { within: cluster[0] }),
  };
  return Object.values(relations).flat().length > 0 ? relations : undefined;
}

export function workerOf(kind: Kind, relations: Relations | undefined): Worker {
  return KINDS[parseRef(relations?.within ?? "")?.kind ?? kind].worker ?? MAIN_WORKER;
}

export class DependencyGraph {
  readonly #relations: Map<string, Relations | undefined>;
  readonly #servers = new Map<string, string[]>();

  /** Of two entries for one resource, the later counts. */
  constructor(entries: Iterable<readonly [ref: string, relations: Relations | undefined]>) {
    this.#relations = new Map(entries);
    for (const [ref, relations] of this.#relations) {
      for (const served of relations?.serves ?? []) this.#servers.set(served, [...this.serversOf(served), ref]);
    }
  }

  serversOf(ref: string): string[] {
    return this.#servers.get(ref) ?? [];
  }

  /** Those in the graph that have to be there first. */
  prerequisitesOf(ref: string): string[] {
    const { dependsOn = [], links = [], serves = [] } = this.#relations.get(ref) ?? {};
    const direct = [...dependsOn, ...links];
    const servers = direct.filter((other) => !serves.includes(other)).flatMap((other) => this.serversOf(other));
    return [...new Set([...direct, ...servers])].filter((other) => this.#relations.has(other));
  }

  dependentsOf(ref: string): string[] {
    return [...this.#relations.keys()].filter((other) => this.prerequisitesOf(other).includes(ref));
  }

  /** The shortest way from a resource back to itself, with it at both ends. */
  cycleThrough(ref: string): string[] | undefined {
    const ways = new Map([[ref, [ref]]]);
    for (const [end, way] of ways) {
      for (const next of this.prerequisitesOf(end)) {
        if (next === ref) return [...way, ref];
        if (!ways.has(next)) ways.set(next, [...way, next]);
      }
    }
    return undefined;
  }
}

export function describeCycle(cycle: string[]): { message: string; remedy: string } {
  return {
    message: `makes a cycle: ${cycle.join(" needs ")}`,
    remedy: "Remove one of those dependencies, and apply that change first.",
  };
}
