import { describe, expect, it } from "vitest";
import { workOf } from "../../../support/api.ts";
import { at, CURRENT, REF, worldWith } from "../../../support/k0s.ts";
import type { World } from "../../../support/world.ts";

const ONE = ["single"];
const WEB = { apiVersion: "v1", kind: "Namespace", metadata: { name: "web" } };
const configMap = (name: string, data: object = {}, namespace?: string) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace },
  data,
});
const maps = (namespace = "default") => `/api/v1/namespaces/${namespace}/configmaps`;
const namesIn = ({ fleet }: World, namespace?: string) =>
  fleet.kubernetes("GET", maps(namespace)).items.map(({ metadata }) => metadata.name);

describe("an object that leaves the manifests", () => {
  it("is pruned once the rest is applied, with approval if it holds data, and is made again when it is back", async () => {
    const manifests = [configMap("inner", {}, "web"), WEB, configMap("kept", { a: "1", b: "2" }), configMap("gone")];
    const world = await worldWith(ONE, { manifests });
    const invalid = { ...configMap("kept"), colour: "red" };
    expect((await world.apply(ONE, { manifests: [manifests[0], invalid] })).failure).toMatchObject({
      code: "ManifestRefused",
      message: expect.stringMatching(/^ConfigMap kept could not be applied: .*colour/),
    });
    expect(namesIn(world)).toEqual(["gone", "kept"]);

    // The namespace stays for what is in it.
    const { plan } = await world.converge(ONE, { manifests: [manifests[0], configMap("kept", { a: "1" })] });
    expect(plan!.stages.flatMap(({ actions }) => actions).map(({ risk }) => risk)).toEqual(["safe", "disruptive"]);
    expect([namesIn(world), namesIn(world, "web")]).toEqual([["kept"], ["inner"]]);
    expect(world.fleet.kubernetes("GET", `${maps()}/kept`).data).toEqual({ a: "1" });

    const awaiting = await world.apply(ONE);
    expect([awaiting.message, namesIn(world)]).toEqual([
      expect.stringContaining("approval: Delete Namespace web"),
      ["kept"],
    ]);
    await world.approve(awaiting);
    expect([namesIn(world), world.fleet.kubernetes("GET", "/api/v1/namespaces/web")]).toEqual([[], undefined]);
    await world.converge(ONE, { manifests: [manifests[0], configMap("kept", { a: "1" }), WEB] });
    expect(namesIn(world)).toEqual(["kept"]);
  });

  it("stays if it was there before, is another's by now, or is k0s's or Kubernetes' own", async () => {
    const world = await worldWith(ONE);
    const { kubernetes } = world.fleet;
    kubernetes("POST", maps(), configMap("earlier"));
    const manifests = [
      ...["earlier", "charted", "remade", "ours"].map((name) => configMap(name, { a: "1" })),
      { ...WEB, metadata: { name: "kube-public", labels: { a: "1" } } },
    ];
    await world.converge(ONE, { manifests, k0s: { ...at(CURRENT).k0s, dynamicConfig: true } });
    kubernetes("PATCH", `${maps()}/charted`, { metadata: { annotations: { "meta.helm.sh/release-name": "web" } } });
    kubernetes("DELETE", `${maps()}/remade`);
    kubernetes("POST", maps(), configMap("remade", { a: "1" }));

    await world.converge(ONE, { manifests: [...manifests, configMap("later")] });
    await world.converge(ONE);
    expect(namesIn(world)).toEqual(["charted", "earlier", "remade"]);
    // As after a rollback.
    await world.converge(ONE, { manifests });
    await world.converge(ONE);
    expect(namesIn(world)).toEqual(["charted", "earlier", "remade"]);
    expect(kubernetes("GET", "/api/v1/namespaces/kube-public").status).toEqual({ phase: "Active" });
    expect(kubernetes("GET", "/apis/k0s.k0sproject.io/v1beta1/clusterconfigs").items).toHaveLength(1);
    expect(workOf(await world.converge(ONE))).toEqual([]);
  });

  it("is not one whose namespace was only spelled out, or meant nothing", async () => {
    const role = {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "ClusterRole",
      metadata: { name: "own" },
      rules: [],
    };
    const world = await worldWith(ONE, {
      manifests: [configMap("one"), { ...role, metadata: { name: "own", namespace: "web" } }],
    });
    await world.converge(ONE, { manifests: [configMap("one", {}, "default"), role] });
    expect(namesIn(world)).toEqual(["one"]);
    expect(world.fleet.kubernetes("GET", `/apis/${role.apiVersion}/clusterroles/own`)).toBeDefined();
  });

  it("is left by a check, even when a named secret has dropped it", async () => {
    const world = await worldWith(ONE);
    const set = (name: string) =>
      world.api.ok("PUT", "/v1/secrets/objects", { value: JSON.stringify(configMap(name)) });
    const spec = { manifests: [{ secretRef: "objects" }] };
    await set("first");
    await world.converge(ONE, spec);
    await set("second");
    await world.sweep();
    expect([(await world.api.status(REF)).phase, namesIn(world)]).toEqual(["Drifted", ["first", "second"]]);
    await world.converge(ONE, spec);
    expect(namesIn(world)).toEqual(["second"]);
  });
});

it("neither strips nor prunes an object that someone has applied with kubectl", async () => {
  const world = await worldWith(ONE);
  world.fleet.kubernetes("POST", `${maps()}?fieldManager=kubectl-client-side-apply`, configMap("old", { b: "2" }));
  await world.converge(ONE, { manifests: [configMap("old", { a: "1" })] });
  await world.converge(ONE);
  expect(world.fleet.kubernetes("GET", `${maps()}/old`).data).toEqual({ a: "1", b: "2" });
});

it("prunes nothing if a hook fails after the apply", async () => {
  const world = await worldWith(ONE, { manifests: [configMap("old")] });
  const hosts = [{ role: "single", hooks: { apply: { after: ["false"] } } }];
  expect(await world.apply(hosts, { manifests: [configMap("new")] })).toMatchObject({ state: "Failed" });
  expect(namesIn(world)).toEqual(["new", "old"]);
});

it("neither writes nor prunes an object that an add-on has adopted", async () => {
  const world = await worldWith(ONE, { manifests: [configMap("moved", { b: "2" })] });
  const spec = { cluster: REF, namespace: "default", manifests: [configMap("moved", { b: "2" })] };
  const addOn = { apiVersion: "slipway/v1", kind: "AddOn", metadata: { name: "site" }, spec };
  expect(await world.api.apply(addOn, "?claim=adopt")).toMatchObject({ state: "Succeeded" });
  const { failure } = await world.apply(ONE, { manifests: [configMap("moved", { a: "1" })] });
  expect(failure!.message).toContain("an add-on owns it");
  await world.converge(ONE);
  expect(namesIn(world)).toEqual(["moved"]);
  await world.api.apply({ ...addOn, spec: { ...spec, manifests: [configMap("moved", { c: "3" })] } });
  expect(world.fleet.kubernetes("GET", `${maps()}/moved`).data).toEqual({ c: "3" });
});

describe("a manifest that is text", () => {
  it("is read as Kubernetes reads YAML, lists included", async () => {
    const text = `---
# Nothing here.
---
apiVersion: v1
kind: ConfigMapList
items:
  - { metadata: { name: one }, immutable: yes, data: { day: 2020-01-02, at: 12:30 } }`;
    const world = await worldWith(ONE, { manifests: [text] });
    expect(world.fleet.kubernetes("GET", `${maps()}/one`)).toMatchObject({
      immutable: true,
      data: { day: "2020-01-02", at: "12:30" },
    });
  });

  it("is never quoted, whoever refuses it", async () => {
    const world = await worldWith(ONE);
    const secret = "apiVersion: v1\nkind: Secret\nmetadata: { name: db }\n";
    for (const [text, words] of [
      ["a: [marker-7", "spec.manifests[0]: is not valid YAML"],
      ["apiVersion: v1\nkind: Secret\ndata: { a: marker-7 }", "it has no valid metadata"],
      [`${secret}stringData: { pin: 7654321987 }`, ".stringData.pin: expected string"],
    ]) {
      expect((await world.apply(ONE, { manifests: [text] })).failure!.message).toContain(words);
    }
    expect(world.everythingButSecrets()).not.toMatch(/marker-7|7654321987/);
  });
});

it("waits for a kind that has yet to come, and applies the rest meanwhile", async () => {
  const world = await worldWith(ONE);
  const widget = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "one" } };
  const started = world.clock.now();
  const { failure } = await world.apply(ONE, { manifests: [widget, configMap("other")] });
  expect(failure!.message).toContain("Widget one could not be applied: the cluster has no kind Widget");
  expect([namesIn(world), world.clock.now() - started > 4 * 60_000]).toEqual([["other"], true]);
});
