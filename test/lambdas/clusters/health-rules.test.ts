import { expect, it } from "vitest";
import { nodesReady, readNodes } from "../../../lambdas/clusters/health/nodes.ts";
import { systemPodsReady } from "../../../lambdas/clusters/health/system-pods.ts";
import { upgradeIn } from "../../../lambdas/clusters/health/upgrade.ts";
import { withHealth } from "../../../lambdas/engine/health/conditions.ts";
import type { Status } from "../../../lambdas/engine/records.ts";
import { Tasks } from "../../../lambdas/engine/sweep/tasks.ts";
import type { Kubernetes } from "../../../lambdas/vendors/kubernetes/client.ts";
import { action, plan } from "../engine/rules/records.ts";

const NOW = Date.UTC(2026, 0, 1);
const OLD = 86_400;
const ago = (seconds: number) => new Date(NOW - seconds * 1000).toISOString();
const listing = (items: object[]) =>
  ({ list: (_path, schema) => items.map((item) => schema.parse(item)) }) as unknown as Kubernetes;

const node = (
  status: string,
  { age = OLD, since = age, spec = {}, name = "n" }: Record<string, never | unknown> = {},
) => ({
  metadata: { name, creationTimestamp: ago(age as number) },
  spec,
  status: { conditions: [{ type: "Ready", status, lastTransitionTime: ago(since as number) }] },
});
const WELL = node("True", { name: "well" });

it.each([
  ["is lost", node("Unknown", { since: 60 }), "False", undefined],
  ["is joining", node("False", { age: 200 }), "True", true],
  ["has never joined", node("False", { age: 700 }), "False", undefined],
  ["is new, and has been Ready", node("False", { age: 300, since: 30 }), "False", undefined],
  ["is new, and has fallen silent", node("Unknown", { age: 50, since: 5 }), "False", undefined],
  [
    "is being scaled away",
    node("Unknown", { spec: { taints: [{ key: "ToBeDeletedByClusterAutoscaler" }] } }),
    "True",
    false,
  ],
])("a node that %s", async (_what, subject, status, isSettling) => {
  const condition = nodesReady(await readNodes(listing([WELL, subject]), NOW));
  expect([condition.status, condition.isSettling]).toEqual([status, isSettling]);
});

const pod = (isReady: boolean, container: object, { age = OLD, on = "well" } = {}) => ({
  metadata: { name: "p", namespace: "kube-system", creationTimestamp: ago(age) },
  spec: on ? { nodeName: on } : {},
  status: {
    conditions: [{ type: "Ready", status: isReady ? "True" : "False", lastTransitionTime: ago(5) }],
    containerStatuses: [{ name: "c", ...container }],
  },
});
const waiting = (reason: string) => ({ state: { waiting: { reason } } });
const restarted = (restartCount: number, lastRun: number, thisRun: number, reason = "Error") => ({
  restartCount,
  state: { running: { startedAt: ago(thisRun) } },
  lastState: { terminated: { exitCode: 1, reason, startedAt: ago(thisRun + lastRun), finishedAt: ago(thisRun) } },
});
const NODES = [WELL, node("True", { name: "new", age: 60 }), node("False", { name: "joining", age: 20 })];

it.each([
  ["has just stopped being Ready", pod(false, {}), 5],
  ["is backing off", pod(false, waiting("CrashLoopBackOff")), OLD],
  ["is Ready between two crashes", pod(true, restarted(8, 180, 100)), OLD],
  ["cannot pull its image on a new node", pod(false, waiting("ErrImagePull"), { on: "new", age: 30 }), 5],
  ["has long found no node", pod(false, {}, { on: "" }), 5],
  ["crashed while the cluster started, and has settled", pod(true, restarted(4, 2, 60)), undefined],
  ["has restarted once", pod(true, restarted(1, 20, 5)), undefined],
  ["has been through reboots", pod(true, restarted(5, 200, 5, "Unknown")), undefined],
  ["is starting on a new node", pod(false, waiting("ContainerCreating"), { on: "new", age: 30 }), undefined],
  ["is on a node that is joining", pod(false, waiting("CrashLoopBackOff"), { on: "joining", age: 20 }), undefined],
  ["waits for a node that is joining", pod(false, {}, { on: "", age: 200 }), undefined],
  ["was on a node that is gone", pod(false, {}, { on: "gone" }), undefined],
])("a system pod that %s", async (_what, subject, illFor) => {
  const { status, since } = await systemPodsReady(
    listing([pod(true, {}), subject]),
    await readNodes(listing(NODES), NOW),
    NOW,
  );
  expect([status, since && (NOW - since) / 1000]).toEqual([illFor ? "False" : "True", illFor]);
});

it.each([
  ["is new", "Ready", 10, undefined, "Ready", 10],
  ["has lasted, by the cluster's word", "Ready", 200, undefined, "Degraded", 200],
  ["was there at the last check too", "Ready", 10, 300, "Degraded", 300],
  ["begins in the future, by the cluster's clock", "Ready", -500, 300, "Degraded", 300],
  ["comes with drift", "Drifted", 200, undefined, "Drifted", 200],
] as const)("a trouble that %s", (_what, phase, age, knownFor, expected, shownAge) => {
  const trouble = { type: "NodesReady", status: "False", reason: "Down", message: "down" } as const;
  const before = { conditions: knownFor ? [{ ...trouble, since: NOW - knownFor * 1000 }] : [] } as unknown as Status;
  const outcome = withHealth(
    { state: "Succeeded", phase, message: "" },
    [{ ...trouble, since: NOW - age * 1000 }],
    before,
    NOW,
  );
  expect([outcome.phase, outcome.conditions![0]!.since]).toEqual([expected, NOW - shownAge * 1000]);
});

it.each([
  [[{ field: "k0s", from: "v1.33.4+k0s.0", to: "v1.34.1+k0s.0" }], "v1.34.1+k0s.0"],
  [[{ field: "k0s", from: undefined, to: "v1.34.1+k0s.0" }], undefined],
  [[{ field: "nodePools.web.nodeCount", from: 1, to: 2 }], undefined],
])("the upgrade in the changes %j", (changes, version) => {
  expect(upgradeIn(plan([[action("change", { changes })]]))).toBe(version);
});

it("tasks go on past one that hangs, up to their bound, and report a failure at the end", async () => {
  const tasks = new Tasks(2);
  const ends: (() => void)[] = [];
  const hang = () => new Promise<void>((resolve) => ends.push(resolve));
  await tasks.start(hang);
  for (let others = 0; others < 5; others++) await tasks.start(() => Promise.reject(new Error(`number ${others}`)));
  await tasks.start(hang);
  const third = tasks.start(hang);
  await new Promise(setImmediate);
  expect(ends).toHaveLength(2);
  ends[0]!();
  await third;
  for (const end of ends) end();
  await expect(tasks.finish()).rejects.toThrow("number 0");
});
