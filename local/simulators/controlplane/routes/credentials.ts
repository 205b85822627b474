import * as z from "zod";
import { ok } from "../../reply.ts";
import { parse } from "../rules/parse.ts";
import { addKey } from "../service-accounts.ts";
import { requirePermission } from "../state.ts";
import { named } from "./objects.ts";
import type { Route } from "./route.ts";

const keyRequest = z.strictObject({ description: z.string().trim().max(250) });

export const credentialRoutes: Route[] = [
  {
    method: "GET",
    path: "/secret/:name/-reveal",
    handle(call) {
      requirePermission(call, "secret", "reveal");
      return ok(structuredClone(named(call, "secret").object));
    },
  },
  {
    method: "POST",
    path: "/serviceaccount/:name/-addKey",
    handle(call) {
      requirePermission(call, "serviceaccount", "addKey");
      return ok(addKey(call, named(call, "serviceaccount").object, parse(keyRequest, call.body).description));
    },
  },
];
