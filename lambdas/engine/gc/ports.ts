import type { Page } from "../../../schemas/api/bodies.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import type { Records } from "../ports.ts";

/** Says that the last scan found no reference to a stored object. */
export interface UnusedMarker {
  since: number;
  /** Its removal has begun, and cannot still be under way after this time. */
  removingUntil?: number | undefined;
}

export interface GcSchedule {
  dueAt: number;
  /** The digest of what a round that needs several steps has found so far. */
  progress?: string | undefined;
}

/** A table item of any type, including types that a later release adds. */
export interface AnyItem {
  text: string;
  /** The resource whose history it is part of. */
  historyOf: Ref | undefined;
  expiresAt: number | undefined;
  /** Returns false, and leaves it, if it has changed since it was read. */
  delete(): Promise<boolean>;
}

/** Objects of one type that the collector may delete. Deleting one that is not there is no error. */
export interface Collectable {
  list(): Promise<string[]>;
  delete(name: string): Promise<void>;
}

/** The garbage collector's part of the store. */
export interface GcStore {
  schedule: Records<"latest", GcSchedule>;
  markers: Records<string, UnusedMarker> & { all(): Promise<Map<string, UnusedMarker>> };
  /** Every item that exists from the first page to the last is on one of them. */
  scan(cursor: string | undefined): Promise<Page<AnyItem>>;
  documents: Collectable & { find(digest: string): Promise<string | undefined> };
}

/** Garbage collection, as an entry among a sweep's batches. Running executions carry its fields. */
export const GC_TASK = { worker: "cloud", chore: "tidy" } as const;
export type GcTask = typeof GC_TASK;
