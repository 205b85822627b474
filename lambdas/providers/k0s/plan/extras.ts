import { translateConfig } from "../../../../schemas/kinds/k0s/config-translation.ts";
import { valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { digestOf } from "../../../engine/ids.ts";
import { isKubeconfigDue } from "../../../engine/provider.ts";
import { withValuesAsText } from "../chart-values.ts";
import { type InputOf, kubeconfigSource } from "../input.ts";
import { action, type HostAction } from "./actions.ts";
import type { Restart } from "./restarts.ts";
import type { Topology } from "./roster.ts";
import { hasDynamicConfig, NODE_CONFIG, serverUrl } from "./settings.ts";

// What comes before and after the work on k0s itself.

export function hookActions({ hosts, target }: Topology, hook: InputOf<"hooks">["hook"]): HostAction[] {
  const done = hook === "apply.after" ? (target.memo?.hooksDone ?? []) : [];
  return hosts.flatMap(({ spec, record: { id } }) => {
    const commands = valueAt(spec.hooks, hook.split("."));
    if (!Array.isArray(commands) || commands.length === 0 || done.includes(id)) return [];
    return [
      action(
        { do: "hooks", host: id, hook },
        `Run the ${hook} hooks on ${id}`,
        commands.map((to) => ({ field: "run", to })),
      ),
    ];
  });
}

/** For secrets that another tool, or an earlier release, left in the unit. A restart would hide them by itself. */
export function concealActions({ members }: Topology, restarts: Restart[]): HostAction[] {
  return members.flatMap((host) => {
    const { record, spec, facts } = host;
    const secrets = Object.entries(spec.environment ?? {}).filter(([, value]) => typeof value !== "string");
    const exposed = secrets.map(([name]) => name).filter((name) => facts.exposed.includes(name));
    if (exposed.length === 0 || restarts.some((restart) => restart.host === host)) return [];
    const input = { do: "conceal", host: record.id, secrets: Object.fromEntries(secrets), exposed } as const;
    return [{ ...action(input, `Hide ${exposed.join(", ")} from the other users of ${record.id}`), upkeep: true }];
  });
}

/** A controller that is still in the cluster when all else is done. */
function remainingController({ leader, founder }: Topology): string {
  return leader.spec ? leader.record.id : founder.id;
}

function manifestsOf(spec: Topology["spec"]): unknown[] {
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

export function endpointOf({ spec, founder }: Topology): string {
  return serverUrl(spec.k0s.config, founder.ssh.address);
}

export function kubeconfigActions(topology: Topology, now: number): HostAction[] {
  const { target, spec, leader } = topology;
  const stored = target.kubeconfig;
  const server = endpointOf(topology);
  const names = { cluster: spec.kubeconfig.cluster ?? target.name, user: spec.kubeconfig.user };
  const source = kubeconfigSource({ server, names }, leader.facts.caDigest);
  if (!isKubeconfigDue(stored, source, now)) return [];
  const input = {
    do: "kubeconfig",
    host: remainingController(topology),
    server,
    names,
    renews: stored?.source === source,
  } as const;
  const planned = action(input, stored ? "Renew the kubeconfig" : "Store the kubeconfig", [
    { field: "server", to: server },
  ]);
  return [{ ...planned, key: `kubeconfig:${stored?.issuedAt ?? "first"}`, host: undefined, upkeep: true }];
}
