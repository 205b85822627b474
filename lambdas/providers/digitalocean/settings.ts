import type { Change } from "../../../schemas/api/plan.ts";
import { type AddOn, type DigitalOceanSpec, EXCLUSIVE_ADD_ONS } from "../../../schemas/kinds/digitalocean/cluster.ts";
import { secondsIn } from "../../../schemas/values/duration.ts";
import { formatPath, type Path, valueAt, withValueAt } from "../../../schemas/values/path.ts";
import type { Cluster } from "../../vendors/digitalocean/wire.ts";
import { areSameTags, tagsToSend, userTags } from "./tags.ts";

// How a cluster's settings are spelt in a spec and in the API. Comparison, requests and import all go by these tables.

interface Setting {
  field: Path;
  wire: Path;
  /** What it means when a reply lacks it. */
  unset?: unknown;
  /** What it means when a spec lacks it. Without this, it is left as it is. */
  omitted?(spec: DigitalOceanSpec): unknown;
  /** Equal for values that mean the same. */
  meaning?(value: unknown): unknown;
}

/** Each add-on's field in the API. */
const ADD_ONS: Record<AddOn, string> = {
  routingAgent: "routing_agent",
  corednsAutoscaler: "coredns_autoscaler",
  p2pOciRegistryPlugin: "p2p_oci_registry_plugin",
  amdGpuDevicePlugin: "amd_gpu_device_plugin",
  amdGpuDeviceMetricsExporterPlugin: "amd_gpu_device_metrics_exporter_plugin",
  amdGpuDraDriver: "amd_gpu_dra_driver",
  nvidiaGpuDevicePlugin: "nvidia_gpu_device_plugin",
  nvidiaGpuDraDriver: "nvidia_gpu_dra_driver",
  rdmaSharedDevicePlugin: "rdma_shared_dev_plugin",
};
const ADD_ON_NAMES = Object.keys(ADD_ONS) as AddOn[];

const AUTOSCALER = ["clusterAutoscalerConfigurations", 0];
const WIRE_AUTOSCALER = "cluster_autoscaler_configuration";
const listOf = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);

const CHANGEABLE: Setting[] = [
  { field: ["name"], wire: ["name"] },
  { field: ["ha"], wire: ["ha"], unset: false },
  { field: ["autoUpgrade"], wire: ["auto_upgrade"], unset: false, omitted: () => false },
  { field: ["surgeUpgrade"], wire: ["surge_upgrade"], unset: false, omitted: () => true },
  { field: ["maintenancePolicy", "day"], wire: ["maintenance_policy", "day"] },
  { field: ["maintenancePolicy", "startTime"], wire: ["maintenance_policy", "start_time"] },
  { field: ["controlPlaneFirewall", "enabled"], wire: ["control_plane_firewall", "enabled"], unset: false },
  {
    field: ["controlPlaneFirewall", "allowedAddresses"],
    wire: ["control_plane_firewall", "allowed_addresses"],
    unset: [],
    meaning: (addresses) => [...new Set(listOf(addresses).map((address) => address.replace(/\/32$/, "")))].sort(),
  },
  {
    field: [...AUTOSCALER, "scaleDownUtilizationThreshold"],
    wire: [WIRE_AUTOSCALER, "scale_down_utilization_threshold"],
    unset: 0,
  },
  {
    field: [...AUTOSCALER, "scaleDownUnneededTime"],
    wire: [WIRE_AUTOSCALER, "scale_down_unneeded_time"],
    meaning: (duration) => secondsIn(String(duration)),
  },
  {
    field: [...AUTOSCALER, "expanders"],
    wire: [WIRE_AUTOSCALER, "expanders"],
    unset: [],
    meaning: (expanders) => listOf(expanders).join().replaceAll("-", "_") || "random",
  },
  { field: ["sso", "enabled"], wire: ["sso", "enabled"], unset: false },
  { field: ["sso", "required"], wire: ["sso", "required"], unset: false, omitted: ({ sso }) => sso && false },
  { field: ["sso", "issuerUrl"], wire: ["sso", "issuer_url"] },
  { field: ["sso", "clientId"], wire: ["sso", "client_id"] },
  ...ADD_ON_NAMES.map((name) => ({ field: [name, "enabled"], wire: [ADD_ONS[name], "enabled"], unset: false })),
];

const lowerCase = (value: unknown): string => String(value).toLowerCase();

const FIXED: Setting[] = [
  { field: ["region"], wire: ["region"] },
  { field: ["vpcUuid"], wire: ["vpc_uuid"], meaning: lowerCase },
  { field: ["workerSubnetUuid"], wire: ["worker_subnet_uuid"], meaning: lowerCase },
  { field: ["clusterSubnet"], wire: ["cluster_subnet"] },
  { field: ["serviceSubnet"], wire: ["service_subnet"] },
  { field: ["isolatedWorkers"], wire: ["isolated_workers"], unset: false },
];

/** What becomes of these when a PUT leaves them out is not documented. */
const ALWAYS_SENT = ["name", "auto_upgrade", "surge_upgrade", "maintenance_policy"];

/** A spec whose name has been filled in. */
export type NamedSpec = DigitalOceanSpec & { name: string };

const liveValue = ({ wire, unset }: Setting, cluster: Cluster): unknown => valueAt(cluster, wire) || unset;
const wantedValue = ({ field, omitted }: Setting, spec: NamedSpec): unknown => valueAt(spec, field) ?? omitted?.(spec);

function differs(setting: Setting, spec: NamedSpec, cluster: Cluster): boolean {
  const { meaning = (value) => value } = setting;
  const wanted = wantedValue(setting, spec);
  return wanted !== undefined && String(meaning(wanted)) !== String(meaning(liveValue(setting, cluster)));
}

function changesIn(settings: Setting[], spec: NamedSpec, cluster: Cluster): Change[] {
  return settings
    .filter((setting) => differs(setting, spec, cluster))
    .map((setting) => ({
      field: formatPath(setting.field),
      from: liveValue(setting, cluster),
      to: wantedValue(setting, spec),
    }));
}

const turnsHaOff = ({ field, to }: Change): boolean => field === "ha" && to === false;

/** The differences that only a new cluster can make good. */
export function replacingChanges(spec: NamedSpec, cluster: Cluster): Change[] {
  return [...changesIn(FIXED, spec, cluster), ...changesIn(CHANGEABLE, spec, cluster).filter(turnsHaOff)];
}

/** The differences that a PUT can make good. */
export function settingChanges(spec: NamedSpec, cluster: Cluster): Change[] {
  const { tags = [] } = spec;
  return [
    ...changesIn(CHANGEABLE, withExcludedAddOnsOff(spec, cluster), cluster).filter((change) => !turnsHaOff(change)),
    ...(areSameTags(cluster.tags, tags) ? [] : [{ field: "tags", from: userTags(cluster.tags), to: tags }]),
  ];
}

/** Whether it changes who may reach the API, or takes away an add-on that workloads may need. */
export function settingsDisrupt(spec: NamedSpec, cluster: Cluster): boolean {
  const hasFirewall = spec.controlPlaneFirewall?.enabled || valueAt(cluster, ["control_plane_firewall", "enabled"]);
  return settingChanges(spec, cluster).some(({ field, to }) => {
    const [group] = field.split(".");
    if (group === "controlPlaneFirewall") return hasFirewall;
    return group === "sso" || (to === false && ADD_ON_NAMES.some((name) => name === group));
  });
}

/** Turning an add-on on turns off the one that it excludes. */
function withExcludedAddOnsOff(spec: NamedSpec, cluster: Cluster): NamedSpec {
  const displaced = EXCLUSIVE_ADD_ONS.filter((pair) => pair.some((name) => spec[name]?.enabled))
    .flat()
    .filter((name) => spec[name] === undefined && valueAt(cluster, [ADD_ONS[name], "enabled"]));
  return { ...spec, ...Object.fromEntries(displaced.map((name) => [name, { enabled: false }])) };
}

/** The settings that a spec declares, for a plan that creates the cluster. */
export function declaredSettings(spec: NamedSpec): Change[] {
  return [...FIXED, ...CHANGEABLE, { field: ["tags"] }]
    .map(({ field }) => ({ field: formatPath(field), to: valueAt(spec, field) }))
    .filter(({ field, to }) => to !== undefined && field !== "name");
}

function buildRequest(settings: Setting[], value: (setting: Setting) => unknown): Record<string, unknown> {
  return settings.reduce<Record<string, unknown>>((request, setting) => {
    const sent = value(setting);
    return sent === undefined ? request : withValueAt(request, setting.wire, sent);
  }, {});
}

/** What the spec does not declare is not sent: `false` would cancel a default, and a preview feature may be refused. */
export function createRequest(spec: NamedSpec, mark: string): Record<string, unknown> {
  const declared = buildRequest([...FIXED, ...CHANGEABLE], (setting) => wantedValue(setting, spec));
  const window = spec.maintenancePolicy && {
    maintenance_policy: {
      day: spec.maintenancePolicy.day ?? "any",
      start_time: spec.maintenancePolicy.startTime ?? "00:00",
    },
  };
  // DigitalOcean's own default for `ha` depends on the version.
  return { ha: false, ...declared, ...window, tags: [...(spec.tags ?? []), mark] };
}

export function updateRequest(named: NamedSpec, cluster: Cluster, mark: string): Record<string, unknown> {
  const spec = withExcludedAddOnsOff(named, cluster);
  const changed = CHANGEABLE.filter((setting) => differs(setting, spec, cluster)).map(({ wire }) => wire[0]);
  const sent = CHANGEABLE.filter(({ wire }) => [...ALWAYS_SENT, ...changed].includes(wire[0]));
  const keptValue = (setting: Setting): unknown =>
    ALWAYS_SENT.includes(String(setting.wire[0])) ? liveValue(setting, cluster) : undefined;
  return {
    ...buildRequest(sent, (setting) => wantedValue(setting, spec) ?? keptValue(setting)),
    tags: tagsToSend(cluster.tags, [...(spec.tags ?? []), mark]),
  };
}

/** Changes the mark, and nothing else. */
export function markRequest(cluster: Cluster, mark: string | undefined): Record<string, unknown> {
  const sent = CHANGEABLE.filter(({ wire }) => ALWAYS_SENT.includes(String(wire[0])));
  return {
    ...buildRequest(sent, (setting) => liveValue(setting, cluster)),
    tags: tagsToSend(cluster.tags, [...userTags(cluster.tags), ...(mark ? [mark] : [])]),
  };
}

/** Every setting that can change, with its live value. */
export function liveSettings(cluster: Cluster): object {
  return CHANGEABLE.reduce((spec, setting) => withValueAt(spec, setting.field, liveValue(setting, cluster)), {
    clusterAutoscalerConfigurations: [{}],
  });
}

/** A live cluster's settings as a spec has them, without those that are at their defaults. */
export function toSpecSettings(cluster: Cluster): Record<string, unknown> {
  const differsFromDefault = (setting: Setting): boolean => {
    const implied = setting.field[0] === "surgeUpgrade" ? true : setting.unset;
    return String(liveValue(setting, cluster)) !== String(implied);
  };
  const settings = [...FIXED, ...CHANGEABLE];
  const groups = new Set(settings.filter(differsFromDefault).map(({ field }) => field[0]));
  const start = groups.has(AUTOSCALER[0]) ? { clusterAutoscalerConfigurations: [{}] } : {};
  return settings
    .filter(
      (setting) => groups.has(setting.field[0]) && (differsFromDefault(setting) || setting.field[0] !== AUTOSCALER[0]),
    )
    .reduce<Record<string, unknown>>(
      (spec, setting) => withValueAt(spec, setting.field, liveValue(setting, cluster)),
      start,
    );
}
