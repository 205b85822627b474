import { KIND_NAMES, KINDS } from "../../schemas/kinds/registry.ts";
import { withAccess } from "../clusters/access/provider.ts";
import { withHealth } from "../clusters/health/provider.ts";
import type { Ports } from "../engine/ports.ts";
import type { Provider, Providers } from "../engine/provider.ts";
import { addOnProvider } from "../providers/addon/provider.ts";
import { type OwnEntrance, storedEntrance } from "../vendors/kubernetes/entrance.ts";

/** Gives a worker's clusters all that needs their own API, which is the same for every kind. */
export function withClusterApis(ports: Ports, providers: Providers): Providers {
  const clusters = KIND_NAMES.flatMap((kind) => {
    const provider: (Provider & Partial<OwnEntrance>) | undefined = providers[kind];
    return provider && KINDS[kind].isCluster ? { kind, provider, enter: provider.enter ?? storedEntrance(ports) } : [];
  });
  const extended = clusters.map(({ provider, ...cluster }) => [
    cluster.kind,
    withAccess(withHealth(provider, { ...cluster, ports }), { ...cluster, ports }),
  ]);
  return { ...providers, ...Object.fromEntries(extended), AddOn: addOnProvider(ports, clusters) };
}
