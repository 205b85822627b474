import type { Caller } from "./accounts.ts";
import { minorOf, nodeSize } from "./catalog.ts";
import { unprocessable } from "./errors.ts";
import { isPublic } from "./network.ts";
import type { DoQuirks } from "./options.ts";
import type { ClusterUpdate } from "./requests.ts";
import type { ClusterRecord } from "./state.ts";
import { nextTags } from "./tags.ts";
import { ADD_ONS, type AutoscalerConfiguration, type ClusterSettings, forEachAddOn, type WireAddOn } from "./wire.ts";

const DEFAULT_WINDOW = { day: "any", start_time: "00:00", duration: "4h0m0s" };

export function defaultSettings(name: string, ha: boolean): ClusterSettings {
  return {
    name,
    ha,
    tags: [],
    auto_upgrade: false,
    surge_upgrade: false,
    maintenance_policy: DEFAULT_WINDOW,
    control_plane_firewall: { enabled: false, allowed_addresses: [] },
    cluster_autoscaler_configuration: null,
    sso: { enabled: false, required: false },
  };
}

/** Lays a request over a cluster's settings: mostly a merge, with lists replaced whole. */
export function nextSettings(caller: Caller, current: ClusterSettings, request: ClusterUpdate): ClusterSettings {
  const { quirks } = caller.settings;
  if (current.ha && request.ha === false) throw unprocessable("high availability cannot be disabled");
  return {
    name: request.name ?? current.name,
    ha: request.ha ?? current.ha,
    auto_upgrade: request.auto_upgrade ?? current.auto_upgrade,
    surge_upgrade: nextSurgeUpgrade(quirks, current, request),
    maintenance_policy: nextWindow(quirks, current, request),
    control_plane_firewall: nextFirewall(current, request),
    cluster_autoscaler_configuration: nextAutoscaler(quirks, current, request),
    sso: nextSso(current, request),
    // Last, because it creates tags in the account, which a refused request must not.
    tags: nextTags(caller, current.tags, request.tags),
  };
}

function nextSurgeUpgrade(quirks: DoQuirks, current: ClusterSettings, { surge_upgrade: sent }: ClusterUpdate): boolean {
  if (sent) return true;
  const isKept = sent === false ? quirks.falseSurgeUpgrade === "ignored" : quirks.omittedSurgeUpgrade === "kept";
  return isKept && current.surge_upgrade;
}

function nextWindow(
  quirks: DoQuirks,
  current: ClusterSettings,
  { maintenance_policy: sent }: ClusterUpdate,
): ClusterSettings["maintenance_policy"] {
  const base = quirks.omittedMaintenancePolicy === "kept" ? current.maintenance_policy : DEFAULT_WINDOW;
  return { ...base, day: sent?.day ?? base.day, start_time: sent?.start_time ?? base.start_time };
}

function nextFirewall(
  { control_plane_firewall: current }: ClusterSettings,
  { control_plane_firewall: sent }: ClusterUpdate,
): ClusterSettings["control_plane_firewall"] {
  const refused = sent?.allowed_addresses?.find((address) => !isPublic(address));
  if (refused) throw unprocessable(`control plane firewall: ${refused} is not a public address`);
  return {
    enabled: sent?.enabled ?? current.enabled,
    allowed_addresses: sent?.allowed_addresses ?? current.allowed_addresses,
  };
}

/** A null member is kept, and Go's zero value clears one. */
function nextAutoscaler(
  quirks: DoQuirks,
  { cluster_autoscaler_configuration: current }: ClusterSettings,
  { cluster_autoscaler_configuration: sent }: ClusterUpdate,
): AutoscalerConfiguration | null {
  const refused = sent?.expanders?.find((name) => !["random", "priority", quirks.leastWasteSpelling].includes(name));
  if (refused !== undefined) throw unprocessable(`invalid cluster autoscaler expander: ${refused}`);
  const threshold = sent?.scale_down_utilization_threshold ?? current?.scale_down_utilization_threshold;
  const unneededTime = sent?.scale_down_unneeded_time ?? current?.scale_down_unneeded_time;
  const expanders = sent?.expanders ?? current?.expanders;

  const next: AutoscalerConfiguration = {};
  if (threshold) next.scale_down_utilization_threshold = threshold;
  if (unneededTime) next.scale_down_unneeded_time = unneededTime;
  if (expanders?.length) next.expanders = expanders;
  return Object.keys(next).length > 0 ? next : null;
}

function nextSso({ sso: current }: ClusterSettings, { sso: sent }: ClusterUpdate): ClusterSettings["sso"] {
  if (!sent) return current;
  if (!sent.enabled) {
    if (sent.required) throw unprocessable("sso cannot be required unless it is enabled");
    return { enabled: false, required: false };
  }
  return {
    enabled: true,
    required: sent.required ?? false,
    issuer_url: sent.issuer_url ?? current.issuer_url,
    client_id: sent.client_id ?? current.client_id,
  };
}

type Choices = ClusterRecord["addOns"];

const GPU_ADD_ONS = [
  { vendor: "nvidia", devicePlugin: "nvidia_gpu_device_plugin", draDriver: "nvidia_gpu_dra_driver" },
  { vendor: "amd", devicePlugin: "amd_gpu_device_plugin", draDriver: "amd_gpu_dra_driver" },
] as const;

export function nextAddOns(current: Choices, request: ClusterUpdate): Choices {
  const next = { ...current };
  for (const addOn of ADD_ONS) next[addOn] = request[addOn]?.enabled ?? current[addOn];
  for (const { devicePlugin, draDriver } of GPU_ADD_ONS) {
    if (next[devicePlugin] && next[draDriver]) {
      throw unprocessable(`${devicePlugin} and ${draDriver} cannot both be enabled`);
    }
  }
  return next;
}

export function describeAddOns(quirks: DoQuirks, cluster: ClusterRecord): Record<WireAddOn, { enabled: boolean }> {
  const defaults = defaultAddOns(quirks, cluster);
  return forEachAddOn((addOn) => ({ enabled: cluster.addOns[addOn] ?? defaults[addOn] ?? false }));
}

function defaultAddOns(quirks: DoQuirks, cluster: ClusterRecord): Choices {
  const gpus = cluster.pools.flatMap(({ settings }) => nodeSize(settings.size)?.gpu ?? []);
  const defaults: Choices = {
    coredns_autoscaler: minorOf(cluster.version) >= 36,
    rdma_shared_dev_plugin: gpus.some((gpu) => gpu.fabric),
  };
  for (const pair of GPU_ADD_ONS) {
    const oneIsChosen = cluster.addOns[pair.devicePlugin] || cluster.addOns[pair.draDriver];
    defaults[pair[quirks.defaultGpuAddOn]] = !oneIsChosen && gpus.some((gpu) => gpu.vendor === pair.vendor);
  }
  return defaults;
}
