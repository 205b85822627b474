import type { Page } from "../../../schemas/api/bodies.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import type { Records } from "../ports.ts";

/** Says that nothing referred to a stored thing when it was last looked for. */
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

/** An item of any sort, including sorts that this code has never heard of. */
export interface AnyItem {
  text: string;
  /** The resource whose history it is part of. */
  historyOf: Ref | undefined;
  expiresAt: number | undefined;
  /** Returns false, and leaves it, if it has changed since it was read. */
  delete(): Promise<boolean>;
}

/** Things of one sort that tidying may remove. Deleting one that is not there is no error. */
export interface Collectable {
  list(): Promise<string[]>;
  delete(name: string): Promise<void>;
}

/** The store as only tidying sees it. */
export interface GcStore {
  schedule: Records<"latest", GcSchedule>;
  markers: Records<string, UnusedMarker> & { all(): Promise<Map<string, UnusedMarker>> };
  /** Every item that exists from the first page to the last is on one of them. */
  scan(cursor: string | undefined): Promise<Page<AnyItem>>;
  documents: Collectable & { find(digest: string): Promise<string | undefined> };
}

/** Tidying, as an entry among a sweep's batches. */
export const GC_TASK = { worker: "cloud", chore: "tidy" } as const;
export type GcTask = typeof GC_TASK;
