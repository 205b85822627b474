import * as z from "zod";
import { ok, type Reply } from "../../reply.ts";
import type { Caller } from "../accounts.ts";
import { parse } from "../requests.ts";

export interface Call extends Caller {
  url: URL;
  params: Record<string, string>;
  query: Record<string, string>;
  body: unknown;
}

export interface Route {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  scopes: string[];
  /** Marks a GET that changes something. */
  mints?: true;
  /** Synchronous, so that no request sees another's work half done. */
  handle: (call: Call) => Reply;
}

const MAX_PER_PAGE = 200;
const pageQuery = z.object({
  page: z.coerce.number().int().min(1).default(1),
  per_page: z.coerce.number().int().min(1).default(20),
});

/** Answers with the requested page of `items`, under `key`. */
export function paged<T>(call: Call, key: string, items: T[], describe: (item: T) => unknown): Reply {
  const { page, per_page } = parse(pageQuery, call.query);
  const perPage = Math.min(per_page, MAX_PER_PAGE);
  const lastPage = Math.ceil(items.length / perPage);
  const linkTo = (target: number): string => {
    const url = new URL(call.url);
    url.searchParams.set("page", String(target));
    url.searchParams.set("per_page", String(perPage));
    return url.href;
  };
  const pages = {
    ...(page > 1 && { first: linkTo(1), prev: linkTo(page - 1) }),
    ...(page < lastPage && { next: linkTo(page + 1), last: linkTo(lastPage) }),
  };
  return ok({
    [key]: items.slice((page - 1) * perPage, page * perPage).map((item) => describe(item)),
    links: Object.keys(pages).length > 0 ? { pages } : {},
    meta: { total: items.length },
  });
}
