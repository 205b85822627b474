import type { Page } from "../../schemas/api/bodies.ts";

/** Lambda's replies stop at 6 MB. One failure may list 1,000 hosts. */
const PAGE_BYTES = 5 * 1024 * 1024;

/** A cursor by which a client asks again from the start. */
export const FIRST_PAGE = "~";

interface Listing<T> {
  /** Reads a page of the store's, which is bounded only by count. */
  read(cursor: string | undefined): Promise<Page<T>>;
  keyOf(item: T): string;
  order: "ascending" | "descending";
  /** Whether to add the store's next page, while there is room. */
  readsOn?(): boolean;
}

/** A page that is too large ends early. Its `next` then names the store's same page, and the last key that was given. */
export async function boundedPage<T>(cursor: string | undefined, listing: Listing<T>): Promise<Page<T>> {
  const { read, keyOf, order, readsOn } = listing;
  const [first = "", given] = cursor?.split("~") ?? [];
  const last = given && Buffer.from(given, "base64url").toString();
  const follows = (key: string, other: string): boolean => (order === "ascending" ? key > other : key < other);
  const items: T[] = [];
  let bytes = 0;

  for (let start = first; ; ) {
    const page = await read(start || undefined);
    const unseen = page.items
      .filter((item) => !last || follows(keyOf(item), last))
      .sort((a, b) => (follows(keyOf(a), keyOf(b)) ? 1 : -1));
    for (const item of unseen) {
      bytes += bytesInReply(item);
      const previous = items.at(-1);
      if (previous && bytes > PAGE_BYTES) {
        return { items, next: `${start}~${Buffer.from(keyOf(previous)).toString("base64url")}` };
      }
      items.push(item);
    }
    if (page.next === undefined || !readsOn?.()) return { items, next: page.next };
    start = page.next;
  }
}

/** Lambda's reply holds the body as a string, so the JSON is escaped once more. */
const bytesInReply = (item: unknown): number => Buffer.byteLength(JSON.stringify(JSON.stringify(item)));
