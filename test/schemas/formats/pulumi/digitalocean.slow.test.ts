import { describe, expect, it } from "vitest";
import { DAY } from "../../../support/clock.ts";
import { liveCluster, livePool } from "../../../support/digitalocean.ts";
import { startWorld } from "../../../support/world.ts";
import { digitalOceanInputs, MODELS } from "./models.ts";
import { inPulumi, translate } from "./program.ts";

const on = { enabled: true };
const as = (wireName: string, value: unknown) => [value, { [wireName]: value }];
const tags = (tag: string) => [[tag], { tags: expect.arrayContaining([tag]) }];

/** Each field's value in a program, and what DigitalOcean must then hold. */
const POOL = {
  name: as("name", "jobs"),
  size: as("size", "s-4vcpu-8gb"),
  nodeCount: as("count", 2),
  autoScale: as("auto_scale", true),
  minNodes: as("min_nodes", 1),
  maxNodes: as("max_nodes", 3),
  labels: as("labels", { tier: "batch" }),
  taints: as("taints", [{ key: "batch", value: "yes", effect: "NoSchedule" }]),
  tags: tags("pool-tag"),
};
const CLUSTER = {
  name: as("name", "Shop.eu"),
  region: as("region", "ams3"),
  version: ["1.33", { version: expect.stringMatching(/^1\.33\./) }],
  ha: as("ha", true),
  autoUpgrade: as("auto_upgrade", true),
  surgeUpgrade: as("surge_upgrade", false),
  registryIntegration: as("registry_enabled", true),
  vpcUuid: as("vpc_uuid", "c33931f2-a26a-4e61-b85c-4e95a2ec431b"),
  clusterSubnet: as("cluster_subnet", "10.110.0.0/20"),
  serviceSubnet: as("service_subnet", "10.111.0.0/22"),
  tags: tags("cluster-tag"),
  maintenancePolicy: [
    { day: "sunday", startTime: "04:00" },
    { maintenance_policy: { day: "sunday", start_time: "04:00" } },
  ],
  controlPlaneFirewall: [
    { enabled: true, allowedAddresses: ["203.0.113.0/24"] },
    { control_plane_firewall: { enabled: true, allowed_addresses: ["203.0.113.0/24"] } },
  ],
  clusterAutoscalerConfigurations: [
    [{ scaleDownUnneededTime: "5m0s" }],
    { cluster_autoscaler_configuration: { scale_down_unneeded_time: "5m0s" } },
  ],
  ssos: [[{ enabled: true, issuerUrl: "https://login.example.com", clientId: "kube" }], { sso: { client_id: "kube" } }],
  routingAgent: as("routing_agent", on),
  amdGpuDevicePlugin: as("amd_gpu_device_plugin", on),
  amdGpuDeviceMetricsExporterPlugin: as("amd_gpu_device_metrics_exporter_plugin", on),
  nvidiaGpuDevicePlugin: as("nvidia_gpu_device_plugin", on),
  rdmaSharedDevicePlugin: as("rdma_shared_dev_plugin", on),
};
/** These show in requests or in pools, not in the cluster's own fields. */
const OTHERS = {
  nodePool: { ...inPulumi(POOL), name: "web" },
  kubeconfigExpireSeconds: DAY / 1000,
  destroyAllAssociatedResources: true,
};

describe.runIf(MODELS)("the DigitalOcean models", () => {
  it("have no input that this test leaves out", () => {
    const { cluster, pool, lookedUp } = digitalOceanInputs();
    expect([cluster, pool, lookedUp]).toEqual(
      ["vpcUuid", "taints", "routingAgent"].map((name) => expect.arrayContaining([name])),
    );
    const covered = Object.keys({ ...CLUSTER, ...OTHERS });
    expect(covered).toEqual(expect.arrayContaining(cluster));
    // The lookup has a list where the resource has one block.
    expect(lookedUp.filter((name) => !covered.includes(name) && !covered.includes(name.replace(/s$/, "")))).toEqual([]);
    expect(["clusterId", ...Object.keys(POOL)]).toEqual(expect.arrayContaining(pool));
  });

  it("reach DigitalOcean with every input", async () => {
    const world = await startWorld({ digitalOcean: { assumePrerequisites: true } });
    const [cluster] = translate({
      cluster: ["digitalocean:KubernetesCluster", { ...inPulumi(CLUSTER), ...OTHERS }],
      pool: ["digitalocean:KubernetesNodePool", { ...inPulumi(POOL), clusterId: `\${cluster.id}` }],
    });
    expect(await world.api.apply(cluster)).toMatchObject({ state: "Succeeded" });

    for (const [, held] of Object.values(CLUSTER)) expect(liveCluster(world)).toMatchObject(held as object);
    for (const [, held] of Object.values(POOL)) {
      expect(livePool(world, "jobs")).toMatchObject(held as object);
      expect({ ...livePool(world, "web"), name: "jobs" }).toMatchObject(held as object);
    }
    expect(JSON.stringify(world.digitalOcean.requests)).toMatch(/expiry_seconds\W+86400/);
    world.digitalOcean.attachResource("Shop.eu", "load_balancers", "front");
    expect(await world.api.delete("doks/shop-eu")).toMatchObject({ state: "Succeeded" });
    expect(world.digitalOcean.leftBehind()).toEqual([]);
  });
});
