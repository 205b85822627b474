import { describe, expect, it } from "vitest";
import { anAddOn, converge } from "../../kubernetes/addons/support.ts";
import { HOUR, MINUTE } from "../../support/clock.ts";
import { anMk8s } from "../../support/controlplane.ts";
import { REF } from "../../support/digitalocean.ts";
import { at, CURRENT, clusterOn, NEXT, worldWith } from "../../support/k0s.ts";
import { conditionsOf, statusesOf } from "../../support/kubernetes/conditions.ts";
import { adminOfSimulated, worldWithCluster } from "../../support/kubernetes/index.ts";
import { aBudget, aConfigMap, aWorkload } from "../../support/kubernetes/manifests.ts";
import { aMember, planRollout, rollOut } from "../../support/rollouts.ts";
import { aDoksCluster, pool } from "../../support/specs.ts";
import { startWorld, type World } from "../../support/world.ts";

// What needs several clusters, or the vendors' own timelines. The rest is in test/kubernetes.

const TICK = 5 * MINUTE;
const HEALTHY = { Synced: "True", ApiReachable: "True", NodesReady: "True", SystemPodsReady: "True" };
const idOf = ({ digitalOcean }: World, name: string) => digitalOcean.clusters().find((each) => each.name === name)!.id;
const adminOf = (world: World, name: string) =>
  adminOfSimulated(world.digitalOcean.kubernetes, idOf(world, name), world.clock.now);

async function withoutNetwork(pods: "slow" | "crash") {
  const { world, cluster } = await worldWithCluster();
  const lastTransitionTime = new Date(world.clock.now()).toISOString();
  const unready = { type: "Ready", status: "False", message: "NetworkPluginNotReady", lastTransitionTime };
  for (const name of await cluster.nodeNames())
    await cluster.patch(`/api/v1/nodes/${name}/status`, { status: { conditions: [unready] } });
  await cluster.setPods("kube-system", "coredns", pods);
  return { world, cluster };
}

describe("the conditions of a cluster", () => {
  it("stay True while its autoscaler and an upgrade replace its nodes", async () => {
    const nodePools = [pool("web", 3, { autoScale: true, minNodes: 1, maxNodes: 5 })];
    const { world } = await worldWithCluster({ nodePools, autoUpgrade: true, version: "1.33.1-do.2" });
    world.clock.advance(HOUR);
    world.digitalOcean.autoscale("staging", "web", 1);
    await world.sweep();
    expect((await conditionsOf(world)).NodesReady!.message).toMatch(/^1 node Ready; cordoned: web-\w+, web-\w+$/);
    world.digitalOcean.autoUpgrade("staging");
    await world.sweepAfter(TICK);
    expect(await statusesOf(world)).toEqual(HEALTHY);
  });

  it("are kept up to date while a change awaits approval, and start afresh after a replacement", async () => {
    const { world, cluster } = await worldWithCluster();
    const proposed = await world.api.apply(aDoksCluster({ region: "ams3" }));
    await cluster.setPods("kube-system", "coredns", "crash");
    await world.sweepAfter(TICK);
    expect((await world.api.status(REF)).phase).toBe("AwaitingApproval");
    expect(await statusesOf(world)).toEqual({ ...HEALTHY, Synced: "False", SystemPodsReady: "False" });

    cluster.apis.intercept = () => "drop";
    expect(await world.api.approve(proposed)).toMatchObject({ phase: "Ready" });
    expect(await statusesOf(world)).toMatchObject({ Synced: "True", ApiReachable: "Unknown" });
  });

  it("are Unknown while the vendor cannot be read, which does not make it forget that the API has answered", async () => {
    const { world, cluster } = await worldWithCluster();
    world.digitalOcean.intercept = () => ({ status: 401 });
    await world.sweepAfter(TICK);
    expect(new Set(Object.values(await statusesOf(world)))).toEqual(new Set(["Unknown"]));
    world.digitalOcean.intercept = undefined;
    cluster.apis.outages.set(cluster.id(), "refuse");
    await world.sweepAfter(TICK);
    expect(await statusesOf(world)).toMatchObject({ Synced: "True", ApiReachable: "False" });
  });

  it("do not hold up an apply for a network plugin, but do not wait for one for ever", async () => {
    const { world, cluster } = await withoutNetwork("slow");
    expect(await world.api.apply(aDoksCluster({ tags: ["changed"] }))).toMatchObject({ phase: "Ready" });
    expect(cluster.apis.requests).toHaveLength(2);
    expect((await conditionsOf(world)).NodesReady).toMatchObject({ status: "Unknown", reason: "NoNetwork" });
    await world.sweepAfter(3 * TICK);
    expect((await world.api.status(REF)).phase).toBe("Degraded");
  });

  it("do not hold up an apply for a cloud controller manager, but do not wait for one for ever", async () => {
    const { world, cluster } = await worldWithCluster();
    const taints = [{ key: "node.cloudprovider.kubernetes.io/uninitialized", value: "true", effect: "NoSchedule" }];
    for (const name of await cluster.nodeNames()) await cluster.patch(`/api/v1/nodes/${name}`, { spec: { taints } });
    const spec = { containers: [{ name: "dns", image: "dns" }] };
    await cluster.create({ apiVersion: "v1", kind: "Pod", metadata: { name: "dns", namespace: "kube-system" }, spec });
    const unschedulable = { type: "PodScheduled", status: "False", reason: "Unschedulable" };
    const pod = "/api/v1/namespaces/kube-system/pods/dns";
    await cluster.patch(`${pod}/status`, { status: { phase: "Pending", conditions: [unschedulable] } });
    expect(await world.api.apply(aDoksCluster({ tags: ["changed"] }))).toMatchObject({ phase: "Ready" });
    expect((await conditionsOf(world)).NodesReady).toMatchObject({ status: "Unknown", reason: "NoCloudController" });
    await world.sweepAfter(3 * TICK);
    expect((await world.api.status(REF)).phase).toBe("Degraded");
  });

  it.each([
    ["crash", "CrashLoopBackOff"],
    ["slow", "NetworkPluginNotReady"],
  ] as const)("halt a rollout whose new nodes never get a network, with pods that are %s", async (pods, reason) => {
    const { world } = await withoutNetwork(pods);
    const rollout = await rollOut(world.api, await planRollout(world.api, [aDoksCluster({ tags: ["new"] })], "100%"));
    expect(rollout).toMatchObject({ state: "Halted", message: expect.stringContaining(reason) });
  });

  it("are False once no node works, even if each is cordoned, or all are gone", async () => {
    const { world, cluster } = await worldWithCluster();
    const names = await cluster.nodeNames();
    for (const name of names) {
      await cluster.patch(`/api/v1/nodes/${name}`, { spec: { unschedulable: true } });
      await cluster.setNodeReady(name, false);
    }
    await world.sweepAfter(HOUR);
    expect((await world.api.status(REF)).phase).toBe("Degraded");
    const { kubernetes } = world.digitalOcean;
    kubernetes.intercept = ({ path }) =>
      path.endsWith("/nodes") ? { status: 200, body: { items: [], metadata: {} } } : undefined;
    await world.sweepAfter(TICK);
    expect(await world.api.status(REF)).toMatchObject({ phase: "Degraded", message: "It has no nodes" });
  });

  it("need a service account for mk8s", async () => {
    const world = await startWorld();
    world.controlPlane.createServiceAccount("kubectl");
    await world.api.apply(anMk8s({ kubeconfigServiceAccount: "kubectl" }));
    expect(await statusesOf(world, "mk8s/edge")).toEqual(HEALTHY);
    await converge(world, anMk8s());
    await world.sweepAfter(TICK);
    expect((await world.api.status("mk8s/edge")).phase).toBe("Ready");
    expect((await conditionsOf(world, "mk8s/edge")).ApiReachable!.message).toContain("spec.kubeconfigServiceAccount");
  });
});

it("a k0s cluster is asked through SSH, for its health and before an upgrade", async () => {
  const outlines = ["controller", "worker"];
  const world = await worldWith(outlines, at(CURRENT));
  expect(await statusesOf(world, "k0s/edge")).toEqual(HEALTHY);
  world.fleet.kubernetes(
    "POST",
    "/apis/apps/v1/namespaces/kube-system/deployments",
    aWorkload("dns", { namespace: "kube-system", image: "crash" }),
  );
  world.fleet.kubernetes("POST", "/apis/apps/v1/namespaces/default/deployments", aWorkload("db"));
  world.fleet.kubernetes(
    "POST",
    "/apis/policy/v1/namespaces/default/poddisruptionbudgets",
    aBudget("db", { minAvailable: 1 }),
  );
  await world.sweepAfter(TICK);
  expect(await world.api.status("k0s/edge")).toMatchObject({
    phase: "Degraded",
    message: expect.stringContaining("CrashLoopBackOff"),
  });
  const { plan } = await world.api.preview(clusterOn(world, outlines, at(NEXT)));
  expect(plan!.warnings.join()).toContain("never allow a drain: default/db");
});

it("an add-on's workloads are judged by the same rules", async () => {
  const { world, cluster } = await worldWithCluster();
  await converge(world, anAddOn([aWorkload("web")]));
  expect(await statusesOf(world, "addon/site")).toEqual({ Synced: "True", WorkloadsReady: "True" });
  await cluster.setPods("default", "web", "missing");
  await world.sweepAfter(10_000);
  expect((await world.api.status("addon/site")).phase).toBe("Ready");
  await world.sweepAfter(TICK);
  const message = expect.stringContaining("ImagePullBackOff");
  expect(await world.api.status("addon/site")).toMatchObject({ phase: "Degraded", message });
});

describe("the plan of an upgrade", () => {
  const use = (resource: string, removedIn: string) => ({
    group: "example.k8s.io",
    version: "v1beta1",
    resource,
    removedIn,
  });
  const uses = [use("gadgets", "1.34"), use("widgets", "1.35"), use("things", "")];
  const NAMED = /does not have: gadgets in example.k8s.io\/v1beta1 \(removed in 1.34\)\. /;

  it("names the APIs in use that its version removes, for DigitalOcean", async () => {
    const { world, cluster } = await worldWithCluster({ version: "1.32" });
    for (const each of uses) cluster.apis.cluster(cluster.id()).noteDeprecatedUse(each);
    const warningsFor = async (version: string) => (await world.api.preview(aDoksCluster({ version }))).plan!.warnings;
    expect((await warningsFor("1.33")).join()).not.toContain("APIs");
    expect((await warningsFor("1.34")).join()).toMatch(NAMED);
  });

  it("does so for mk8s", async () => {
    const { api, controlPlane } = await startWorld();
    controlPlane.createServiceAccount("kubectl");
    await api.apply(anMk8s({ version: "1.33.5", kubeconfigServiceAccount: "kubectl" }));
    for (const each of uses)
      controlPlane.kubernetes.cluster(controlPlane.get("mk8s", "edge")!.id).noteDeprecatedUse(each);
    expect((await api.preview(anMk8s({ kubeconfigServiceAccount: "kubectl" }))).plan!.warnings.join()).toMatch(NAMED);
  });
});

describe("a soak that is shorter than the grace", () => {
  /** The first wave's pods fail just before the soak's first look at them, and recover after `looks`. */
  async function rolloutWithTrouble(looks: number) {
    const world = await startWorld();
    const request = await planRollout(world.api, [aMember("staging"), aMember("prod")]);
    let seen = 0;
    world.digitalOcean.kubernetes.intercept = async ({ path }, when) => {
      if (when === "before" && path.endsWith("/pods") && [1, 1 + looks].includes(seen++))
        await adminOf(world, "staging").setPods("kube-system", "coredns", seen === 2 ? "missing" : "ok");
      return undefined;
    };
    return { ...(await rollOut(world.api, request)), clusters: world.digitalOcean.clusters().length };
  }

  it("halts on a loss of health", async () => {
    const message = expect.stringMatching(/^doks\/staging is Degraded: pod kube-system\/coredns.*ImagePullBackOff/);
    expect(await rolloutWithTrouble(Infinity)).toMatchObject({ state: "Halted", failure: { message }, clusters: 1 });
  });

  it("sits out a moment's trouble", async () => {
    expect(await rolloutWithTrouble(2)).toMatchObject({ state: "Succeeded", clusters: 2 });
  });
});

it("a cluster whose API hangs holds up neither the other clusters of a sweep, nor their add-ons", async () => {
  const world = await startWorld();
  const { api, clock, digitalOcean } = world;
  const names = ["a", "b", "c"];
  for (const name of names) {
    await converge(world, aMember(name));
    await converge(world, anAddOn([aConfigMap("site")], { cluster: `doks/${name}` }, { name }));
  }
  await world.runtime.workflows.idle();
  const hanging = idOf(world, "a");
  let answer = () => {};
  const silence = new Promise<undefined>((resolve) => {
    answer = () => resolve(undefined);
  });
  digitalOcean.kubernetes.intercept = ({ cluster }) => (cluster === hanging ? silence : undefined);

  clock.advance(TICK);
  const startedAt = clock.now();
  const sweep = world.sweep();
  const checked = async () =>
    (await api.list()).flatMap(({ metadata, status }) =>
      Date.parse(status.checkedAt!) >= startedAt ? metadata.name : [],
    );
  await expect.poll(checked).toEqual(["b", "c", "b", "c"]);
  answer();
  await sweep;
  expect(await checked()).toEqual([...names, ...names]);
});
