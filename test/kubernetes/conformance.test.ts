import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { renderKubeconfig } from "../../lambdas/engine/toolkit/kubeconfig.ts";
import { Kubernetes } from "../../lambdas/vendors/kubernetes/client.ts";
import { folderWith } from "../cli/fixtures.ts";
import { KUBECTL, pathOf, worldWithCluster } from "../support/kubernetes/index.ts";
import { aBudget, aConfigMap, aNamespace, aWorkload } from "../support/kubernetes/manifests.ts";

const OURS = { manager: "ours" };
const PODS = "/api/v1/namespaces/default/pods";
const fieldsOf = ({ metadata }, manager: string) =>
  metadata.managedFields.find((each) => each.manager === manager)?.fieldsV1;
const refusal = (status: number, words: string) => ({ status, words: expect.stringContaining(words) });

describe("the simulated API and the real one alike", () => {
  it("apply on the server: quietly, with dry runs, and by who owns each field", async () => {
    const { world, cluster } = await worldWithCluster();
    const site = aConfigMap("site", { a: "1", b: "2", c: "3" });
    const path = pathOf(site);
    const first = await cluster.apply(site, OURS);
    expect(fieldsOf(first, "ours")).toEqual({ "f:data": { "f:a": {}, "f:b": {}, "f:c": {} } });
    world.clock.advance(5000);
    expect(await cluster.apply(site, OURS)).toEqual(first);

    const edited = await cluster.patch(path, { data: { a: "edited", theirs: "4" } });
    expect(fieldsOf(edited, "ours")).toEqual({ "f:data": { "f:b": {}, "f:c": {} } });
    expect(fieldsOf(edited, "colleague")).toEqual({ "f:data": { "f:a": {}, "f:theirs": {} } });
    const unforced = { body: site, type: "application/apply-patch+yaml", query: { fieldManager: "ours" } };
    await expect(cluster.send("PATCH", path, unforced)).rejects.toMatchObject(refusal(409, ".data.a"));

    const smaller = aConfigMap("site", { a: "1", b: "2" });
    const dry = await cluster.apply(smaller, { ...OURS, dryRun: true });
    expect([dry.data, dry.metadata.resourceVersion]).toEqual([
      { a: "1", b: "2", theirs: "4" },
      edited.metadata.resourceVersion,
    ]);
    expect(await cluster.get(path)).toEqual(edited);
    expect((await cluster.apply(smaller, OURS)).data).toEqual(dry.data);
  });

  it("merge lists by key, and let the scale subresource take the replicas", async () => {
    const { cluster } = await worldWithCluster();
    const web = (names: string[], rest: object = {}) => {
      const workload = aWorkload("web", { ...rest });
      const env = names.map((name) => ({ name, value: "1" }));
      Object.assign(workload.spec.template.spec.containers[0]!, { env, ports: [{ containerPort: 80 }] });
      return workload;
    };
    const made = await cluster.apply(web(["A", "B"], { replicas: 2 }), OURS);
    const variable = { ".": {}, "f:name": {}, "f:value": {} };
    expect(fieldsOf(made, "ours")["f:spec"]).toEqual({
      "f:replicas": {},
      "f:selector": {},
      "f:template": {
        "f:metadata": { "f:labels": { "f:app": {} } },
        "f:spec": {
          "f:containers": {
            'k:{"name":"main"}': {
              ".": {},
              "f:env": { 'k:{"name":"A"}': variable, 'k:{"name":"B"}': variable },
              "f:image": {},
              "f:name": {},
              "f:ports": { 'k:{"containerPort":80,"protocol":"TCP"}': { ".": {}, "f:containerPort": {} } },
            },
          },
        },
      },
    });
    await cluster.patch(`${pathOf(made)}/scale`, { spec: { replicas: 3 } });
    expect(fieldsOf(await cluster.get(pathOf(made)), "ours")["f:spec"]).not.toHaveProperty("f:replicas");
    const { spec, metadata } = await cluster.apply(web(["B"]), OURS);
    expect([spec.replicas, spec.template.spec.containers[0].env, metadata.generation]).toEqual([
      3,
      [{ name: "B", value: "1" }],
      3,
    ]);
  });

  it("refuse the same things, and store a Secret's stringData as data", async () => {
    const { cluster } = await worldWithCluster();
    const refuses = (attempt: Promise<unknown>, status: number, words: string) =>
      expect(attempt).rejects.toMatchObject(refusal(status, words));
    await refuses(cluster.apply({ ...aConfigMap("a"), colour: 1 }), 500, ".colour: field not declared in schema");
    await refuses(cluster.apply(aConfigMap("a", { n: 1 })), 500, "failed to create typed patch object");
    await refuses(cluster.apply(aConfigMap("a", {}, "none"), { dryRun: true }), 404, 'namespaces "none" not found');
    await refuses(cluster.apply(aConfigMap("Upper")), 422, "metadata.name: Invalid value");
    await cluster.create(aConfigMap("a"));
    await refuses(cluster.create(aConfigMap("a")), 409, "already exists");
    await refuses(cluster.delete(pathOf(aConfigMap("a")), "another"), 409, "Operation cannot be fulfilled");
    await cluster.apply(aWorkload("once", { kind: "Job" }));
    await refuses(cluster.apply(aWorkload("once", { kind: "Job", image: "other" })), 422, "field is immutable");

    const secret = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "s", namespace: "default" },
      stringData: { a: "b" },
    };
    const stored = await cluster.apply(secret, OURS);
    expect([stored.data, stored.stringData, fieldsOf(stored, "ours")]).toEqual([
      { a: btoa("b") },
      undefined,
      { "f:stringData": { "f:a": {} } },
    ]);
    expect((await cluster.apply(secret, OURS)).metadata.resourceVersion).toBe(stored.metadata.resourceVersion);
  });

  it("select, page, define kinds, and delete what a definition or a namespace holds", async () => {
    const { cluster } = await worldWithCluster();
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    const definition = await cluster.apply({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "widgets.example.com" },
      spec: {
        group: "example.com",
        scope: "Namespaced",
        names: { kind: "Widget", plural: "widgets" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    });
    await expect
      .poll(async () => (await cluster.get(pathOf(definition))).status.conditions)
      .toContainEqual(expect.objectContaining({ type: "Established", status: "True" }));
    await expect.poll(() => cluster.get("/apis/example.com/v1")).toMatchObject({ resources: [{ kind: "Widget" }] });
    await cluster.apply(aNamespace("shop"));
    for (const [name, size] of Object.entries({ a: "s", b: "m", c: "s", d: "l" }))
      await cluster.apply({
        apiVersion: "example.com/v1",
        kind: "Widget",
        metadata: { name, namespace: "shop", labels: { size } },
        spec: {},
      });

    const widgets = "/apis/example.com/v1/widgets";
    const accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
    const query = { labelSelector: "size in (s,l),!other", fieldSelector: "metadata.name!=a", limit: 1 };
    const first = await cluster.send("GET", widgets, { accept, query });
    const second = await cluster.send("GET", widgets, {
      accept,
      query: { ...query, continue: first.metadata.continue },
    });
    expect([...first.items, ...second.items].map(({ metadata, spec }) => [metadata.name, spec])).toEqual([
      ["c", undefined],
      ["d", undefined],
    ]);

    await cluster.delete(pathOf(definition));
    await expect.poll(() => cluster.get(widgets)).toBeUndefined();
    const inside = await cluster.apply(aConfigMap("site", {}, "shop"));
    await cluster.delete(pathOf(aNamespace("shop")));
    await expect.poll(() => cluster.get(pathOf(inside))).toBeUndefined();
  });

  it("run workloads, and evict within a budget", async () => {
    const { cluster } = await worldWithCluster();
    const statuses = [
      [aWorkload("web", { replicas: 2 }), { observedGeneration: 1, updatedReplicas: 2, availableReplicas: 2 }],
      [aWorkload("db", { kind: "StatefulSet" }), { readyReplicas: 1 }],
      [aWorkload("agent", { kind: "DaemonSet" }), { desiredNumberScheduled: 3, numberAvailable: 3 }],
      [aWorkload("good", { kind: "Job" }), { succeeded: 1 }],
      [aWorkload("bad", { kind: "Job", image: "crash" }), { failed: 1 }],
      [aWorkload("typo", { image: "missing" }), { unavailableReplicas: 1 }],
      [
        aBudget("web", { minAvailable: "100%" }),
        { expectedPods: 2, currentHealthy: 2, desiredHealthy: 2, disruptionsAllowed: 0 },
      ],
    ] as const;
    for (const [object] of statuses) await cluster.apply(object);
    for (const [object, status] of statuses)
      await expect.poll(() => cluster.get(pathOf(object))).toMatchObject({ status });

    const [{ metadata }] = await cluster.list(PODS, { labelSelector: "app=web" });
    const body = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: metadata.name } };
    const evict = () => cluster.send("POST", `${PODS}/${metadata.name}/eviction`, { body });
    await expect(evict()).rejects.toMatchObject(refusal(429, "disruption budget"));
    const budget = await cluster.apply(aBudget("web", { minAvailable: 1 }));
    await expect.poll(() => cluster.get(pathOf(budget))).toMatchObject({ status: { disruptionsAllowed: 1 } });
    await evict();
    await expect.poll(() => cluster.get(`${PODS}/${metadata.name}`)).toBeUndefined();
  });

  it.skipIf(!KUBECTL)("give kubectl what a token's roles allow, while its account lasts", async (test) => {
    const { cluster } = await worldWithCluster();
    const subject = { kind: "ServiceAccount", name: "ada", namespace: "default" };
    const metadata = { name: "ada", namespace: "default" };
    const account = await cluster.create({ apiVersion: "v1", kind: "ServiceAccount", metadata });
    const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" };
    await cluster.create({
      apiVersion: `${roleRef.apiGroup}/v1`,
      kind: "RoleBinding",
      metadata,
      roleRef,
      subjects: [subject],
    });
    await cluster.create(aConfigMap("site"));
    const accessFor = async (expirationSeconds: number) => ({
      server: cluster.apis.endpointOf(cluster.id()),
      certificateAuthority: btoa(cluster.apis.authorityOf(cluster.id())),
      user: {
        token: (await cluster.send("POST", `${pathOf(account)}/token`, { body: { spec: { expirationSeconds } } }))
          .status.token,
      },
    });
    await expect(accessFor(599)).rejects.toMatchObject(refusal(422, "less than 10 minutes"));

    const home = folderWith(test, {
      config: renderKubeconfig({ ...(await accessFor(600)), names: { cluster: "c", user: "u" } }),
    });
    const env = { HOME: home, KUBECONFIG: join(home, "config") };
    const kubectl = async (line: string) => (await promisify(execFile)(KUBECTL!, line.split(" "), { env })).stdout;
    await expect.poll(() => kubectl("get configmaps")).toContain("site");
    await expect(kubectl("get secrets")).rejects.toThrow('cannot list resource "secrets"');
    await expect(kubectl("get pods -n kube-system")).rejects.toThrow('in the namespace "kube-system"');

    const unused = new Kubernetes(await accessFor(600));
    test.onTestFinished(() => unused.close());
    await cluster.delete(pathOf(account));
    await expect.poll(() => unused.get(PODS, z.unknown()).catch((error) => error.status)).toBe(401);
  });
});
