import * as z from "zod";
import type { Reply } from "../../reply.ts";
import { unprocessable } from "../errors.ts";
import { parse } from "../requests.ts";
import { clusterOf } from "./cluster-access.ts";
import type { Call, Route } from "./route.ts";

const registryRequest = z.object({
  cluster_uuids: z.array(z.string()).min(1),
  registries: z.array(z.string()).nullish(),
});

// The newer, plural path differs only in that its callers name the registries.
export const registryRoutes = ["/v2/kubernetes/registry", "/v2/kubernetes/registries"].flatMap((path): Route[] => [
  { method: "POST", path, scopes: ["kubernetes:create", "kubernetes:update"], handle: add },
  { method: "DELETE", path, scopes: ["kubernetes:update"], handle: remove },
]);

function add(call: Call): Reply {
  const { cluster_uuids, registries } = parse(registryRequest, call.body);
  const names = registries?.length ? registries : [call.team.registries[0] ?? "sandbox"];
  if (!call.settings.assumePrerequisites && !names.every((name) => call.team.registries.includes(name))) {
    throw unprocessable("the container registry does not exist");
  }
  return changeRegistries(call, cluster_uuids, (current) => [...new Set([...current, ...names])]);
}

function remove(call: Call): Reply {
  const { cluster_uuids, registries } = parse(registryRequest, call.body);
  return changeRegistries(call, cluster_uuids, (current) =>
    registries?.length ? current.filter((name) => !registries.includes(name)) : [],
  );
}

function changeRegistries(call: Call, clusterIds: string[], change: (current: string[]) => string[]): Reply {
  // All are looked up first, so that one unknown ID changes nothing.
  for (const cluster of clusterIds.map((id) => clusterOf(call, id))) {
    cluster.registries = change(cluster.registries);
    cluster.staleViews = [];
  }
  return { status: 204 };
}
