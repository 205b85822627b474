import type { Page } from "../../schemas/api/bodies.ts";
import { messageOf } from "./errors.ts";
import type { OnUnreadable, Ports, Store } from "./ports.ts";
import type { ResourceRecord } from "./records.ts";

export async function* pagesOf<T>(read: (cursor: string | undefined) => Promise<Page<T>>): AsyncIterable<T[]> {
  let cursor: string | undefined;
  do {
    const { items, next } = await read(cursor);
    yield items;
    cursor = next;
  } while (cursor !== undefined);
}

export async function readAll<T>(read: (cursor: string | undefined) => Promise<Page<T>>): Promise<T[]> {
  const all: T[] = [];
  for await (const items of pagesOf(read)) all.push(...items);
  return all;
}

export async function* everyResource(store: Store, onUnreadable?: OnUnreadable): AsyncIterable<ResourceRecord> {
  for await (const items of pagesOf((cursor) => store.resources.list({ cursor, onUnreadable }))) yield* items;
}

/** Logs and skips the records that cannot be read. */
export function readableResources({ store, log }: Pick<Ports, "store" | "log">): AsyncIterable<ResourceRecord> {
  return everyResource(store, (resource, error) => log.error("Passed over", { resource, error: messageOf(error) }));
}
