import { CONTROL_PLANE } from "../../schemas/kinds/controlplane/kind.ts";
import { DIGITALOCEAN } from "../../schemas/kinds/digitalocean/kind.ts";
import type { KindOn } from "../../schemas/kinds/registry.ts";
import { urlIn } from "../../schemas/workers.ts";
import type { ProvidersFor } from "../engine/provider.ts";
import { controlPlaneProviders } from "../providers/controlplane/provider.ts";
import { digitalOceanProvider } from "../providers/digitalocean/provider.ts";

export function cloudProviders(env: NodeJS.ProcessEnv): ProvidersFor<KindOn<"cloud">> {
  return {
    DigitalOceanCluster: digitalOceanProvider({ apiUrl: urlIn(env, DIGITALOCEAN.api) }),
    ...controlPlaneProviders({ endpoint: urlIn(env, CONTROL_PLANE.api), defaultOrg: env.CPLN_ORG || undefined }),
  };
}
