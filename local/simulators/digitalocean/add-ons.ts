import { nodeSize } from "./catalog.ts";
import { unprocessable } from "./errors.ts";
import type { Quirks } from "./options.ts";
import type { ClusterUpdate } from "./requests.ts";
import type { ClusterRecord } from "./state.ts";
import { minorOf } from "./versions.ts";
import { ADD_ONS, type AddOn, forEachAddOn } from "./wire.ts";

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

export function describeAddOns(quirks: Quirks, cluster: ClusterRecord): Record<AddOn, { enabled: boolean }> {
  const defaults = defaultAddOns(quirks, cluster);
  return forEachAddOn((addOn) => ({ enabled: cluster.addOns[addOn] ?? defaults[addOn] ?? false }));
}

function defaultAddOns(quirks: Quirks, cluster: ClusterRecord): Choices {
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
