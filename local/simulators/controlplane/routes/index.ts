import { ok } from "../../reply.ts";
import { CHILD_KINDS, KINDS } from "../wire.ts";
import { childRoutes } from "./children.ts";
import { clusterRoutes } from "./clusters.ts";
import { credentialRoutes } from "./credentials.ts";
import { objectRoutes } from "./objects.ts";
import { queryRoutes } from "./queries.ts";
import type { Route } from "./route.ts";

const orgRoute: Route = { method: "GET", path: "", handle: ({ org }) => ok(org.object) };

export const ROUTES: Route[] = [
  orgRoute,
  // Ahead of the objects' routes, where `-query` would pass for a name.
  ...KINDS.flatMap(queryRoutes),
  ...KINDS.flatMap(objectRoutes),
  ...CHILD_KINDS.flatMap(childRoutes),
  ...clusterRoutes,
  ...credentialRoutes,
].map((route) => ({ ...route, path: `/org/:org${route.path}` }));
