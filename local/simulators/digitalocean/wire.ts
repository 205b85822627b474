/** The shapes in which DigitalOcean reports clusters. */

export const ADD_ONS = [
  "routing_agent",
  "p2p_oci_registry_plugin",
  "coredns_autoscaler",
  "rdma_shared_dev_plugin",
  "amd_gpu_device_plugin",
  "amd_gpu_device_metrics_exporter_plugin",
  "amd_gpu_dra_driver",
  "nvidia_gpu_device_plugin",
  "nvidia_gpu_dra_driver",
] as const;
export type WireAddOn = (typeof ADD_ONS)[number];

export function forEachAddOn<T>(value: (addOn: WireAddOn) => T): Record<WireAddOn, T> {
  return Object.fromEntries(ADD_ONS.map((addOn) => [addOn, value(addOn)])) as Record<WireAddOn, T>;
}

export function timestamp(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace(/\.\d+Z$/, "Z");
}

export interface WireNode {
  id: string;
  name: string;
  status: { state: "provisioning" | "running" | "draining" | "deleting" };
  droplet_id: string;
  created_at: string;
  updated_at: string;
}

/** The part of a pool that is reported just as it is stored. */
export interface PoolSettings {
  name: string;
  size: string;
  tags: string[];
  labels: Record<string, string> | null;
  taints: { key: string; value: string; effect: string }[];
  auto_scale: boolean;
  min_nodes: number;
  max_nodes: number;
  gpu_partition_mode?: string;
}

export interface WireNodePool extends PoolSettings {
  id: string;
  count: number;
  nodes: WireNode[];
}

export interface AutoscalerConfiguration {
  scale_down_utilization_threshold?: number;
  scale_down_unneeded_time?: string;
  expanders?: string[];
}

/** The part of a cluster that a PUT can change, add-ons aside. */
export interface ClusterSettings {
  name: string;
  tags: string[];
  ha: boolean;
  auto_upgrade: boolean;
  surge_upgrade: boolean;
  maintenance_policy: { day: string; start_time: string; duration: string };
  control_plane_firewall: { enabled: boolean; allowed_addresses: string[] };
  cluster_autoscaler_configuration: AutoscalerConfiguration | null;
  sso: { enabled: boolean; required: boolean; issuer_url?: string; client_id?: string };
}

/** Fixed at creation. */
export interface ClusterNetwork {
  vpc_uuid: string;
  worker_subnet_uuid: string;
  cluster_subnet: string;
  service_subnet: string;
  isolated_workers: boolean;
}

export interface ClusterStatus {
  state: string;
  message?: string;
}

export interface WireCluster extends ClusterSettings, ClusterNetwork, Record<WireAddOn, { enabled: boolean }> {
  id: string;
  region: string;
  version: string;
  ipv4: string;
  endpoint: string;
  node_pools: WireNodePool[];
  registry_enabled: boolean;
  registries: string[] | null;
  status: ClusterStatus;
  created_at: string;
  updated_at: string;
}
