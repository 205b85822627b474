import type { KindOn } from "../../schemas/kinds/registry.ts";
import { K0S_CHANNELS, K0S_RELEASES, SSH_SOURCES, urlIn } from "../../schemas/workers.ts";
import type { Ports } from "../engine/ports.ts";
import type { ProvidersFor } from "../engine/provider.ts";
import { k0sProvider } from "../providers/k0s/provider.ts";
import type { SendCall } from "../vendors/machines/calls.ts";

export function sshProviders(env: NodeJS.ProcessEnv, ports: Ports, send: SendCall): ProvidersFor<KindOn<"ssh">> {
  const serviceRanges = (env[SSH_SOURCES] ?? "")
    .split(",")
    .filter(Boolean)
    .map((each) => (each.includes("/") ? each : `${each}/${each.includes(":") ? 128 : 32}`));
  return {
    K0sCluster: k0sProvider(
      ports,
      { releasesUrl: urlIn(env, K0S_RELEASES), channelsUrl: urlIn(env, K0S_CHANNELS) },
      { send, serviceRanges },
    ),
  };
}
