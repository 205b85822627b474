import * as z from "zod";
import { ok } from "../../reply.ts";
import { parse } from "../rules/common.ts";
import { addKey } from "../service-accounts.ts";
import { requirePermission } from "../state.ts";
import { CHILD_KINDS, KINDS } from "../wire.ts";
import { clusterRoutes } from "./clusters.ts";
import { childRoutes, named, objectRoutes } from "./objects.ts";
import { queryRoutes } from "./queries.ts";
import { type CplnRoute, route } from "./route.ts";

const keyRequest = z.strictObject({ description: z.string().trim().max(250) });

const credentialRoutes: CplnRoute[] = [
  route("GET", "/secret/:name/-reveal", (call) => {
    requirePermission(call, "secret", "reveal");
    return ok(structuredClone(named(call, "secret").object));
  }),
  route("POST", "/serviceaccount/:name/-addKey", (call) => {
    requirePermission(call, "serviceaccount", "addKey");
    return ok(addKey(call, named(call, "serviceaccount").object, parse(keyRequest, call.body).description));
  }),
];

export const ROUTES: CplnRoute[] = [
  route("GET", "", ({ org }) => ok(org.object)),
  // Ahead of the objects' routes, where `-query` would pass for a name.
  ...KINDS.flatMap(queryRoutes),
  ...KINDS.flatMap(objectRoutes),
  ...CHILD_KINDS.flatMap(childRoutes),
  ...clusterRoutes,
  ...credentialRoutes,
].map(({ method, path, handle }) => route(method, `/org/:org${path}`, handle));
