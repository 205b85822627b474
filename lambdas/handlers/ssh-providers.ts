import type { Ports } from "../engine/ports.ts";
import type { Providers } from "../engine/provider.ts";
import { k0sProvider } from "../providers/k0s/provider.ts";

export function sshProviders(env: NodeJS.ProcessEnv, ports: Ports): Providers {
  return {
    K0sCluster: k0sProvider(ports, {
      releasesUrl: env.K0S_RELEASES_URL || "https://github.com/k0sproject/k0s/releases/download",
      channelsUrl: env.K0S_CHANNELS_URL || "https://docs.k0sproject.io",
    }),
  };
}
