import { describe, expect, it } from "vitest";
import { changesOf, summariesOf, workOf } from "../../../support/api.ts";
import { byHand, createByHand } from "../../../support/by-hand.ts";
import { DAY, MINUTE } from "../../../support/clock.ts";
import { liveCluster, REF, succeeds, worldWith, writesTo } from "../../../support/digitalocean.ts";
import { aDoksCluster } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

const on = { enabled: true };
const EVERYTHING = {
  name: "Staging.eu",
  ha: true,
  autoUpgrade: true,
  surgeUpgrade: false,
  maintenancePolicy: { day: "sunday", startTime: "04:00" },
  tags: ["team:web"],
  registryIntegration: true,
  controlPlaneFirewall: { enabled: true, allowedAddresses: ["203.0.113.0/24"] },
  clusterAutoscalerConfigurations: [
    { scaleDownUtilizationThreshold: 0.6, scaleDownUnneededTime: "1m30s", expanders: ["priority", "least_waste"] },
  ],
  sso: { enabled: true, required: true, issuerUrl: "https://login.example.com", clientId: "kube" },
  routingAgent: on,
  corednsAutoscaler: on,
  p2pOciRegistryPlugin: on,
  amdGpuDevicePlugin: on,
  amdGpuDeviceMetricsExporterPlugin: on,
  nvidiaGpuDraDriver: on,
  rdmaSharedDevicePlugin: on,
};
const ON_THE_WIRE = {
  name: "Staging.eu",
  ha: true,
  auto_upgrade: true,
  surge_upgrade: false,
  maintenance_policy: { day: "sunday", start_time: "04:00" },
  tags: expect.arrayContaining(["team:web"]),
  registry_enabled: true,
  control_plane_firewall: { enabled: true, allowed_addresses: ["203.0.113.0/24"] },
  cluster_autoscaler_configuration: {
    scale_down_utilization_threshold: 0.6,
    scale_down_unneeded_time: "1m30s",
    expanders: ["priority", "least_waste"],
  },
  sso: { enabled: true, required: true, issuer_url: "https://login.example.com", client_id: "kube" },
  routing_agent: on,
  coredns_autoscaler: on,
  p2p_oci_registry_plugin: on,
  amd_gpu_device_plugin: on,
  amd_gpu_device_metrics_exporter_plugin: on,
  nvidia_gpu_dra_driver: on,
  rdma_shared_dev_plugin: on,
};
const NETWORK = {
  vpcUuid: "c33931f2-a26a-4e61-b85c-4e95a2ec431b",
  workerSubnetUuid: "5a4981aa-9653-4bd1-bef5-d6bff52042e4",
  clusterSubnet: "10.110.0.0/20",
  serviceSubnet: "10.111.0.0/22",
  isolatedWorkers: true,
};
const ANY_VPC = { digitalOcean: { assumePrerequisites: true } };

describe("a cluster's settings", () => {
  it("all reach DigitalOcean on creation, come back as outputs, and survive an import", async () => {
    const world = await worldWith({ ...EVERYTHING, ...NETWORK }, ANY_VPC);
    const cluster = liveCluster(world);
    expect(cluster).toMatchObject({
      ...ON_THE_WIRE,
      vpc_uuid: NETWORK.vpcUuid,
      worker_subnet_uuid: NETWORK.workerSubnetUuid,
      cluster_subnet: "10.110.0.0/20",
      service_subnet: "10.111.0.0/22",
      isolated_workers: true,
    });
    expect((await world.api.status(REF)).outputs).toMatchObject({
      clusterUrn: `do:kubernetes:${cluster.id}`,
      version: "1.33.10-do.1",
      status: "running",
      endpoint: cluster.endpoint,
      createdAt: cluster.created_at,
      maintenancePolicy: { duration: "4h0m0s" },
      nodePools: [
        { name: "web", actualNodeCount: 2 },
        { nodes: [{ dropletId: cluster.node_pools[1]!.nodes[0]!.droplet_id }] },
      ],
    });
    const { items } = await world.api.ok("POST", "/v1/queries/import/doks", {});
    expect(items[0].resource).toMatchObject({ metadata: { name: "staging-eu" }, spec: { ...EVERYTHING, ...NETWORK } });
  });

  it("all change in place, and are then quiet", async () => {
    const world = await worldWith({}, ANY_VPC);
    const { id } = liveCluster(world);
    const operation = await succeeds(world, EVERYTHING);
    expect(operation.plan!.warnings.join()).toContain("cannot be turned off");
    expect(liveCluster(world)).toMatchObject({ id, ...ON_THE_WIRE });
    expect(summariesOf(await world.api.preview(aDoksCluster(EVERYTHING)))).toEqual([]);
  });

  it("go back to their defaults when dropped, or stay where DigitalOcean has no fixed default", async () => {
    const world = await worldWith(EVERYTHING, ANY_VPC);
    await succeeds(world, {});
    const back = { name: "staging", auto_upgrade: false, surge_upgrade: true, registry_enabled: false };
    expect(liveCluster(world)).toMatchObject({
      ...ON_THE_WIRE,
      ...back,
      tags: expect.not.arrayContaining(["team:web"]),
    });
  });

  it("are not sent unless they are declared (pitfall: a preview feature fails every update)", async () => {
    const world = await startWorld();
    await succeeds(world, { version: "1.36" });
    await succeeds(world, { version: "1.36", autoUpgrade: true });
    const sent = world.digitalOcean
      .writes()
      .flatMap(({ requestBody }) => (requestBody ? [Object.keys(requestBody).sort()] : []));
    expect(sent).toEqual([
      ["auto_upgrade", "ha", "name", "node_pools", "region", "surge_upgrade", "tags", "version"],
      ["auto_upgrade", "maintenance_policy", "name", "surge_upgrade", "tags"],
    ]);
    expect(liveCluster(world)).toMatchObject({ ha: false, coredns_autoscaler: on });
  });

  it("do not differ when they are only written differently", async () => {
    const written = (time: string, expander: string, addresses: string[], tags: string[]) => ({
      tags,
      controlPlaneFirewall: { enabled: true, allowedAddresses: addresses },
      clusterAutoscalerConfigurations: [{ scaleDownUnneededTime: time, expanders: [expander] }],
    });
    const { api } = await worldWith(written("90s", "least_waste", ["203.0.113.7", "198.51.100.0/24"], ["Prod", "eu"]));
    const same = written("1m30s", "least-waste", ["198.51.100.0/24", "203.0.113.7/32"], ["eu", "prod"]);
    expect(workOf(await api.preview(aDoksCluster(same)))).toEqual([]);
  });

  it("turn a GPU's device plugin off for its DRA driver", async () => {
    const world = await worldWith({ amdGpuDevicePlugin: on });
    await succeeds(world, { amdGpuDraDriver: on });
    expect(liveCluster(world)).toMatchObject({ amd_gpu_device_plugin: { enabled: false }, amd_gpu_dra_driver: on });
  });

  it("are repaired when someone changes them", async () => {
    const world = await worldWith({ autoUpgrade: true, tags: ["prod"] });
    const { id, tags } = liveCluster(world);
    await byHand(world, "PUT", `/clusters/${id}`, { name: "renamed", auto_upgrade: false, tags: [...tags, "extra"] });
    await world.sweep();
    expect(liveCluster(world)).toMatchObject({ name: "staging", auto_upgrade: true, surge_upgrade: true, tags });
  });

  it("include the kubeconfig's life, which is renewed at half of it (pitfall: access stops)", async () => {
    const world = await worldWith();
    await succeeds(world, { kubeconfigExpireSeconds: 7200 });
    expect(writesTo(world)).toEqual(["GET credentials?expiry_seconds=7200"]);
    world.clock.advance(61 * MINUTE);
    await world.sweep();
    expect(await world.api.kubeconfig(REF)).toContain(world.digitalOcean.mintedTokens()[2]);
  });
});

describe("a change that needs a new cluster", () => {
  it("names each field, and does nothing until it is approved (pitfall: a silent replacement)", async () => {
    const world = await worldWith({ ha: true });
    const subnetIds = [NETWORK.workerSubnetUuid];
    world.digitalOcean.createVpc({ region: "ams3", id: NETWORK.vpcUuid, subnetIds, hasNatGateway: true });
    const { id } = liveCluster(world);
    const awaiting = await world.api.apply(aDoksCluster({ region: "ams3", ha: false, ...NETWORK }));
    expect(awaiting.state).toBe("AwaitingApproval");
    expect(awaiting.message).toContain(
      "its region, vpcUuid, workerSubnetUuid, clusterSubnet, serviceSubnet, isolatedWorkers, ha",
    );
    expect(changesOf(awaiting)).toContainEqual({ field: "region", from: "fra1", to: "ams3" });
    expect(writesTo(world)).toEqual([]);

    expect(await world.api.approve(awaiting)).toMatchObject({ state: "Succeeded" });
    expect(liveCluster(world)).toMatchObject({ region: "ams3", ha: false, id: expect.not.stringMatching(id) });
    expect(await world.api.kubeconfig(REF)).toContain(liveCluster(world).endpoint);
  });

  it("warns of the settings that the new one will not have", async () => {
    const { api } = await worldWith({ ha: true, controlPlaneFirewall: EVERYTHING.controlPlaneFirewall });
    const { plan } = await api.preview(aDoksCluster({ region: "ams3" }));
    expect(plan!.warnings.join()).toMatch(/leaves out: .*ha, .*controlPlaneFirewall/);
  });

  it("is refused by protect, in a preview too", async () => {
    const world = await worldWith();
    const moved = aDoksCluster({ region: "ams3" }, { policy: { protect: true } });
    expect((await world.api.preview(moved)).failure).toMatchObject({ code: "Protected" });
    expect((await world.api.apply(moved)).failure).toMatchObject({ code: "Protected" });
    expect(writesTo(world)).toEqual([]);
  });

  it.each([
    ["its VPC is elsewhere", (vpcUuid: string) => ({ vpcUuid }), "is in fra1"],
    ["its version is withdrawn", () => ({ version: "1.33.2-do.0" }), "is not on offer"],
    ["its name is taken", () => ({ name: "other" }), "another cluster named other"],
  ])("is refused before anything is deleted if %s", async (_why, change, message) => {
    const world = await worldWith();
    const { vpc_uuid } = liveCluster(world);
    await createByHand(world, "other");
    const { failure } = await world.api.apply(aDoksCluster({ region: "ams3", ...change(vpc_uuid) }));
    expect(failure!.message).toContain(message);
    expect(world.digitalOcean.clusters()).toHaveLength(2);
  });

  it("is never made unattended, and does not stop the kubeconfig's renewal", async () => {
    const world = await worldWith({ ha: false });
    const { id } = liveCluster(world);
    await byHand(world, "PUT", `/clusters/${id}`, { name: "staging", ha: true });
    world.clock.advance(4 * DAY);
    await world.sweep();
    expect(await world.api.status(REF)).toMatchObject({ phase: "Drifted", message: expect.stringContaining("its ha") });
    expect(writesTo(world)).toEqual(["PUT clusters/ID", "GET credentials"]);
  });
});
