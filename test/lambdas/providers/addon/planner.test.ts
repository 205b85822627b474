import { describe, expect, it } from "vitest";
import { digestOf } from "../../../../lambdas/engine/ids.ts";
import { plan } from "../../../../lambdas/providers/addon/plan/plan.ts";
import { progressOf } from "../../../../lambdas/providers/addon/workloads.ts";
import { actionsOf } from "../../../../schemas/api/plan.ts";

const spec = {
  cluster: "doks/a",
  namespace: "default",
  timeout: "10m",
  manifests: [{ source: "chart", upload: "new", chart: {} }],
};
const API_VERSIONS = { Job: "batch/v1", StatefulSet: "apps/v1" };
const entry = (kind: string, name = "x") => ({ apiVersion: API_VERSIONS[kind] ?? "v1", kind, plural: "things", name });
const wanted = (kind: string, more: object = {}) => ({
  ...entry(kind),
  index: 0,
  title: kind,
  entry: entry(kind),
  need: "create",
  changes: [],
  ...more,
});
const hook = (event: string) => wanted("Job", { index: 1, hook: { events: [event], weight: 0, deletedOn: [] } });
const foreign = (owner: object) => wanted("ConfigMap", { need: "nothing", foreign: owner });
const released = (rendering: string) => ({ release: { rendering, number: 1 } });

function planned({ memo = {}, claim = undefined, ...comparison }: Record<string, unknown>) {
  const stored = {
    format: 1,
    cluster: "doks/a",
    clusterId: "one",
    inventory: [entry("ConfigMap")],
    ...(memo as object),
  };
  const target = {
    name: "site",
    mark: { serviceId: "us", resourceId: "r" },
    goal: { intent: "apply", spec, claim },
    memo: stored,
  };
  const found = { wanted: [], leaving: [], lacksNamespace: false, refusals: [], warnings: [], ...comparison };
  const result = plan(target as never, { clusterId: "one", comparison: found, workloads: undefined });
  const actions = actionsOf(result).map(
    ({ summary, risk, upkeep }) => `${upkeep ? "upkeep" : risk}: ${summary.replace(/,.*/, "")}`,
  );
  return [...actions, ...(result.refusals ?? []).map(({ remedy }) => `refused: ${/--[\w-]+|orphan/.exec(remedy)}`)];
}

describe("an add-on's plan", () => {
  const hooks = [hook("pre-install"), hook("pre-upgrade")];
  it.for([
    ["a first chart", { wanted: hooks }, ["safe: Run the pre-install hook Job"]],
    ["a chart that joins manifests", { wanted: hooks, memo: released("") }, ["safe: Run the pre-install hook Job"]],
    ["a changed chart", { wanted: hooks, memo: released("old") }, ["safe: Run the pre-upgrade hook Job"]],
    [
      "a hook that has run",
      { wanted: hooks, memo: { ...released("old"), hooksDone: ["hook:pre-upgrade:2:new:1"] } },
      [],
    ],
    ["a repair", { wanted: [...hooks, wanted("ConfigMap")], memo: released("new") }, ["safe: Create ConfigMap"]],
    [
      "a replaced cluster",
      { wanted: hooks, memo: { ...released("new"), clusterId: "old", spec: digestOf(spec) } },
      ["upkeep: Run the pre-install hook Job"],
    ],
    [
      "a replaced cluster and a new spec",
      { wanted: hooks, memo: { clusterId: "old", spec: "old" } },
      ["safe: Run the pre-install hook Job"],
    ],
    [
      "a pruning",
      { leaving: ["ConfigMap", "StatefulSet", "Namespace"].map((kind) => ({ entry: entry(kind) })) },
      ["destructive: Delete StatefulSet x", "disruptive: Delete ConfigMap x", "destructive: Delete Namespace x"],
    ],
    [
      "what is to be kept",
      { leaving: [{ entry: entry("Namespace"), isKept: true }] },
      ["safe: Leave Namespace x in the cluster"],
    ],
    ["nobody's object", { wanted: [foreign({})] }, ["refused: --adopt"]],
    ["a forgotten add-on's", { wanted: [foreign({ mark: "us.gone" })], claim: "adopt" }, ["safe: Take over ConfigMap"]],
    ["another service's", { wanted: [foreign({ mark: "them.r" })], claim: "adopt" }, ["refused: --take-over"]],
    [
      "another service's, taken",
      { wanted: [foreign({ mark: "them.r" })], claim: "take-over" },
      ["safe: Take over ConfigMap"],
    ],
    [
      "another add-on's",
      { wanted: [foreign({ mark: "us.other", addOn: "other" })], claim: "take-over" },
      ["refused: orphan"],
    ],
  ] as const)("for %s", ([, given, expected]) => expect(planned(given)).toEqual(expected));
});

describe("a workload", () => {
  const two = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
  const held = { updateStrategy: { rollingUpdate: { partition: 1 } } };
  it.for([
    ["Deployment", {}, two, undefined],
    ["Deployment", { replicas: 0 }, {}, undefined],
    ["Deployment", {}, { ...two, observedGeneration: 1 }, "has yet to be seen by its controller"],
    ["Deployment", {}, { ...two, availableReplicas: 1 }, "has 1 of 2 pods ready"],
    ["Deployment", {}, { ...two, replicas: 3 }, "has yet to replace 1 of its pods"],
    ["Deployment", { paused: true }, { ...two, updatedReplicas: 0 }, undefined],
    [
      "Deployment",
      {},
      { conditions: [{ type: "ReplicaFailure", status: "True", message: "quota" }] },
      "has failed (quota)",
    ],
    ["StatefulSet", {}, { ...two, updatedReplicas: 1 }, "has yet to replace 1 of its pods"],
    ["StatefulSet", held, { ...two, updatedReplicas: 1 }, undefined],
    ["StatefulSet", { updateStrategy: { type: "OnDelete" } }, { ...two, updatedReplicas: 0 }, undefined],
    [
      "DaemonSet",
      {},
      { desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 2 },
      "has 2 of 3 pods ready",
    ],
    ["DaemonSet", {}, {}, undefined],
    ["Job", {}, {}, "has not completed"],
    ["Job", {}, { conditions: [{ type: "Complete", status: "True" }] }, undefined],
  ] as const)("%s with %j and %j: %s", ([kind, spec, status, message]) => {
    const live = {
      metadata: { generation: 2 },
      spec: { replicas: 2, ...spec },
      status: { observedGeneration: 2, ...status },
    };
    expect(progressOf(kind, live)?.message).toBe(message);
  });
});
