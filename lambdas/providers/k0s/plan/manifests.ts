import { translateConfig } from "../../../../schemas/kinds/k0s/config-translation.ts";
import { valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { digestOf } from "../../../engine/ids.ts";
import { withValuesAsText } from "../secrets.ts";
import { action, type HostAction } from "./actions.ts";
import { hasDynamicConfig, NODE_CONFIG } from "./settings.ts";
import { remainingController, type Topology } from "./topology.ts";

export function manifestsOf(spec: Topology["spec"]): unknown[] {
  return [...(hasDynamicConfig(spec) ? [clusterWideConfig(spec)] : []), ...(spec.manifests ?? [])];
}

export function areManifestsApplied(topology: Topology): boolean {
  const { target, serving, hasNewManifestSecrets, spec, chartValues } = topology;
  // An earlier release took the digest with the charts' values as text.
  const asText = { ...spec, k0s: { ...spec.k0s, config: withValuesAsText(spec.k0s.config, chartValues) } };
  const isNoted = [spec, asText].some((form) => digestOf(manifestsOf(form)) === target.memo?.manifests);
  return serving.length > 0 && isNoted && !hasNewManifestSecrets;
}

export function manifestActions(topology: Topology): HostAction[] {
  const manifests = manifestsOf(topology.spec);
  const digest = digestOf(manifests);
  if (manifests.length === 0 || areManifestsApplied(topology)) return [];
  const changes = manifests.map((manifest) => ({
    field: valueAt(manifest, ["kind"])?.toString() ?? "manifest",
    to: valueAt(manifest, ["metadata", "name"]) ?? "(hidden)",
  }));
  const input = { do: "manifests", host: remainingController(topology), manifests, digest } as const;
  return [{ ...action(input, "Apply the manifests", changes), host: undefined }];
}

function clusterWideConfig({ k0s }: Topology["spec"]): object {
  const whole: unknown = translateConfig(k0s.config, k0s.version).config;
  const shared = NODE_CONFIG.reduce(
    (rest, path) => (valueAt(rest, path) === undefined ? rest : withValueAt(rest, path, undefined)),
    whole,
  );
  return {
    apiVersion: "k0s.k0sproject.io/v1beta1",
    kind: "ClusterConfig",
    metadata: { name: "k0s", namespace: "kube-system" },
    spec: valueAt(shared, ["spec"]) ?? {},
  };
}
