import type { SimulatedReply } from "../../reply.ts";
import type { CplnWorld } from "../state.ts";
import { concealed, type WireObject } from "../wire.ts";

export interface CplnCall extends CplnWorld {
  url: URL;
  /** The path's `:name` and `:child`, or empty where it has none. */
  name: string;
  child: string;
  body: unknown;
}

export interface CplnRoute {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Below `/org/:org`. */
  path: string;
  /** Synchronous, so that no request sees another's work half done. */
  handle: (call: CplnCall) => SimulatedReply;
}

export function route(method: CplnRoute["method"], path: string, handle: CplnRoute["handle"]): CplnRoute {
  return { method, path, handle };
}

/** The requested page of `objects`, in the order of their names. Its links are relative. */
export function page({ url, settings }: CplnCall, itemKind: string, objects: WireObject[]): object {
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
