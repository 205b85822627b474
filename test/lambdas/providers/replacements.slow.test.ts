import { describe, expect, it } from "vitest";
import { anMk8s, aSecret, cplnWrites, generic, given } from "../../support/controlplane.ts";
import { worldWith, writesTo } from "../../support/digitalocean.ts";
import { aDoksCluster, pool } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

const VPC = "c33931f2-a26a-4e61-b85c-4e95a2ec431b";
const SUBNET = "5a4981aa-9653-4bd1-bef5-d6bff52042e4";
const subnets = (clusterSubnet: string, serviceSubnet = "10.111.0.0/22") => ({ clusterSubnet, serviceSubnet });

describe("a DigitalOcean cluster is not deleted for a replacement", () => {
  const gpus = pool("gpus", 1, { size: "gpu-h100x1-80gb", gpuPartitionMode: "AMD_PARTITION_MODE_SPX_NPS1" });
  const inside = { enabled: true, allowedAddresses: ["10.0.0.1"] };

  it.each([
    ["in a public range", subnets("8.8.8.0/30"), "spec.clusterSubnet"],
    ["whose ranges overlap", subnets("10.111.0.0/16"), "spec.serviceSubnet"],
    ["in a VPC's range", subnets("10.100.0.0/20"), "spec.clusterSubnet"],
    ["in another cluster's range", subnets("10.110.0.0/20", "10.120.4.0/22"), "spec.serviceSubnet"],
    ["in a subnet that its VPC lacks", { vpcUuid: VPC, workerSubnetUuid: SUBNET }, "spec.workerSubnetUuid"],
    ["with isolated workers and no NAT gateway", { vpcUuid: VPC, isolatedWorkers: true }, "spec.isolatedWorkers"],
    ["with those in the default VPC", { isolatedWorkers: true }, "spec.isolatedWorkers"],
    ["that partitions the wrong GPUs", { region: "tor1", nodePools: [gpus] }, "spec.nodePools[0].gpuPartitionMode"],
    [
      "with a private address in its firewall",
      { region: "ams3", controlPlaneFirewall: inside },
      "spec.controlPlaneFirewall.allowedAddresses[0]",
    ],
  ])("%s", async (_, spec, field) => {
    const world = await worldWith();
    world.digitalOcean.createVpc({ region: "fra1", id: VPC });
    await world.api.apply(aDoksCluster(subnets("10.120.0.0/20", "10.121.0.0/22"), { name: "other" }));
    world.digitalOcean.requests.length = 0;
    const { failure } = await world.api.approve(await world.api.apply(aDoksCluster(spec)));
    expect([failure?.problems, writesTo(world)]).toMatchObject([[{ field }], []]);
  });

  it.each([
    [{ vpcUuid: VPC }, "vpc:read"],
    [subnets("10.110.0.0/20"), "vpc:read"],
    [{ isolatedWorkers: true }, "nat_gateway:read"],
  ])("with %o, which the token cannot check", async (spec, scope) => {
    const world = await worldWith();
    const path = scope === "vpc:read" ? /vpcs/ : /nat_gateways/;
    world.digitalOcean.failNext({ path, with: 403, times: 100 });
    const { failure } = await world.api.apply(aDoksCluster(spec));
    expect([failure?.remedy, writesTo(world)]).toEqual([expect.stringContaining(scope), []]);
  });
});

it("lets a DigitalOcean replacement have the ranges of the cluster that goes", async () => {
  const { api } = await worldWith(subnets("10.110.0.0/20"));
  const replacement = aDoksCluster({ region: "ams3", ...subnets("10.110.0.0/20") });
  expect(await api.approve(await api.apply(replacement))).toMatchObject({ state: "Succeeded" });
});

describe("Control Plane is asked for its verdict", () => {
  const elsewhere = generic({ location: "gcp-us-east1" });

  it.each([
    [anMk8s(), anMk8s(generic({ location: "aws-eu-west-1" })), "spec.provider.generic.location"],
    [
      anMk8s(),
      anMk8s(generic({ networking: { podNetwork: "10.50.0.0/16" } })),
      "spec.provider.generic.networking.podNetwork",
    ],
    [anMk8s(), anMk8s({ ...elsewhere, version: "1.99.0" }), "spec.version"],
    [
      aSecret(),
      aSecret({ type: "aws", data: { accessKey: "not-a-key", secretKey: "its-secret" } }),
      "spec.data.accessKey",
    ],
  ])("before anything is deleted for a replacement (%#)", async (before, after, field) => {
    const world = await startWorld();
    await given(world, before);
    const { failure } = await world.api.approve(await world.api.apply(after));
    expect([failure?.problems, cplnWrites(world)]).toMatchObject([[{ field }], []]);
  });

  it.each([404, 405, 409, 422])("and a %i in its place lets nothing be deleted", async (status) => {
    const world = await startWorld();
    await given(world, anMk8s());
    world.controlPlane.intercept = ({ method }) =>
      method === "PUT" ? { status, body: { status, message: "No." } } : undefined;
    const { failure } = await world.api.approve(await world.api.apply(anMk8s(elsewhere)));
    expect([failure?.message, cplnWrites(world)]).toEqual([expect.stringContaining("cannot be checked"), []]);
  });

  it("on the permission to create, before a replacement", async () => {
    const world = await startWorld();
    await given(world, anMk8s());
    world.controlPlane.addToken({ token: world.env.CPLN_TOKEN, denied: ["create"] });
    const { failure } = await world.api.approve(await world.api.apply(anMk8s(elsewhere)));
    expect([failure?.message, cplnWrites(world)]).toEqual([expect.stringContaining('"create"'), []]);
    await given(world, anMk8s({ addOns: { sysbox: {} } }));
  });

  it("on a version, by the plan of a new cluster and of an upgrade", async () => {
    const world = await startWorld();
    const refusalOf = async (version: string) => (await world.api.preview(anMk8s({ version }))).failure?.message;
    expect(await refusalOf("1.99.0")).toMatch(/must be one of .*1\.34\.2/);
    await given(world, anMk8s());
    expect(await refusalOf("1.34.99")).toContain("must be one of");
    expect(await refusalOf("1.36.5")).toContain("skips 1.35");
  });

  it("in a way that makes nothing, even if it ignored dryRun", async () => {
    const { api, controlPlane, env } = await startWorld();
    await api.preview(anMk8s());
    const trial = controlPlane.requests.find(({ method }) => method === "PUT")!;
    const { status } = await fetch(controlPlane.url + trial.path.split("?")[0], {
      method: "PUT",
      headers: { Authorization: `Bearer ${env.CPLN_TOKEN}`, "Content-Type": "application/json" },
      body: JSON.stringify(trial.requestBody),
    });
    expect([status, controlPlane.list("mk8s")]).toEqual([400, []]);
  });
});
