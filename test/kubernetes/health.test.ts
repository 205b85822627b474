import { describe, expect, it } from "vitest";
import type { ServiceEvent } from "../../lambdas/engine/ports.ts";
import { runCli } from "../support/cli.ts";
import { MINUTE } from "../support/clock.ts";
import { REF } from "../support/digitalocean.ts";
import { conditionsOf, statusesOf } from "../support/kubernetes/conditions.ts";
import { clusterClock, pathOf, prepareCluster, worldWithCluster } from "../support/kubernetes/index.ts";
import { aBudget, aWorkload } from "../support/kubernetes/manifests.ts";
import { aDoksCluster } from "../support/specs.ts";
import { startWorld, type World } from "../support/world.ts";

const HEALTHY = { Synced: "True", ApiReachable: "True", NodesReady: "True", SystemPodsReady: "True" };
const TICK = 5 * MINUTE;
const LABELLED = aDoksCluster({ tags: ["changed"] });

const slipway = ({ runtime }: World, ...args: string[]) =>
  runCli(args, { env: { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token } });

/** Resolves once the operation shows that it waits for health, with what for. */
async function healthStep({ api }: World, { id }: { id: string }) {
  const step = async () => (await api.ok("GET", `/v1/operations/${id}`)).steps.find(({ key }) => key === "health");
  await expect.poll(step).toMatchObject({ state: "running" });
  return step();
}

/** Stops the service's waits until the result is called, so that a test can act in the middle of one. */
function holdHealthWait({ clock }: World, isAsked: () => boolean) {
  const { sleep } = clock;
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  Object.assign(clock, { sleep: (time: number) => (isAsked() ? held.then(() => sleep(time)) : sleep(time)) });
  return release;
}

describe("a cluster's health", () => {
  it("is read in two requests a sweep, which leave the conditions' times alone", async () => {
    const { world, cluster } = await worldWithCluster();
    const first = await world.api.status(REF);
    expect(await statusesOf(world)).toEqual(HEALTHY);
    await world.sweepAfter(TICK);
    expect((await world.api.status(REF)).conditions).toEqual(first.conditions);
    expect(cluster.apis.requests.map(({ method, path }) => `${method} ${path}`)).toEqual([
      "GET /api/v1/nodes",
      "GET /api/v1/namespaces/kube-system/pods",
    ]);
    expect(await world.api.preview(aDoksCluster())).toMatchObject({ upToDate: true });
  });

  it("makes it Degraded once a node has been down for the grace, and says so everywhere", async () => {
    const events: ServiceEvent[] = [];
    const telemetry = { count() {}, publish: async (event: ServiceEvent) => void events.push(event) };
    const { world, cluster } = await worldWithCluster({}, { telemetry });
    const [node] = await cluster.nodeNames();
    const words = `node ${node}: NodeStatusUnknown (Kubelet stopped posting node status.)`;
    events.length = 0;
    await cluster.setNodeReady(node!, false);

    await world.sweepAfter(10_000);
    const early = await conditionsOf(world);
    expect([(await world.api.status(REF)).phase, early.NodesReady]).toMatchObject([
      "Ready",
      { status: "False", message: words },
    ]);
    expect((await slipway(world, "get")).stdout).toMatch(/Ready +failing .*Up to date; node .*NodeStatusUnknown/);

    await world.sweepAfter(TICK);
    expect(await world.api.status(REF)).toMatchObject({ phase: "Degraded", message: words });
    expect(await conditionsOf(world)).toEqual(early);
    expect((await slipway(world, "describe", REF)).stdout).toMatch(
      /NodesReady +False +for \w+ +node .*NodeStatusUnknown/,
    );
    expect((await slipway(world, "doctor")).stdout).toContain(words);
    const preview = await world.api.preview(aDoksCluster());
    expect([preview.upToDate, preview.plan!.warnings]).toEqual([undefined, [`It is not healthy: ${words}`]]);

    await cluster.setNodeReady(node!, true);
    await world.sweepAfter(TICK);
    expect(await statusesOf(world)).toEqual(HEALTHY);
    const failing = expect.arrayContaining([early.NodesReady]);
    expect(events).toMatchObject([
      { phase: "Ready", conditions: failing },
      { phase: "Degraded", conditions: failing },
      { phase: "Ready" },
    ]);
  });

  it("is Degraded by the first sweep after the grace, by Kubernetes' own times", async () => {
    const { world, cluster } = await worldWithCluster();
    await cluster.setPods("kube-system", "coredns", "missing");
    await world.sweepAfter(TICK);
    const message = expect.stringMatching(/^pod kube-system\/coredns-\S+: ImagePullBackOff \(Back-off pulling image/);
    expect(await world.api.status(REF)).toMatchObject({ phase: "Degraded", message });
    expect(await statusesOf(world)).toEqual({ ...HEALTHY, SystemPodsReady: "False" });
  });

  it("does not suffer from a node that is cordoned and gone, nor from its pods", async () => {
    const { world, cluster } = await worldWithCluster();
    world.clock.advance(60 * MINUTE);
    const [{ metadata, spec }] = await cluster.list("/api/v1/namespaces/kube-system/pods", {
      labelSelector: "k8s-app=kube-proxy",
    });
    await cluster.patch(`/api/v1/nodes/${spec.nodeName}`, { spec: { unschedulable: true } });
    await cluster.setNodeReady(spec.nodeName, false);
    await cluster.setPods("kube-system", metadata.name, "crash");
    await world.sweepAfter(TICK);
    expect(await statusesOf(world)).toEqual(HEALTHY);
    expect((await conditionsOf(world)).NodesReady!.message).toBe(`2 nodes Ready; cordoned: ${spec.nodeName}`);
  });

  it("is Unknown behind a firewall, and lost only if it has been reached", async () => {
    const world = await startWorld({ clock: clusterClock() });
    const cluster = await prepareCluster(world);
    cluster.apis.intercept = () => "drop";
    expect(await world.api.apply(aDoksCluster())).toMatchObject({ state: "Succeeded", phase: "Ready" });
    expect(cluster.apis.requests).toHaveLength(1);
    await world.sweepAfter(60 * MINUTE);
    expect((await world.api.status(REF)).phase).toBe("Ready");
    expect((await conditionsOf(world)).ApiReachable).toMatchObject({
      status: "Unknown",
      message: expect.stringContaining("firewall"),
    });
    expect((await slipway(world, "doctor")).stdout).toContain("Its health is unknown.");

    cluster.apis.intercept = undefined;
    await world.sweepAfter(TICK);
    expect(await statusesOf(world)).toEqual(HEALTHY);
    cluster.apis.intercept = () => "drop";
    await world.sweepAfter(TICK);
    expect(await statusesOf(world)).toEqual({
      Synced: "True",
      ApiReachable: "False",
      NodesReady: "Unknown",
      SystemPodsReady: "Unknown",
    });
    await world.sweepAfter(TICK);
    expect(await world.api.status(REF)).toMatchObject({
      phase: "Degraded",
      message: expect.stringContaining("cannot be reached"),
    });
  });
});

describe("an apply", () => {
  async function waiting() {
    const { world, cluster } = await worldWithCluster();
    await cluster.setPods("kube-system", "coredns", "crash");
    const release = holdHealthWait(world, () => cluster.apis.requests.length > 0);
    const operation = await world.api.submit(LABELLED);
    expect((await healthStep(world, operation)).note).toContain("CrashLoopBackOff");
    return { world, cluster, operation, release };
  }

  it("waits until the cluster is healthy", async () => {
    const { world, cluster, operation, release } = await waiting();
    expect((await world.api.status(REF)).phase).toBe("Applying");
    await cluster.setPods("kube-system", "coredns", "ok");
    release();
    expect(await world.api.follow(operation)).toMatchObject({ state: "Succeeded", phase: "Ready" });
  });

  it("ends Degraded if health does not come, and does not wait again when it has nothing to change", async () => {
    const { world, cluster, operation, release } = await waiting();
    world.clock.advance(10 * MINUTE);
    release();
    const degraded = { state: "Succeeded", phase: "Degraded", message: expect.stringContaining("CrashLoopBackOff") };
    expect(await world.api.follow(operation)).toMatchObject(degraded);
    cluster.apis.requests.length = 0;
    expect(await world.api.apply(LABELLED)).toMatchObject(degraded);
    expect(cluster.apis.requests).toHaveLength(2);
  });

  it("can be cancelled while it waits", async () => {
    const { world, operation, release } = await waiting();
    await world.api.cancel(REF);
    release();
    expect(await world.api.follow(operation)).toMatchObject({ state: "Cancelled" });
  });
});

describe("the plan of an upgrade", () => {
  const UPGRADED = aDoksCluster({ version: "1.34" });
  const warningsOf = async ({ api }: World, document: typeof UPGRADED) =>
    (await api.preview(document)).plan!.warnings.join("\n");

  it("names nodes that are not Ready, and budgets that can never allow a drain", async () => {
    const { world, cluster } = await worldWithCluster();
    expect(await warningsOf(world, UPGRADED)).not.toMatch(/stall|drain|APIs|could not/);
    const budgets = { strict: { maxUnavailable: 0 }, whole: { minAvailable: 2 }, fine: { minAvailable: 1 } };
    for (const [name, spec] of Object.entries(budgets)) {
      await cluster.apply(aWorkload(name, { replicas: 2 }));
      const budget = await cluster.apply(aBudget(name, spec));
      await expect.poll(() => cluster.get(pathOf(budget))).toMatchObject({ status: { expectedPods: 2 } });
    }
    await cluster.apply(aBudget("unused", { maxUnavailable: 0 }));
    // Deprecated, but no release removes it.
    await cluster.list("/api/v1/endpoints");
    const [node] = await cluster.nodeNames();
    await cluster.setNodeReady(node!, false);

    const warnings = await warningsOf(world, UPGRADED);
    expect(warnings).toContain(`1 node not Ready: node ${node}: NodeStatusUnknown`);
    expect(warnings).toContain(
      "never allow a drain: default/strict (needs 2 of 2 pods), default/whole (needs 2 of 2 pods).",
    );
    expect(warnings).not.toMatch(/APIs|could not/);
    expect(await warningsOf(world, LABELLED)).not.toMatch(/stall|drain/);
  });

  it("says what the cluster could not be asked", async () => {
    const { world, cluster } = await worldWithCluster();
    cluster.apis.failNext({ path: /metrics/, with: 403 });
    expect(await warningsOf(world, UPGRADED)).toContain(
      "could not be asked about: removed APIs. The cluster's API answered 403",
    );
  });
});
