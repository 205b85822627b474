import type { Providers } from "../engine/provider.ts";
import { controlPlaneProviders } from "../providers/controlplane/provider.ts";
import { digitalOceanProvider } from "../providers/digitalocean/provider.ts";

export function cloudProviders(env: NodeJS.ProcessEnv): Providers {
  return {
    DigitalOceanCluster: digitalOceanProvider({ apiUrl: env.DIGITALOCEAN_API_URL || "https://api.digitalocean.com" }),
    ...controlPlaneProviders({
      endpoint: env.CPLN_ENDPOINT || "https://api.cpln.io",
      defaultOrg: env.CPLN_ORG || undefined,
    }),
  };
}
