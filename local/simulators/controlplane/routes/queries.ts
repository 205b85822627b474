import { ApiRefusal, ok } from "../../reply.ts";
import { parse, query as queryRule, type Term } from "../rules/common.ts";
import { type ObjectKind, valueAt, type WireObject } from "../wire.ts";
import { visible } from "./objects.ts";
import { type CplnCall, type CplnRoute, page, route } from "./route.ts";

export function queryRoutes(kind: ObjectKind): CplnRoute[] {
  const path = `/${kind}/-query`;
  return [
    route("POST", path, (call) => ok(results(call, kind, call.body))),
    // The link to the next page is fetched with GET, so it carries the query.
    route("GET", path, (call) => ok(results(call, kind, queryIn(call.url)))),
  ];
}

function queryIn(url: URL): unknown {
  try {
    return JSON.parse(url.searchParams.get("query") ?? "");
  } catch {
    throw new ApiRefusal(400, "The link has no query");
  }
}

function results(call: CplnCall, kind: ObjectKind, body: unknown): object {
  const query = parse(queryRule, body);
  const { match = "all", terms = [] } = query.spec ?? {};
  const found = visible(call, kind).filter((object) => {
    const hits = terms.filter((term) => holds(term, object)).length;
    return { all: hits === terms.length, any: hits > 0, none: hits === 0 }[match];
  });
  const url = new URL(call.url);
  url.searchParams.set("query", JSON.stringify(query));
  return { ...page({ ...call, url }, kind, found), kind: "queryresult", query };
}

function holds({ tag, property, rel, op, value }: Term, object: WireObject): boolean {
  const link = object.links.find((link) => link.rel === rel);
  const actual = tag ? object.tags[tag] : property ? valueAt(object, property) : link?.href;
  if (actual === undefined) return op === "!exists" || op === "!=";
  const [left, right] = [String(actual), String(value)];
  const order = left.localeCompare(right, "en", { numeric: true });
  if (op === "~" || op === "=~") throw new ApiRefusal(400, `The simulator does not match patterns with ${op}`);
  return {
    "=": left === right,
    "!=": left !== right,
    "<": order < 0,
    "<=": order <= 0,
    ">": order > 0,
    ">=": order >= 0,
    contains: left.includes(right),
    exists: true,
    "!exists": false,
  }[op];
}
