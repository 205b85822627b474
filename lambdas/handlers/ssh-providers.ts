import type { KindOn } from "../../schemas/kinds/registry.ts";
import { K0S_CHANNELS, K0S_RELEASES, urlIn } from "../../schemas/workers.ts";
import type { Ports } from "../engine/ports.ts";
import type { ProvidersFor } from "../engine/provider.ts";
import { k0sProvider } from "../providers/k0s/provider.ts";

export function sshProviders(env: NodeJS.ProcessEnv, ports: Ports): ProvidersFor<KindOn<"ssh">> {
  return {
    K0sCluster: k0sProvider(ports, { releasesUrl: urlIn(env, K0S_RELEASES), channelsUrl: urlIn(env, K0S_CHANNELS) }),
  };
}
