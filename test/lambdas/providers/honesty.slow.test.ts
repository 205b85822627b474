import { describe, expect, it } from "vitest";
import { risksOf } from "../../support/api.ts";
import { expectViolation } from "../../support/contracts/verify.ts";
import { anMk8s, cplnWrites, generic, given } from "../../support/controlplane.ts";
import { liveCluster, REF, succeeds, worldWith, writesTo } from "../../support/digitalocean.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

const [OFFICE, VPN] = ["203.0.113.0/24", "198.51.100.0/24"];

describe("a change of who may reach the API", () => {
  const allowing = (...allowedAddresses: string[]) => ({ controlPlaneFirewall: { enabled: true, allowedAddresses } });
  const off = (...allowedAddresses: string[]) => ({ controlPlaneFirewall: { enabled: false, allowedAddresses } });
  const rules = (...ranges: string[]) => ({ firewall: ranges.map((sourceCIDR) => ({ sourceCIDR })) });

  it.each([
    [allowing(OFFICE), off(), "disruptive", "open to everyone"],
    [allowing(OFFICE), allowing("0.0.0.0/0"), "disruptive", "open to everyone"],
    [allowing(OFFICE), allowing(OFFICE, VPN), "disruptive", ""],
    [allowing(OFFICE, VPN), allowing(OFFICE), "disruptive", ""],
    [{}, allowing(OFFICE), "disruptive", ""],
    [{}, { sso: { enabled: true, required: true } }, "disruptive", ""],
    [off(OFFICE), off(VPN), "safe", ""],
  ])("at DigitalOcean, from %j to %j, is %s", async (before, after, risk, warning) => {
    const preview = await (await worldWith(before)).api.preview(aDoksCluster(after));
    expect([risksOf(preview), preview.plan!.warnings]).toEqual([
      [risk],
      warning ? [expect.stringContaining(warning)] : [],
    ]);
  });

  it.each([
    [rules(OFFICE), {}, "disruptive"],
    [rules(OFFICE), rules(OFFICE, VPN), "disruptive"],
    [{}, rules(OFFICE), "disruptive"],
    [rules(OFFICE, VPN), { firewall: [{ sourceCIDR: VPN, description: "VPN" }, { sourceCIDR: OFFICE }] }, "safe"],
  ])("at Control Plane, from %j to %j, is %s", async (before, after, risk) => {
    const world = await startWorld();
    await given(world, anMk8s(before));
    expect(risksOf(await world.api.preview(anMk8s(after)))).toEqual([risk]);
  });

  it("is not undone unattended", async () => {
    const world = await startWorld();
    await given(world, anMk8s());
    world.controlPlane.patch("mk8s", "edge", { spec: rules(OFFICE) });
    await world.sweep();
    expect([(await world.api.status("mk8s/edge")).phase, cplnWrites(world)]).toEqual(["Drifted", []]);
  });
});

it("calls turning a DigitalOcean add-on off disruptive", async () => {
  const { api } = await worldWith({ routingAgent: { enabled: true } });
  expect(risksOf(await api.preview(aDoksCluster({ routingAgent: { enabled: false } })))).toEqual(["disruptive"]);
});

describe("a cluster is Degraded", () => {
  it.each([
    ["suspended", "repair"],
    ["invalid", "repair"],
    ["error", "ignore"],
    ["provisioning", "ignore"],
  ])("when DigitalOcean calls it %s, under drift: %s", async (state, drift) => {
    if (state === "suspended") expectViolation(/state/);
    const world = await startWorld();
    await succeeds(world, {}, { policy: { drift } });
    world.digitalOcean.setClusterState("staging", state);
    await world.sweep();
    expect(await world.api.status(REF)).toMatchObject({ phase: "Degraded", message: expect.stringContaining(state) });
  });

  it("when a node is in a state that DigitalOcean does not document", async () => {
    const world = await worldWith();
    const cluster = liveCluster(world);
    Object.assign(cluster.node_pools[0]!.nodes[0]!.status, { state: "failed" });
    world.digitalOcean.intercept = ({ path }) =>
      path.endsWith(cluster.id) ? { status: 200, body: { kubernetes_cluster: cluster } } : undefined;
    await world.sweep();
    expect(await world.api.status(REF)).toMatchObject({
      phase: "Degraded",
      message: expect.stringContaining("failed"),
    });
  });

  it.each([{ ready: false, message: "etcd is down" }, {}])(
    "while Control Plane says %j of its readiness",
    async (body) => {
      const world = await startWorld();
      await given(world, anMk8s());
      world.controlPlane.failNext({ path: /-ready$/, with: 200, body, times: "ready" in body ? 1 : 2 });
      await world.sweep();
      expect(await world.api.status("mk8s/edge")).toMatchObject({ phase: "Degraded" });
      await world.sweep();
      expect(await world.api.status("mk8s/edge")).toMatchObject({ phase: "Ready" });
    },
  );
});

describe("a plan says that the live version is a minor ahead", () => {
  it("at DigitalOcean, but not that it is a patch ahead", async () => {
    const world = await worldWith({ version: "1.34" });
    const warningsOf = async (spec: object) => (await world.api.preview(aDoksCluster(spec))).plan!.warnings.join();
    expect(await warningsOf({ version: "1.33" })).toMatch(/runs 1\.34.*ahead of spec.version 1\.33/);
    expect(await warningsOf({ version: "1.33", region: "ams3" })).toMatch(/runs 1\.34/);
    expect([await warningsOf({ version: "1.34.0-do.0" }), writesTo(world)]).toEqual(["", []]);
  });

  it("at Control Plane, when a replacement would go back", async () => {
    const world = await startWorld();
    await given(world, anMk8s());
    const { plan } = await world.api.preview(anMk8s({ version: "1.33.5", ...generic({ location: "gcp-us-east1" }) }));
    expect(plan!.warnings.join()).toMatch(/runs 1\.34\.2.*1\.33\.5/);
  });
});
