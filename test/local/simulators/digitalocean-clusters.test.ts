import { describe, expect, it } from "vitest";
import type { DoQuirks, WireCluster } from "../../../local/simulators/digitalocean/index.ts";
import { expectViolation } from "../../support/contracts/verify.ts";
import { aCluster, aSimulator, CLUSTERS, WEB_POOL } from "./digitalocean-fixture.ts";

const nodeStates = (cluster: WireCluster): string[] => cluster.node_pools[0]!.nodes.map((node) => node.status.state);

describe("creating a cluster", () => {
  it("takes time, and fills in defaults and system tags", async () => {
    const { simulator, send, skip, read } = await aSimulator();
    await send("POST", CLUSTERS, aCluster({ tags: ["Team"], node_pools: [{ ...WEB_POOL, tags: ["team"] }] }));
    const [early] = simulator.clusters();
    expect(early).toMatchObject({ version: "1.33.10-do.1", endpoint: "", status: { state: "provisioning" } });
    expect(nodeStates(early!)).toEqual(["provisioning", "provisioning"]);

    skip(360);
    const cluster = await read(`${CLUSTERS}/${early!.id}`);
    expect(nodeStates(cluster)).toEqual(["running", "running"]);
    expect(cluster).toMatchObject({
      status: { state: "running" },
      endpoint: expect.stringMatching(`^https://127.0.0.1:\\d+/clusters/${cluster.id}$`),
      ha: false,
      maintenance_policy: { day: "any", start_time: "00:00", duration: "4h0m0s" },
      tags: ["Team", "k8s", `k8s:${cluster.id}`],
      node_pools: [{ tags: ["Team", "k8s", `k8s:${cluster.id}`, "k8s:worker"], labels: null, taints: [] }],
    });
  });

  it("picks defaults by version and by GPU", async () => {
    const { running, read } = await aSimulator();
    const gpuPool = { ...WEB_POOL, size: "gpu-h100x1-80gb" };
    const { path } = await running({ version: "latest", region: "tor1", node_pools: [gpuPool] });
    expect(await read(path)).toMatchObject({
      ha: true,
      ipv4: "",
      coredns_autoscaler: { enabled: true },
      nvidia_gpu_device_plugin: { enabled: true },
      amd_gpu_device_plugin: { enabled: false },
    });
  });

  it.each<[overrides: object, reason: string, violation?: RegExp]>([
    [{ name: "taken" }, "a cluster with this name already exists"],
    [{ region: "FRA1" }, "invalid region"],
    [{ version: "1.3" }, "invalid version slug"],
    [{ tags: ["a.b"] }, "tags.0"],
    [{ node_pools: [] }, "at least one node pool", /node_pools must NOT have fewer/],
    [{ node_pools: [WEB_POOL, WEB_POOL] }, "a node pool with this name"],
    [{ node_pools: [{ ...WEB_POOL, size: "s-1vcpu-1gb" }] }, "invalid droplet size"],
    [{ node_pools: [{ ...WEB_POOL, auto_scale: true, max_nodes: 99 }] }, "droplet limit"],
    [
      { node_pools: [{ ...WEB_POOL, auto_scale: true, min_nodes: 3, max_nodes: 2 }] },
      "max_nodes",
      /min_nodes must be <= 2/,
    ],
    [{ cluster_subnet: "10.8.0.0/16" }, "together"],
    [{ cluster_subnet: "10.1.128.0/20", service_subnet: "10.9.0.0/20" }, "overlap"],
    [{ vpc_uuid: "c33931f2-a26a-4e61-b85c-4e95a2ec431b" }, "not found"],
    [{ isolated_workers: true }, "NAT gateway"],
    [{ control_plane_firewall: { allowed_addresses: ["10.0.0.1"] } }, "not a public address"],
    [{ cluster_autoscaler_configuration: { expanders: ["least-waste"] } }, "expander"],
    [{ amd_gpu_device_plugin: { enabled: true }, amd_gpu_dra_driver: { enabled: true } }, "both"],
  ])("refuses %j", async (overrides, reason, violation) => {
    if (violation) expectViolation(violation);
    const { simulator, send, running } = await aSimulator();
    await running({ name: "taken", cluster_subnet: "10.1.0.0/16", service_subnet: "10.2.0.0/20" });
    expect(await send("POST", CLUSTERS, aCluster(overrides))).toMatchObject({
      status: 422,
      body: { id: "unprocessable_entity", message: expect.stringContaining(reason) },
    });
    expect(simulator.clusters()).toHaveLength(1);
  });

  it("can be made to end in error, once", async () => {
    const { simulator, send, running, read } = await aSimulator();
    simulator.failNextCreate("no capacity");
    const { path } = await running();
    expect((await read(path)).status).toEqual({ state: "error", message: "no capacity" });
    expect((await send("GET", `${path}/status_messages`)).body).toMatchObject({
      messages: [{ message: "no capacity" }],
    });
    expect((await read((await running({ name: "next" })).path)).status.state).toBe("running");
  });
});

describe("updating a cluster", () => {
  it("shows the old state for a while after a 202", async () => {
    const { send, skip, running, read } = await aSimulator({ durations: { staleReads: 5 } });
    const { path } = await running();
    expect((await send("PUT", path, { ha: true })).status).toBe(202);
    expect((await read(path)).ha).toBe(false);
    skip(5);
    expect((await read(path)).ha).toBe(true);
    expect((await send("PUT", path, { ha: false })).status).toBe(422);
  });

  it.each<[Partial<DoQuirks>, object, object]>([
    [{}, {}, { surge_upgrade: false, auto_upgrade: true, maintenance_policy: { day: "any" } }],
    [{ omittedSurgeUpgrade: "kept" }, {}, { surge_upgrade: true }],
    [{ omittedMaintenancePolicy: "kept" }, {}, { maintenance_policy: { day: "monday" } }],
    [{ falseSurgeUpgrade: "ignored" }, { surge_upgrade: false }, { surge_upgrade: true }],
    [{}, { tags: [] }, { tags: ["k8s", expect.any(String)] }],
    [{ emptyTags: "ignored" }, { tags: [] }, { tags: ["a", "k8s", expect.any(String)] }],
    [{ omittedTagsAndLabels: "reset" }, {}, { tags: ["k8s", expect.any(String)] }],
  ])("under the quirks %j, applies %j", async (quirks, update, expected) => {
    const { send, running, read } = await aSimulator({ quirks });
    const maintenance_policy = { day: "monday", start_time: "03:00" };
    const { path } = await running({ tags: ["a"], surge_upgrade: true, auto_upgrade: true, maintenance_policy });
    await send("PUT", path, update);
    expect(await read(path)).toMatchObject(expected);
  });

  it("upgrades to the newest patch before the next minor, replacing the nodes", async () => {
    const { simulator, send, skip, running, read } = await aSimulator();
    const { path } = await running({ version: "1.35.2-do.0" });
    const oldNode = (await read(path)).node_pools[0]!.nodes[0]!.id;
    expect((await send("POST", `${path}/upgrade`, { version: "1.36.1-do.0" })).body.message).toBe(
      "invalid upgrade path",
    );

    for (const version of ["1.35.4-do.1", "1.36.1-do.0"]) {
      expect((await send("GET", `${path}/upgrades`)).body.available_upgrade_versions).toMatchObject([
        { slug: version },
      ]);
      expect((await send("POST", `${path}/upgrade`, { version })).status).toBe(202);
      expect((await read(path)).status.state).toBe("upgrading");
      skip(600);
      expect(await read(path)).toMatchObject({ version, status: { state: "running" } });
    }
    expect((await send("GET", `${path}/upgrades`)).body).toEqual({ available_upgrade_versions: null });
    expect((await read(path)).node_pools[0]!.nodes[0]!.id).not.toBe(oldNode);

    simulator.publishVersion("1.36.2-do.0");
    simulator.autoUpgrade("demo");
    expect((await read(path)).version).toBe("1.36.2-do.0");
  });

  it("joins a registry only once there is one", async () => {
    const { simulator, send, running, read } = await aSimulator();
    expectViolation(/^request .*registry_enabled is read-only/);
    const { id, path } = await running({ registry_enabled: true });
    const change = async (method: string): Promise<[number, boolean]> => [
      (await send(method, "/v2/kubernetes/registry", { cluster_uuids: [id] })).status,
      (await read(path)).registry_enabled,
    ];
    expect(await change("POST")).toEqual([422, false]);
    simulator.createRegistry();
    expect(await change("POST")).toEqual([204, true]);
    expect(await change("DELETE")).toEqual([204, false]);
  });
});

describe("node pools", () => {
  it("grow and shrink over time", async () => {
    const { send, skip, running, read } = await aSimulator();
    const { path, poolPath } = await running();
    await send("PUT", poolPath, { count: 3 });
    expect(nodeStates(await read(path))).toEqual(["running", "running", "provisioning"]);
    skip(120);
    await send("PUT", poolPath, { count: 1 });
    expect(nodeStates(await read(path))).toEqual(["running", "draining", "draining"]);
    skip(60);
    const [node] = (await read(path)).node_pools[0]!.nodes;
    await send("DELETE", `${poolPath}/nodes/${node!.id}?replace=1&skip_drain=1`);
    expect(nodeStates(await read(path))).toEqual(["deleting", "provisioning"]);
  });

  it("leave the count to the autoscaler, unless one is sent", async () => {
    const { simulator, send, running } = await aSimulator();
    const { poolPath } = await running({ node_pools: [{ ...WEB_POOL, auto_scale: true, min_nodes: 1, max_nodes: 5 }] });
    simulator.autoscale("demo", "web", 4);
    const update = async (body: object): Promise<unknown> => (await send("PUT", poolPath, body)).body.node_pool;
    expect(await update({ labels: { a: "b" } })).toMatchObject({ count: 4 });
    expect(await update({ count: 9 })).toMatchObject({ count: 1, labels: { a: "b" } });
    expect(await update({ auto_scale: false, labels: {} })).toMatchObject({ count: 1, max_nodes: 0, labels: null });
  });

  it("drain before they go, and the last one stays", async () => {
    const { send, skip, running } = await aSimulator({ quirks: { lastPoolRefusalStatus: 412 } });
    const { path, poolPath } = await running();
    expect((await send("DELETE", poolPath)).status).toBe(412);
    expect((await send("POST", `${path}/node_pools`, { ...WEB_POOL, name: "next" })).status).toBe(201);
    expect((await send("DELETE", poolPath)).status).toBe(204);
    expect((await send("GET", poolPath)).status).toBe(200);
    skip(60);
    expect((await send("GET", poolPath)).status).toBe(404);
  });
});

describe("deleting a cluster", () => {
  it.each([
    ["", ["ingress", "data"]],
    ["/destroy_with_associated_resources/selective", ["ingress"]],
    ["/destroy_with_associated_resources/dangerous", []],
  ])("by '%s' leaves %j behind", async (suffix, names) => {
    const { simulator, send, skip, running, read } = await aSimulator();
    const { path } = await running();
    simulator.attachResource("demo", "load_balancers", "ingress");
    const volume = simulator.attachResource("demo", "volumes", "data");
    const listed = await send("GET", `${path}/destroy_with_associated_resources`);
    expect(listed.body.volumes).toEqual([{ id: volume.id, name: "data" }]);

    const selection = suffix.endsWith("selective") ? { volumes: [volume.id] } : undefined;
    expect((await send("DELETE", path + suffix, selection)).status).toBe(204);
    expect((await read(path)).status.state).toBe("deleting");
    skip(60);
    expect((await send("GET", path)).status).toBe(404);
    expect(simulator.leftBehind().map(({ name }) => name)).toEqual(names);
  });

  it("keeps its VPC occupied for a while after it is gone", async () => {
    const { simulator, send, skip, running, read } = await aSimulator();
    const { id, path } = await running();
    const members = async (vpc: string) => (await send("GET", `/v2/vpcs/${vpc}/members`)).body.members;
    const { vpc_uuid } = await read(path);
    const otherVpc = simulator.createVpc({ region: "fra1" });
    await send("DELETE", path);

    skip(60 + 119);
    expect((await send("GET", path)).status).toBe(404);
    expect(await members(vpc_uuid)).toMatchObject([{ urn: `do:kubernetes:${id}`, name: "demo" }]);
    expect(await members(otherVpc)).toEqual([]);
    skip(1);
    expect(await members(vpc_uuid)).toEqual([]);
  });
});
