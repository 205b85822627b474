import type { Provider } from "../../engine/provider.ts";
import type { ClusterKind } from "../../vendors/kubernetes/entrance.ts";

export function withHealth(provider: Provider, _cluster: ClusterKind): Provider {
  return provider;
}
