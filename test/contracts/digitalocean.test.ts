import { describe, expect, it } from "vitest";
import type { WireNodePool } from "../../local/simulators/digitalocean/index.ts";
import { ADD_ONS } from "../../local/simulators/digitalocean/wire.ts";
import { aCluster, aSimulator, CLUSTERS, WEB_POOL } from "../local/simulators/digitalocean-fixture.ts";
import { CONTRACTS, expectViolation, verifyContract, violationsIn } from "../support/contracts/verify.ts";
import { startWorld } from "../support/world.ts";

const ID = "c33931f2-a26a-4e61-b85c-4e95a2ec431b";
const CLUSTER = `${CLUSTERS}/${ID}`;
const POOLS = `${CLUSTER}/node_pools`;
const POOL = `${POOLS}/${ID}`;

describe.runIf(CONTRACTS)("DigitalOcean's contract", () => {
  it.each<[problem: string, method: string, path: string, body?: unknown]>([
    ["body/colour is unknown", "POST", CLUSTERS, aCluster({ colour: "red" })],
    [
      "body/node_pools/0/nodeCount is unknown",
      "POST",
      CLUSTERS,
      aCluster({ node_pools: [{ ...WEB_POOL, nodeCount: 1 }] }),
    ],
    ["body/version is unknown", "PUT", CLUSTER, { version: "1.33" }],
    ["body/size is unknown", "PUT", POOL, { size: "c-2" }],
    ["body/count must be integer", "PUT", POOL, { count: "2" }],
    ["body/count must be >= 0", "PUT", POOL, { count: -1 }],
    ["body/min_nodes must be <= 2", "PUT", POOL, { min_nodes: 3, max_nodes: 2 }],
    ["body/labels/a must be string", "PUT", POOL, { labels: { a: 1 } }],
    ["body/registry_enabled is read-only", "POST", CLUSTERS, aCluster({ registry_enabled: true })],
    ["body/maintenance_policy/duration is read-only", "PUT", CLUSTER, { maintenance_policy: { duration: "4h" } }],
    ['body/cluster_subnet must match format "cidr"', "POST", CLUSTERS, aCluster({ cluster_subnet: "10.0.0.0" })],
    ["body must have required property 'count'", "POST", POOLS, { name: "web", size: "c-2" }],
    ["body must have required property 'version'", "POST", `${CLUSTER}/upgrade`, {}],
    ["body must be object", "POST", `${CLUSTER}/upgrade`, "text"],
    ["body is required", "POST", CLUSTERS],
    ["body is not expected", "DELETE", CLUSTER, {}],
    ["query/name is unknown", "GET", `${CLUSTERS}?name=demo`],
    ["query/per_page must be <= 200", "GET", `${CLUSTERS}?per_page=201`],
    ['path/cluster_id must match format "uuid"', "GET", `${CLUSTERS}/undefined`],
    ["there is no such operation", "GET", "/v2/kubernetes/cluster"],
    ["there is no such operation", "PATCH", CLUSTER, {}],
  ])("refuses a request: %s", async (problem, method, path, body) => {
    const found = await violationsIn("digitalocean", [
      { kind: "request", method, path, body, contentType: "application/json" },
    ]);
    expect(found).toEqual([`request ${method} ${path}: ${problem}`]);
  });

  it("refuses JSON that is sent as text", async () => {
    const found = await violationsIn("digitalocean", [
      { kind: "request", method: "PUT", path: POOL, body: {}, contentType: "text/plain" },
    ]);
    expect(found).toEqual([expect.stringContaining("content type")]);
  });

  it.each<[problem: string, status: number, body: unknown]>([
    ["body/node_pool/state is unknown", 200, { node_pool: { ...WEB_POOL, state: "ready" } }],
    [
      "body/node_pool/nodes/0/droplet_id must be string",
      200,
      { node_pool: { ...WEB_POOL, nodes: [{ droplet_id: 1 }] } },
    ],
    ["body must have required property 'id'", 422, { message: "no" }],
    ["body is required", 200, undefined],
    ["the status is not declared", 201, { node_pool: WEB_POOL }],
  ])("refuses a reply: %s", async (problem, status, body) => {
    const found = await violationsIn("digitalocean", [{ kind: "reply", method: "GET", path: POOL, status, body }]);
    expect(found).toEqual([`reply ${status} to GET ${POOL}: ${problem}`]);
  });

  it.each(["least_waste", "least-waste"] as const)("takes every correct call, with %s", async (leastWasteSpelling) => {
    const { simulator, send, skip, running } = await aSimulator({ quirks: { leastWasteSpelling } });
    const succeed = async (method: string, path: string, body?: object) => {
      const answer = await send(method, path, body);
      expect(answer.status, `${method} ${path}: ${JSON.stringify(answer.body)}`).toBeLessThan(300);
      return answer.body;
    };
    const vpc = simulator.createVpc({ region: "tor1", subnetIds: [ID], hasNatGateway: true });
    simulator.createRegistry();
    const settings = {
      name: "demo",
      tags: ["team:web"],
      ha: true,
      auto_upgrade: true,
      surge_upgrade: true,
      maintenance_policy: { day: "monday", start_time: "03:00" },
      control_plane_firewall: { enabled: true, allowed_addresses: ["203.0.113.0/24"] },
      cluster_autoscaler_configuration: {
        scale_down_utilization_threshold: 0.5,
        scale_down_unneeded_time: "1m30s",
        expanders: ["priority", leastWasteSpelling],
      },
      sso: { enabled: true, required: true, issuer_url: "https://sso.invalid", client_id: "slipway" },
      ...Object.fromEntries(ADD_ONS.map((name) => [name, { enabled: !name.endsWith("_device_plugin") }])),
    };
    const autoscaling = {
      name: "gpu",
      tags: ["gpu"],
      labels: { tier: "gpu" },
      taints: [{ key: "gpu", value: "", effect: "NoSchedule" }],
      auto_scale: true,
      min_nodes: 0,
      max_nodes: 2,
    };
    const gpuPool = { ...autoscaling, size: "gpu-mi300x1-192gb", gpu_partition_mode: "AMD_PARTITION_MODE_DPX_NPS2" };
    const { id, path } = await running({
      ...settings,
      region: "tor1",
      version: "1.35.2-do.0",
      vpc_uuid: vpc,
      worker_subnet_uuid: ID,
      cluster_subnet: "10.1.0.0/16",
      service_subnet: "10.2.0.0/20",
      isolated_workers: true,
      node_pools: [WEB_POOL, gpuPool],
    });
    const volume = simulator.attachResource(id, "volumes", "data");

    await succeed("POST", "/v2/kubernetes/registry", { cluster_uuids: [id] });
    await succeed("PUT", path, settings);
    await succeed("PUT", path, { ...settings, surge_upgrade: undefined });
    await succeed("DELETE", "/v2/kubernetes/registry", { cluster_uuids: [id] });
    const pool = (await succeed("POST", `${path}/node_pools`, { ...gpuPool, name: "next" })).node_pool as WireNodePool;
    await succeed("PUT", `${path}/node_pools/${pool.id}`, { ...autoscaling, name: "next" });
    await succeed("PUT", `${path}/node_pools/${pool.id}`, { count: 0, auto_scale: false, labels: {}, taints: [] });
    await succeed("DELETE", `${path}/node_pools/${pool.id}`);
    await succeed("POST", `${path}/upgrade`, { version: "1.35.4-do.1" });
    skip(600);

    const ofCluster = ["upgrades", "node_pools", "status_messages", "kubeconfig", "credentials?expiry_seconds=60"];
    for (const rest of [...ofCluster, "destroy_with_associated_resources"]) await succeed("GET", `${path}/${rest}`);
    const ofAccount = ["account", "kubernetes/options", "sizes?per_page=200", "regions?page=2&per_page=2", "tags"];
    const ofNetwork = ["droplets?per_page=1", "vpcs", `vpcs/${vpc}`, `vpcs/${vpc}/members`];
    for (const rest of [...ofAccount, ...ofNetwork, "kubernetes/clusters"]) await succeed("GET", `/v2/${rest}`);
    const selection = { load_balancers: [], volumes: [volume.id], volume_snapshots: [] };
    await succeed("DELETE", `${path}/destroy_with_associated_resources/selective`, selection);
    await verifyContract();
  });
});

describe.runIf(CONTRACTS)("the check around every test", () => {
  it.fails("fails a test that asks for no check, and empties the log", async () => {
    const { digitalOcean } = await startWorld();
    await fetch(`${digitalOcean.url}/v2/nothing`);
    digitalOcean.requests.length = 0;
  });

  it("sees the simulator's replies", async () => {
    const { simulator, running, read } = await aSimulator();
    const { id, path } = await running();
    simulator.setClusterState(id, "hibernating");
    await read(path);
    await expect(verifyContract()).rejects.toThrow(/reply 200 .*status\/state must be equal to one of/);
  });

  it.each(["before", "after"])("spares a fault injected %s a request, but not the request", async (moment) => {
    const { simulator, send } = await aSimulator();
    simulator.intercept = (_, when) => (when === moment ? { status: 200, body: "<html>" } : undefined);
    await send("GET", "/v2/account");
    await verifyContract();
    await send("GET", "/v2/account?verbose=1");
    await expect(verifyContract()).rejects.toThrow("query/verbose is unknown");
  });

  it("spares only the violation that a test declares", async () => {
    const { send } = await aSimulator();
    expectViolation(/query\/a is unknown/);
    await send("GET", "/v2/account?a=1&b=1");
    await expect(verifyContract()).rejects.toThrow(/broken:\n.*query\/b is unknown$/);
  });

  it("refuses a declaration that nothing needs", async () => {
    expectViolation(/is read-only/);
    await expect(verifyContract()).rejects.toThrow("no violation matched");
  });
});
