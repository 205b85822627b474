import { ok, orNotFound } from "../../reply.ts";
import { requirePermission } from "../state.ts";
import type { ChildKind } from "../wire.ts";
import { viewed } from "./objects.ts";
import { type Call, page, type Route } from "./route.ts";

export function childRoutes(kind: ChildKind): Route[] {
  const path = `/gvc/:name/${kind}`;
  const all = (call: Call) => viewed(call, "gvc").children.filter((child) => child.kind === kind);
  const one = (call: Call) => orNotFound(all(call).find(({ name }) => name === call.child));
  return [
    { method: "GET", path, handle: (call) => ok(page(call, kind, all(call))) },
    { method: "GET", path: `${path}/:child`, handle: (call) => ok(one(call)) },
    {
      method: "DELETE",
      path: `${path}/:child`,
      handle(call) {
        requirePermission(call, "gvc", "delete");
        const { children } = viewed(call, "gvc");
        children.splice(children.indexOf(one(call)), 1);
        return { status: 202 };
      },
    },
  ];
}
