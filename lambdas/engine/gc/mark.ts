import pLimit from "p-limit";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import type { Ports } from "../ports.ts";
import { INLINE_PREFIX } from "../secrets.ts";
import type { AnyItem } from "./ports.ts";
import { pruneHistory } from "./retention.ts";

/** Anything that looks like a reference counts as one, so a new type of record needs no change here. */
const REFERENCE = new RegExp(`${INLINE_PREFIX}[0-9a-f]{32}|[0-9a-f]{64}`, "g");
const READS_AT_ONCE = 16;
/** A history may be 100 records of 1,000 hosts each. */
const HISTORIES_AT_ONCE = 4;

/** What a round has found so far. */
export interface Findings {
  /** Digests, and the names of inline secrets. */
  references: Set<string>;
  /** The names whose histories have been pruned. */
  pruned: Set<string>;
}

/** Deletes a page's expired items, and collects the references of the rest. Returns the number deleted. */
export async function markPage(ports: Ports, items: AnyItem[], { references, pruned }: Findings): Promise<number> {
  const now = ports.clock.now();
  const kept = await pLimit(READS_AT_ONCE).map(items, async (item) => {
    const hasExpired = item.expiresAt !== undefined && item.expiresAt <= now;
    return hasExpired && (await item.delete()) ? [] : [item];
  });

  const histories = new Map<string, Ref>();
  for (const { historyOf: ref } of items) if (ref && !pruned.has(formatRef(ref))) histories.set(formatRef(ref), ref);
  const surplus = await pLimit(HISTORIES_AT_ONCE).map(histories.values(), (ref) => pruneHistory(ports, ref));
  for (const name of histories.keys()) pruned.add(name);

  // Not every digest names a document. Each is looked up, since a listing would miss new ones.
  let unread = kept.flat().flatMap(({ text }) => noteDigests(text, references));
  while (unread.length > 0) {
    const found = await pLimit(READS_AT_ONCE).map(unread, async (digest) =>
      noteDigests((await ports.store.gc.documents.find(digest)) ?? "", references),
    );
    unread = found.flat();
  }
  return surplus.reduce((sum, each) => sum + each, items.length - kept.flat().length);
}

/** Adds the references in a text, and returns the digests among them that are new. */
function noteDigests(text: string, references: Set<string>): string[] {
  const fresh = [...new Set(text.match(REFERENCE))]
    .filter((match) => !references.has(match))
    // A copy, because V8 keeps a whole text in memory for as long as a slice of it lives.
    .map((match) => Buffer.from(match).toString());
  for (const reference of fresh) references.add(reference);
  return fresh.filter((reference) => !reference.startsWith(INLINE_PREFIX));
}
