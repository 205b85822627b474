import type { Page } from "../../schemas/api/bodies.ts";

/** Lambda's replies stop at 6 MB, and hold the body escaped. One failure may list 1,000 hosts. */
const PAGE_BYTES = 2 * 1024 * 1024;

/** A cursor by which a client asks again from the start. */
export const FIRST_PAGE = "~";

interface Listing<T> {
  /** Reads a page of the store's, which is bounded only by count. */
  read(cursor: string | undefined): Promise<Page<T>>;
  keyOf(item: T): string;
  order: "ascending" | "descending";
}

/** A page that is too large ends early. Its `next` then names the store's same page, and the last key that was given. */
export async function boundedPage<T>(cursor: string | undefined, { read, keyOf, order }: Listing<T>): Promise<Page<T>> {
  const [start = "", given] = cursor?.split("~") ?? [];
  const last = given && Buffer.from(given, "base64url").toString();
  const page = await read(start || undefined);
  const follows = (key: string, other: string): boolean => (order === "ascending" ? key > other : key < other);
  const items = page.items
    .filter((item) => !last || follows(keyOf(item), last))
    .sort((a, b) => (follows(keyOf(a), keyOf(b)) ? 1 : -1));

  let bytes = 0;
  for (const [index, item] of items.slice(0, -1).entries()) {
    bytes += Buffer.byteLength(JSON.stringify(item));
    if (bytes < PAGE_BYTES) continue;
    return { items: items.slice(0, index + 1), next: `${start}~${Buffer.from(keyOf(item)).toString("base64url")}` };
  }
  return { items, next: page.next };
}
