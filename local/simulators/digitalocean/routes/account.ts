import * as z from "zod";
import { ok, type SimulatedReply } from "../../reply.ts";
import { describeRegion, describeSize, describeVersion, NODE_SIZES, newestFirst, REGIONS, SIZES } from "../catalog.ts";
import { unprocessable } from "../errors.ts";
import { parse } from "../requests.ts";
import { type DoCall, type DoRoute, findCluster, paged, route } from "./route.ts";

/** What an account may have, and how much of it is in use. */
export const accountRoutes: DoRoute[] = [
  route("GET", "/v2/account", ["account:read"], account),
  route("GET", "/v2/kubernetes/options", ["kubernetes:read"], options),
  route("GET", "/v2/sizes", ["sizes:read", "regions:read"], (call) => paged(call, "sizes", SIZES, describeSize)),
  route("GET", "/v2/regions", ["regions:read"], (call) =>
    paged(call, "regions", REGIONS, ({ slug }) => describeRegion(slug)),
  ),
];

function account({ team }: DoCall): SimulatedReply {
  return ok({
    account: {
      uuid: team.uuid,
      name: "Sandbox User",
      email: "user@sandbox.invalid",
      email_verified: true,
      droplet_limit: team.dropletLimit,
      floating_ip_limit: 5,
      status: "active",
      status_message: "",
      team: { uuid: team.uuid, name: "Sandbox" },
    },
  });
}

function options({ state }: DoCall): SimulatedReply {
  return ok({
    options: {
      regions: REGIONS,
      versions: newestFirst(state.versions).map(describeVersion),
      sizes: NODE_SIZES.map(({ slug }) => ({ name: slug, slug })),
    },
  });
}

const registryRequest = z.object({
  cluster_uuids: z.array(z.string()).min(1),
  registries: z.array(z.string()).nullish(),
});

// The newer, plural path differs only in that its callers name the registries.
export const registryRoutes = ["/v2/kubernetes/registry", "/v2/kubernetes/registries"].flatMap((path): DoRoute[] => [
  route("POST", path, ["kubernetes:create", "kubernetes:update"], add),
  route("DELETE", path, ["kubernetes:update"], remove),
]);

function add(call: DoCall): SimulatedReply {
  const { cluster_uuids, registries } = parse(registryRequest, call.body);
  const names = registries?.length ? registries : [call.team.registries[0] ?? "sandbox"];
  if (!call.settings.assumePrerequisites && !names.every((name) => call.team.registries.includes(name))) {
    throw unprocessable("the container registry does not exist");
  }
  return changeRegistries(call, cluster_uuids, (current) => [...new Set([...current, ...names])]);
}

function remove(call: DoCall): SimulatedReply {
  const { cluster_uuids, registries } = parse(registryRequest, call.body);
  return changeRegistries(call, cluster_uuids, (current) =>
    registries?.length ? current.filter((name) => !registries.includes(name)) : [],
  );
}

function changeRegistries(call: DoCall, clusterIds: string[], change: (current: string[]) => string[]): SimulatedReply {
  // All are looked up first, so that one unknown ID changes nothing.
  for (const cluster of clusterIds.map((id) => findCluster(call, id))) {
    cluster.registries = change(cluster.registries);
    cluster.staleViews = [];
  }
  return { status: 204 };
}
