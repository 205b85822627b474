import { isIP } from "node:net";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { translateConfig } from "../../../../schemas/kinds/k0s/config-translation.ts";
import {
  booleanFlag,
  type Flag,
  flagsOf,
  flagValue,
  formatFlag,
  hostnameOverride,
  kubeletFlags,
  type Role,
} from "../../../../schemas/kinds/k0s/flags.ts";
import type { HostSpec } from "../../../../schemas/kinds/k0s/host.ts";
import type { System } from "../../../../schemas/kinds/k0s/host-system.ts";
import { type Path, valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { HostSettings } from "../host/facts.ts";
import { isController, runsWorkloads } from "../memo.ts";
import type { SeenHost } from "../observe.ts";
import { architectureOf } from "../releases.ts";
import { NODE_LOCAL, nodeLocalBalancerIn } from "./defaults.ts";
import { withoutReserved } from "./node-flags.ts";

/** A host of the spec, with what is known and decided about it. */
export interface WantedHost extends SeenHost {
  index: number;
  spec: HostSpec;
  address: string | undefined;
  /** Under dual stack, its node's address of the other family. */
  otherAddress: string | undefined;
  /** Its `installed` facts were worked out for an adoption, and have yet to be written to the host. */
  needsSettingsFile?: boolean;
}

/** Flags that follow from the host's role and paths, and so are written here rather than passed on. */
const DERIVED_FLAGS = [
  "--data-dir",
  "--kubelet-root-dir",
  "--config",
  "--token-file",
  "--enable-worker",
  "--single",
  "--enable-dynamic-config",
];

export function nodeName({ spec, facts }: WantedHost): string {
  return (hostnameOverride(flagsOf(spec)) ?? spec.hostname ?? facts.hostname).toLowerCase();
}

export function settingsOf(host: WantedHost, cluster: K0sSpec): HostSettings {
  const { record, spec, files, facts, address } = host;
  const config = isController(record) ? controllerConfig(host, cluster) : undefined;
  // etcd refuses to start on 32-bit ARM unless it is told to.
  const forEtcd: Record<string, string> =
    config && architectureOf(facts.machine) === "arm" ? { ETCD_UNSUPPORTED_ARCH: "arm" } : {};
  const environment = { ...forEtcd, ...spec.environment };
  return {
    format: 1,
    args: installArguments(host, cluster),
    config,
    environment: Object.keys(environment).length > 0 ? environment : undefined,
    files: files.length > 0 ? digestOf(files.map(({ path, source }) => [path, source])) : undefined,
    fixed: fixedSettings(record.role, config, address),
    workerConfig: runsWorkloads(record)
      ? workerConfigOf(translateConfig(cluster.k0s.config).config, flagsOf(spec), record.system)
      : undefined,
  };
}

export function workerConfigOf(config: unknown, flags: Flag[], system: System): Record<string, string> {
  const balancer = nodeLocalBalancerIn(config) && { type: "EnvoyProxy", ...Object(valueAt(config, NODE_LOCAL)) };
  return {
    nodeLocalLoadBalancing: digestOf(balancer ?? null),
    workerProfile: digestOf(profileOf(config, flags, system) ?? {}),
  };
}

/** The kubelet's settings in the worker profile that a host with these flags uses. */
export function profileOf(config: unknown, flags: Flag[], system: System): unknown {
  const name = flagValue(flags, "--profile") ?? (system === "windows" ? "default-windows" : "default");
  const profiles = [valueAt(config, ["spec", "workerProfiles"])].flat();
  return valueAt(
    profiles.findLast((profile) => valueAt(profile, ["name"]) === name),
    ["values"],
  );
}

/** Reads what `installArguments` writes, as k0s's service also has it. */
export function parseArguments(words: string[]): Flag[] {
  return words
    .filter((word) => word.startsWith("--"))
    .map((word) => ({ name: word.slice(0, word.indexOf("=")), value: word.slice(word.indexOf("=") + 1) }));
}

const FIXED_DEFAULTS = {
  "network.provider": "kuberouter",
  "network.podCIDR": "10.244.0.0/16",
  "network.serviceCIDR": "10.96.0.0/12",
  "network.clusterDomain": "cluster.local",
  "network.primaryAddressFamily": "IPv4",
  "network.dualStack.enabled": false,
  "network.controlPlaneLoadBalancing.enabled": false,
};

/** What k0s cannot change on a live cluster. */
export function fixedSettings(role: Role, config: unknown, address: string | undefined): HostSettings["fixed"] {
  if (role === "worker") return { role };
  const given = (field: string): unknown => valueAt(config, ["spec", ...field.split(".")]);
  const defaults = { ...FIXED_DEFAULTS, "storage.type": role === "single" ? "kine" : "etcd" };
  const fields = Object.entries(defaults).map(([field, fallback]) => [
    `spec.k0s.config.spec.${field}`,
    String(given(field) || fallback),
  ]);
  return { role, ...Object.fromEntries(fields), ...(usesOwnEtcd(role, config) && { privateAddress: address }) };
}

function usesOwnEtcd(role: Role, config: unknown): boolean {
  const type = valueAt(config, ["spec", "storage", "type"]) ?? (role === "single" ? "kine" : "etcd");
  return type === "etcd" && !valueAt(config, ["spec", "storage", "etcd", "externalCluster"]);
}

export function hasDynamicConfig({ k0s, hosts }: K0sSpec): boolean {
  return k0s.dynamicConfig === true || hosts.some((host) => booleanFlag(flagsOf(host), "--enable-dynamic-config"));
}

/** With dynamic config, k0s reads only these from a controller's file. The rest is an object in the cluster. */
export const NODE_CONFIG: Path[] = [
  ["spec", "api"],
  ["spec", "storage"],
  ["spec", "installConfig"],
  ["spec", "network", "serviceCIDR"],
  ["spec", "network", "clusterDomain"],
  ["spec", "network", "controlPlaneLoadBalancing"],
  ["spec", "network", "primaryAddressFamily"],
];

/** Everything after `k0s install`, but for the token file, which depends on the order of joining. */
function installArguments({ record, spec, facts, address, otherAddress }: WantedHost, cluster: K0sSpec): string[] {
  const flags = flagsOf(spec).flatMap(withoutReserved);
  const { role, paths } = record;
  const given = kubeletFlags(flags).flatMap(withoutReserved);
  const name = spec.hostname ?? (facts.needsNodeName ? facts.hostname : undefined);
  const forKubelet = [
    ...given.map(formatFlag),
    // A cloud provider sets the node's addresses itself.
    address &&
      flagValue(given, "--node-ip") === undefined &&
      !booleanFlag(flags, "--enable-cloud-provider") &&
      `--node-ip=${[address, otherAddress].filter(Boolean).join(",")}`,
    name && !hostnameOverride(flags) && `--hostname-override=${name.toLowerCase()}`,
  ].filter(Boolean);

  return [
    isController(record) ? "controller" : "worker",
    `--data-dir=${paths.data}`,
    isController(record) && `--config=${paths.config}`,
    paths.kubelet && `--kubelet-root-dir=${paths.kubelet}`,
    role === "single" && "--single=true",
    role === "controller+worker" && "--enable-worker=true",
    isController(record) && hasDynamicConfig(cluster) && "--enable-dynamic-config=true",
    spec.noTaints && "--no-taints=true",
    runsWorkloads(record) && forKubelet.length > 0 && `--kubelet-extra-args=${forKubelet.join(" ")}`,
    ...flags.filter(({ name }) => !DERIVED_FLAGS.includes(name) && name !== "--kubelet-extra-args").map(formatFlag),
  ].filter((argument): argument is string => typeof argument === "string" && argument !== "");
}

export const PEER_ADDRESS: Path = ["spec", "storage", "etcd", "peerAddress"];
export const OWN_ADDRESS_FIELDS: Path[] = [["spec", "api", "address"], PEER_ADDRESS];

/**
 * The spec's config with this controller's own addresses. Its certificate names only this controller, so that adding
 * another never restarts it.
 */
export function controllerConfig({ record, address }: WantedHost, { k0s, hosts }: K0sSpec): unknown {
  const translated = translateConfig(k0s.config, k0s.version).config;
  let config = { ...translated, apiVersion: "k0s.k0sproject.io/v1beta1", kind: "ClusterConfig" };
  const given = (...path: string[]): unknown => valueAt(translated, ["spec", ...path]) ?? undefined;
  const controllers = hosts.filter(({ role, reset }) => role !== "worker" && !reset).length;

  for (const field of OWN_ADDRESS_FIELDS.slice(0, usesOwnEtcd(record.role, translated) ? 2 : 1)) {
    // One value cannot be the address of several controllers.
    if (controllers > 1 || !valueAt(config, field)) config = withValueAt(config, field, address);
  }
  const sans = [given("api", "sans"), given("api", "address"), record.ssh.address, address].flat().filter(Boolean);
  config = withValueAt(config, ["spec", "api", "sans"], [...new Set(sans)]);
  return withValueAt(config, ["metadata", "name"], valueAt(config, ["metadata", "name"]) ?? "k0s");
}

/** Where kubectl reaches the cluster: its load balancer if it has one, else the controller that Slipway reaches. */
export function serverUrl(config: unknown, controllerAddress: string): string {
  const given = (...path: Path): unknown => valueAt(config, ["spec", ...path]);
  const balancer = ["network", "controlPlaneLoadBalancing"];
  const virtualAddress =
    given(...balancer, "enabled") === true &&
    (given(...balancer, "keepalived", "virtualServers", 0, "ipAddress") ??
      given(...balancer, "keepalived", "vrrpInstances", 0, "virtualIPs", 0));
  const host = String(given("api", "externalAddress") || virtualAddress || controllerAddress).replace(/\/\d+$/, "");
  if (isIP(host) !== 6 && /:\d+$/.test(host)) return `https://${host}`;
  return `https://${isIP(host) === 6 ? `[${host}]` : host}:${given("api", "port") ?? 6443}`;
}
