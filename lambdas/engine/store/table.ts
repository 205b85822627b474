import type { Page } from "../../../schemas/api/bodies.ts";

export interface Key {
  pk: string;
  sk: string;
}

export interface Item extends Key {
  /** Random, not counted, so that an item that was deleted and made again is never taken for the one that was read. */
  version: string;
  body: string;
  /** Puts the item in the history index. */
  history?: string | undefined;
  /** Seconds since the epoch, after which DynamoDB may tidy the item away. */
  ttl?: number | undefined;
}

/** Items with optimistic concurrency. A write returns false if the item is no longer at the expected version. */
export interface Table {
  get(key: Key): Promise<Item | undefined>;
  /** Those that exist, in any order. The keys must differ. */
  getMany(keys: Key[]): Promise<Item[]>;
  put(item: Item, expectedVersion: string | undefined): Promise<boolean>;
  delete(key: Key, expectedVersion: string): Promise<boolean>;
  list(pk: string, skPrefix: string, cursor: string | undefined): Promise<Page<Item>>;
  listHistory(history: string, cursor: string | undefined): Promise<Page<Item>>;
  /** Every item, in no order. */
  scan(cursor: string | undefined): Promise<Page<Item>>;
}
