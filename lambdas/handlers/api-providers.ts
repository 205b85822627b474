import { K0S_CHANNELS, urlIn } from "../../schemas/workers.ts";
import type { Provider, Providers } from "../engine/provider.ts";
import { k0sQueries } from "../providers/k0s/queries.ts";
import { cloudProviders } from "./cloud-providers.ts";

/** The API runs no k0s cluster, and so has only that provider's queries, which need no SSH. */
export function apiProviders(env: NodeJS.ProcessEnv): Providers {
  const K0sCluster = { queries: k0sQueries({ channelsUrl: urlIn(env, K0S_CHANNELS) }) } as Provider;
  return { ...cloudProviders(env), K0sCluster };
}
