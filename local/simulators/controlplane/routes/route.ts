import type { Reply } from "../../reply.ts";
import type { World } from "../state.ts";
import type { WireObject } from "../wire.ts";
import { concealed } from "../wire.ts";

export interface Call extends World {
  url: URL;
  /** The path's `:name` and `:child`, or empty where it has none. */
  name: string;
  child: string;
  body: unknown;
}

export interface Route {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Below `/org/:org`. */
  path: string;
  /** Synchronous, so that no request sees another's work half done. */
  handle: (call: Call) => Reply;
}

/** The requested page of `objects`, in the order of their names. Its links are relative. */
export function page({ url, settings }: Call, itemKind: string, objects: WireObject[]): object {
  const after = Buffer.from(url.searchParams.get("continue") ?? "", "base64url").toString();
  const rest = objects.filter(({ name }) => name > after).sort((one, other) => (one.name < other.name ? -1 : 1));
  const items = rest.slice(0, settings.pageSize).map(concealed);
  const links = [{ rel: "self", href: url.pathname + url.search }];
  if (rest.length > items.length) {
    const next = new URLSearchParams(url.search);
    next.set("continue", Buffer.from(items.at(-1)?.name ?? "").toString("base64url"));
    links.push({ rel: "next", href: `${url.pathname}?${next}` });
  }
  return { kind: "list", itemKind, items, links };
}
