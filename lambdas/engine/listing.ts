import { messageOf } from "./errors.ts";
import type { Ports, Store } from "./ports.ts";
import type { ResourceRecord } from "./records.ts";

/** Without `onUnreadable`, a record that cannot be read fails the listing. */
export async function* everyResource(
  store: Store,
  onUnreadable?: (name: string, error: unknown) => void,
): AsyncIterable<ResourceRecord> {
  let cursor: string | undefined;
  do {
    const page = await store.resources.list({ cursor, onUnreadable });
    yield* page.items;
    cursor = page.next;
  } while (cursor !== undefined);
}

/** For work that can do without those that cannot be read. */
export function readableResources({ store, log }: Pick<Ports, "store" | "log">): AsyncIterable<ResourceRecord> {
  return everyResource(store, (resource, error) => log.error("Passed over", { resource, error: messageOf(error) }));
}
