import type { Provider } from "../../engine/provider.ts";
import type { ClusterKind } from "../../vendors/kubernetes/entrance.ts";

export function withAccess(provider: Provider, _cluster: ClusterKind): Provider {
  return provider;
}
