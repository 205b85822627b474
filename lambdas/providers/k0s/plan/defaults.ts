import type { Change } from "../../../../schemas/api/plan.ts";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { formatPath, type Path, valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { isMember } from "../host/facts.ts";
import { type ClusterTarget, type Defaults, isController, runsWorkloads } from "../memo.ts";
import type { Facts, SeenHost } from "../observe.ts";
import { architectureOf, isOlderThan } from "../releases.ts";

// Where k0s's own defaults would give a broken cluster, a new one gets others.

const NETWORK = ["spec", "network"];
export const NODE_LOCAL: Path = [...NETWORK, "nodeLocalLoadBalancing"];
const PROVIDER: Path = [...NETWORK, "provider"];
const FIRST_WITH_TRAEFIK = "v1.36.1";

export function defaultsOf(
  { memo, restore }: ClusterTarget,
  spec: K0sSpec,
  { hosts, version }: Facts,
): Defaults | undefined {
  const member = hosts.find(({ record, facts }) => isController(record) && isMember(facts));
  const isRestored = restore !== undefined;
  if (memo && (member || isRestored)) return memo.defaults;

  const { config } = spec.k0s;
  const wanted = hosts.filter((host) => host.spec);
  // One that is taken over keeps what the other service chose.
  const theirs = member?.facts.installed?.config;
  const nodeLocalBalancer = member ? nodeLocalBalancerIn(theirs) : nodeLocalBalancerFor(wanted, version);
  const needsCalico = member ? valueAt(theirs, PROVIDER) === "calico" : blocksKubeRouter(wanted);
  const defaults = {
    ...(nodeLocalBalancer && isBalancingUnspecified(config) && { nodeLocalBalancer }),
    ...(needsCalico && !valueAt(config, PROVIDER) && !valueAt(config, [...NETWORK, "kuberouter"]) && { calico: true }),
  };
  return Object.keys(defaults).length > 0 ? defaults : undefined;
}

export function withDefaults(spec: K0sSpec, defaults: Defaults | undefined): K0sSpec {
  return settingsFrom(spec, defaults).reduce(
    (filled, [path, value]) => withValueAt(filled, ["k0s", "config", ...path], value),
    spec,
  );
}

/** For the plan to show. `spec` is as it was written. */
export function defaultChanges(spec: K0sSpec, defaults: Defaults | undefined): Change[] {
  return settingsFrom(spec, defaults).map(([path, to]) => ({ field: formatPath(["config", ...path]), to }));
}

/** Whatever the spec says wins. */
function settingsFrom({ k0s: { config } }: K0sSpec, { nodeLocalBalancer, calico }: Defaults = {}): [Path, unknown][] {
  const settings: [Path, unknown][] = [];
  if (nodeLocalBalancer && isBalancingUnspecified(config))
    settings.push([[...NODE_LOCAL, "enabled"], true], [[...NODE_LOCAL, "type"], nodeLocalBalancer]);
  if (calico && (valueAt(config, PROVIDER) || "calico") === "calico")
    settings.push([PROVIDER, "calico"], [[...NETWORK, "calico", "ipAutodetectionMethod"], "kubernetes-internal-ip"]);
  return settings.filter(([path]) => !valueAt(config, path));
}

function hasBalancer(config: unknown): boolean {
  return Boolean(
    valueAt(config, ["spec", "api", "externalAddress"]) ||
      valueAt(config, [...NETWORK, "controlPlaneLoadBalancing", "enabled"]) ||
      valueAt(config, [...NODE_LOCAL, "enabled"]),
  );
}

export function isBalancingUnspecified(config: unknown): boolean {
  return !hasBalancer(config) && valueAt(config, [...NODE_LOCAL, "enabled"]) !== false;
}

export function nodeLocalBalancerIn(config: unknown): Defaults["nodeLocalBalancer"] {
  if (valueAt(config, [...NODE_LOCAL, "enabled"]) !== true) return undefined;
  return valueAt(config, [...NODE_LOCAL, "type"]) === "Traefik" ? "Traefik" : "EnvoyProxy";
}

/** The one that these hosts need and can run, if any. */
export function nodeLocalBalancerFor(hosts: SeenHost[], version: string | undefined): Defaults["nodeLocalBalancer"] {
  if (hosts.filter(({ record }) => isController(record)).length < 2 || isOlderThan(version, "v1.26.0"))
    return undefined;
  if (!hosts.some(lacksEnvoy)) return "EnvoyProxy";
  return version === undefined || isOlderThan(version, FIRST_WITH_TRAEFIK) ? undefined : "Traefik";
}

/** Envoy is built only for Linux on amd64 and arm64. */
export function lacksEnvoy({ record, facts }: SeenHost): boolean {
  const isBuilt = record.system === "linux" && ["amd64", "arm64"].includes(architectureOf(facts.machine) ?? "");
  return runsWorkloads(record) && !isBuilt;
}

/** kube-router needs native routes or IP-in-IP between nodes, and DigitalOcean's network carries neither. */
export function blocksKubeRouter(hosts: SeenHost[]): boolean {
  return hosts.some(({ record, facts }) => record.role !== "single" && facts.vendor === "DigitalOcean");
}
