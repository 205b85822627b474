import * as z from "zod";
import { showsIn } from "../../faults.ts";
import { ok, orNotFound, type SimulatedReply } from "../../reply.ts";
import { type Caller, hasScope } from "../accounts.ts";
import { unprocessable } from "../errors.ts";
import { parse } from "../requests.ts";
import type { ClusterRecord } from "../state.ts";
import { endTime } from "../timeline.ts";
import { describeCluster } from "../views.ts";
import type { WireCluster } from "../wire.ts";

export interface DoCall extends Caller {
  url: URL;
  params: Record<string, string>;
  query: Record<string, string>;
  body: unknown;
}

export interface DoRoute {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  scopes: string[];
  /** Marks a GET that changes something. */
  mints?: true;
  /** Synchronous, so that no request sees another's work half done. */
  handle: (call: DoCall) => SimulatedReply;
}

export function route(method: DoRoute["method"], path: string, scopes: string[], handle: DoRoute["handle"]): DoRoute {
  return { method, path, scopes, handle };
}

const MAX_PER_PAGE = 200;
const pageQuery = z.object({
  page: z.coerce.number().int().min(1).default(1),
  per_page: z.coerce.number().int().min(1).default(20),
});

/** Answers with the requested page of `items`, under `key`. */
export function paged<T>(call: DoCall, key: string, items: T[], describe: (item: T) => unknown): SimulatedReply {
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

/** Those that a list shows by now. */
export function listed<T extends { createdAt: number }>({ settings, now }: DoCall, items: T[]): T[] {
  return items.filter(({ createdAt }) => showsIn(settings.lag, "lists", createdAt, now));
}

/** Another team's gets a 404, like one that does not exist or does not show yet. */
export function found<T extends { id: string | number; createdAt: number }>(
  call: DoCall,
  items: T[],
  id = call.params.id,
): T {
  return orNotFound(
    items.find((item) => String(item.id) === id && showsIn(call.settings.lag, "reads", item.createdAt, call.now)),
  );
}

export const CLUSTERS = "/v2/kubernetes/clusters";
export const CLUSTER = `${CLUSTERS}/:cluster`;

export function findCluster(call: DoCall, id = call.params.cluster): ClusterRecord {
  return found(call, call.team.clusters, id);
}

/** What a GET shows, which may lag behind the truth. */
export function readCluster(call: DoCall, cluster = findCluster(call)): WireCluster {
  return withinScope(call, cluster.staleViews[0]?.view ?? describeCluster(call, cluster));
}

/** What the reply to a write shows, which never lags. */
export function writtenCluster(call: DoCall, cluster: ClusterRecord): WireCluster {
  return withinScope(call, describeCluster(call, cluster));
}

type Change = (call: DoCall, cluster: ClusterRecord) => SimulatedReply;

/** A change to the cluster in the path. After a 202, reads show the state before it for a while. */
export function changing(method: DoRoute["method"], path: string, change: Change): DoRoute {
  return route(method, path, ["kubernetes:update"], (call) => {
    const cluster = findCluster(call);
    if (cluster.goneAt !== undefined) throw unprocessable("the cluster is being deleted");
    const before = describeCluster(call, cluster);
    const reply = change(call, cluster);
    cluster.updatedAt = call.now;
    if (reply.status === 202) cluster.staleViews.push({ view: before, until: endTime(call, "staleReads") });
    else cluster.staleViews = [];
    return reply;
  });
}

/** Without `tag:read` there is no error: the tags are just not there. */
function withinScope({ grant }: DoCall, cluster: WireCluster): WireCluster {
  if (hasScope(grant, "tag:read")) return cluster;
  return { ...cluster, tags: [], node_pools: cluster.node_pools.map((pool) => ({ ...pool, tags: [] })) };
}
