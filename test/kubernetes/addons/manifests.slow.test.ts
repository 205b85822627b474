import { describe, expect, it } from "vitest";
import { changesOf, risksOf, summariesOf, workOf } from "../../support/api.ts";
import { MINUTE } from "../../support/clock.ts";
import { pathOf, worldWithCluster } from "../../support/kubernetes/index.ts";
import { aConfigMap, aNamespace, aWorkload } from "../../support/kubernetes/manifests.ts";
import { aClaim, aCrd, anAddOn, aSecret, aWidget, converge, decoded, expectHidden, REF } from "./support.ts";

const site = aConfigMap("site", { colour: "blue" });

describe("an add-on", () => {
  it("is installed in order and as written, is then quiet, and is deleted in reverse", async () => {
    const { world, cluster } = await worldWithCluster();
    const policy = {
      apiVersion: "networking.k8s.io/v1",
      kind: "NetworkPolicy",
      metadata: { name: "web", namespace: "shop" },
      spec: { podSelector: {}, ingress: [{ from: [{ podSelector: { matchLabels: { app: "proxy" } } }] }] },
    };
    const web = aWorkload("web", { namespace: "shop" });
    const addOn = anAddOn([aWidget({ size: 1 }, "shop"), web, policy, aCrd(), aNamespace("shop")]);

    expect(workOf(await converge(world, addOn))).toEqual([
      "Create CustomResourceDefinition widgets.example.com",
      "Create Namespace shop",
      "Create NetworkPolicy shop/web",
      "Create Deployment shop/web",
      "Create Widget shop/one",
      "Wait for the workloads",
    ]);
    expect((await cluster.get(pathOf(policy))).spec.ingress).toEqual(policy.spec.ingress);
    expect(await world.api.status(REF)).toMatchObject({
      phase: "Ready",
      conditions: expect.arrayContaining([expect.objectContaining({ type: "WorkloadsReady", status: "True" })]),
    });

    cluster.apis.requests.length = 0;
    expect(await world.api.preview(addOn)).toMatchObject({ upToDate: true });
    await world.api.apply(addOn);
    await world.sweep();
    expect(cluster.apis.requests.filter(({ method }) => method !== "GET")).toEqual([]);

    const waiting = await world.api.requestDeletion(REF);
    expect(waiting.state).toBe("AwaitingApproval");
    expect(summariesOf(waiting).slice(0, 2)).toEqual(["Delete Widget shop/one", "Delete Deployment shop/web"]);
    expect(await world.api.approve(waiting)).toMatchObject({ state: "Succeeded" });
    expect(await cluster.get(pathOf(aNamespace("shop")))).toBeUndefined();
    expect(await cluster.get(pathOf(aCrd()))).toBeUndefined();
  });

  it("shows each object's changed fields, and prunes last, with approval for what holds data", async () => {
    const { world, cluster } = await worldWithCluster();
    const [old, claim] = [aConfigMap("old"), aClaim("data")];
    await converge(world, anAddOn([aConfigMap("site", { colour: "blue", size: "s" }), old, claim]));

    const waiting = await world.api.apply(anAddOn([aConfigMap("site", { colour: "red" })]));
    expect(waiting.state).toBe("AwaitingApproval");
    expect(changesOf(waiting)).toEqual([
      { field: "data.colour", from: "blue", to: "red" },
      { field: "data.size", from: "s" },
    ]);
    expect(risksOf(waiting)).toEqual(["safe", "disruptive", "destructive"]);
    expect(await cluster.get(pathOf(old))).toBeDefined();

    await world.api.approve(waiting);
    expect((await cluster.get(pathOf(site))).data).toEqual({ colour: "red" });
    expect([await cluster.get(pathOf(old)), await cluster.get(pathOf(claim))]).toEqual([undefined, undefined]);
  });

  it("keeps a namespace that has left the spec, while its objects have not", async () => {
    const { world, cluster } = await worldWithCluster();
    const inShop = aConfigMap("site", {}, "shop");
    await converge(world, anAddOn([aNamespace("shop"), inShop]));
    expect(workOf(await converge(world, anAddOn([inShop])))).toEqual([expect.stringMatching(/^Leave Namespace shop/)]);
    expect(await cluster.get(pathOf(inShop))).toBeDefined();
  });

  it("changes a CRD and a resource that needs the change together", async () => {
    const { world, cluster } = await worldWithCluster();
    await converge(world, anAddOn([aCrd(), aWidget()]));
    const wider = aCrd({ size: { type: "integer" }, shape: { type: "string" } });
    await converge(world, anAddOn([wider, aWidget({ size: 1, shape: "round" })]));
    expect((await cluster.get(pathOf(aWidget()))).spec).toEqual({ size: 1, shape: "round" });
  });

  it("quotes the pod's reason when a workload does not come up, and prunes nothing", async () => {
    const { world, cluster } = await worldWithCluster();
    await converge(world, anAddOn([site]));
    const failed = await world.api.apply(anAddOn([aWorkload("web", { image: "missing" })], { timeout: "2m" }));
    expect(failed.failure?.message).toMatch(
      /Deployment default\/web has 0 of 1 pods ready: pod default\/web-\S+ ImagePullBackOff/,
    );
    expect(await cluster.get(pathOf(site))).toBeDefined();

    // What the failed change made is not forgotten.
    expect(workOf(await converge(world, anAddOn([site])))).toEqual(["Delete Deployment default/web"]);
  });

  it("is Degraded by the next sweep when its pods crash", async () => {
    const { world, cluster } = await worldWithCluster();
    await converge(world, anAddOn([aWorkload("web")]));
    await cluster.setPods("default", "web", "crash");
    await expect.poll(async () => (await cluster.get(pathOf(aWorkload("web")))).status.availableReplicas).toBeFalsy();
    await world.sweepAfter(5 * MINUTE);
    expect(await world.api.status(REF)).toMatchObject({
      phase: "Degraded",
      message: expect.stringContaining("CrashLoopBackOff"),
    });
  });

  it("does not run a Job again that has deleted itself", async () => {
    const { world, cluster } = await worldWithCluster();
    const job = aWorkload("once", { kind: "Job", ttlSecondsAfterFinished: 3600 });
    await converge(world, anAddOn([job]));
    await cluster.delete(pathOf(job));
    await world.sweep();
    expect([(await world.api.status(REF)).phase, await cluster.get(pathOf(job))]).toEqual(["Ready", undefined]);
  });

  it.for([10, 3600])(
    "runs a Job again that has failed and is gone, with a lifetime of %i",
    async (ttlSecondsAfterFinished) => {
      const { world, cluster } = await worldWithCluster();
      const job = aWorkload("once", { kind: "Job", image: "crash", ttlSecondsAfterFinished });
      expect((await world.api.apply(anAddOn([job]))).failure?.code).toBe("WorkloadFailed");
      await cluster.delete(pathOf(job));
      expect(workOf(await world.api.preview(anAddOn([job])))).toContain("Create Job default/once");
    },
  );

  it.for([
    ["one that is to be kept", { "helm.sh/resource-policy": "keep" }],
    ["another add-on's", undefined],
  ] as const)("leaves its namespace to %s when it is deleted", async ([, annotations]) => {
    const { world, cluster } = await worldWithCluster();
    const staying = { ...aConfigMap("keys"), metadata: { name: "keys", namespace: "shop", annotations } };
    await converge(world, anAddOn([aNamespace("shop"), site, ...(annotations ? [staying] : [])]));
    if (!annotations) await converge(world, anAddOn([staying], {}, { name: "other" }));
    expect(summariesOf(await world.api.delete(REF))).toContainEqual(expect.stringMatching(/^Leave Namespace shop/));
    expect([await cluster.get(pathOf(site)), await cluster.get(pathOf(staying))]).toMatchObject([
      undefined,
      { kind: "ConfigMap" },
    ]);
  });

  it("refuses what the cluster would, by object, before it makes anything", async () => {
    const { world, cluster } = await worldWithCluster();
    const typo = { ...aConfigMap("typo", {}, "shop"), dta: {} };
    const old = { apiVersion: "policy/v1beta1", kind: "PodDisruptionBudget", metadata: { name: "old" } };
    const { failure } = await world.api.apply(anAddOn([site, aNamespace("shop"), typo, aWidget(), old, site]));
    expect(failure?.problems).toEqual([
      {
        message: expect.stringMatching(/^ConfigMap default\/site, from spec.manifests, is also in/),
        remedy: expect.any(String),
      },
      {
        message: expect.stringMatching(/^ConfigMap shop\/typo, from spec.manifests, is refused.*dta/),
        remedy: expect.any(String),
      },
      { message: expect.stringMatching(/^PodDisruptionBudget old/), remedy: "Change its apiVersion to policy/v1." },
      {
        message: expect.stringMatching(/^Widget default\/one.*does not have in example.com\/v1/),
        remedy: expect.stringContaining("dependsOn"),
      },
    ]);
    expect(await cluster.get(pathOf(site))).toBeUndefined();
  });
});

describe("drift", () => {
  it.for([
    ["an edited field", (cluster) => cluster.patch(pathOf(site), { data: { colour: "green" } })],
    ["a removed field", (cluster) => cluster.patch(pathOf(site), { data: null })],
    ["a removed mark", (cluster) => cluster.patch(pathOf(site), { metadata: { labels: null } })],
    ["a deleted object", (cluster) => cluster.delete(pathOf(site))],
  ] as const)("of %s is reported or repaired, as the policy says", async ([, damage]) => {
    const { world, cluster } = await worldWithCluster();
    await converge(world, anAddOn([site], {}, { policy: { drift: "report" } }));
    await damage(cluster);
    await world.sweep();
    expect(await world.api.status(REF)).toMatchObject({
      phase: "Drifted",
      message: expect.stringContaining("ConfigMap default/site"),
    });

    await converge(world, anAddOn([site]));
    await damage(cluster);
    await world.sweep();
    expect(await cluster.get(pathOf(site))).toMatchObject({
      data: site.data,
      metadata: { labels: { "slipway-owner": expect.any(String) } },
    });
    expect((await world.api.status(REF)).phase).toBe("Ready");
  });

  it("is not what others add, nor an autoscaler's replicas, but is a scaling by hand", async () => {
    const { world, cluster } = await worldWithCluster();
    const [web, jobs] = [aWorkload("web", { replicas: 2 }), aWorkload("jobs", { replicas: 2 })];
    const autoscaler = {
      apiVersion: "autoscaling/v2",
      kind: "HorizontalPodAutoscaler",
      metadata: { name: "web", namespace: "default" },
      spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 9 },
    };
    await converge(world, anAddOn([site, web, jobs, autoscaler]));
    const scale = (workload, fieldManager: string) =>
      cluster.send("PATCH", `${pathOf(workload)}/scale`, {
        body: { spec: { replicas: 3 } },
        type: "application/merge-patch+json",
        query: { fieldManager },
      });
    await Promise.all([
      scale(web, "kube-controller-manager"),
      scale(jobs, "kubectl"),
      cluster.patch(pathOf(site), { data: { theirs: "x" } }),
    ]);
    const replicas = () =>
      Promise.all([web, jobs].map(async (each) => (await cluster.get(pathOf(each))).spec.replicas));

    await world.sweep();
    expect(await replicas()).toEqual([3, 2]);
    await converge(world, anAddOn([site, aWorkload("web", { replicas: 2, image: "newer" }), jobs, autoscaler]));
    expect(await replicas()).toEqual([3, 2]);
    expect((await cluster.get(pathOf(site))).data).toEqual({ colour: "blue", theirs: "x" });

    const alone = anAddOn([site, aWorkload("web", { replicas: 5, image: "newer" }), jobs]);
    expect(changesOf(await converge(world, alone))).toEqual([{ field: "spec.replicas", from: 3, to: 5 }]);
    expect(await replicas()).toEqual([5, 2]);
  });

  it("is seen in a field that someone else had set to what the spec then said", async () => {
    const { world, cluster } = await worldWithCluster();
    const edit = (colour: string) => cluster.patch(pathOf(site), { data: { colour } });
    await converge(world, anAddOn([site]));
    await edit("red");
    await converge(world, anAddOn([aConfigMap("site", { colour: "red" })]));
    await edit("green");
    await world.sweep();
    expect((await cluster.get(pathOf(site))).data.colour).toBe("red");
  });
});

describe("an object that exists", () => {
  it("needs adopting, which changes nothing else, and can be let go again", async () => {
    const { world, cluster } = await worldWithCluster();
    await cluster.apply(aConfigMap("site", { colour: "green" }));
    const refused = await world.api.apply(anAddOn([site]));
    expect(refused.failure).toMatchObject({
      message: expect.stringContaining("ConfigMap default/site exists"),
      remedy: expect.stringContaining("--adopt"),
    });

    expect(await converge(world, anAddOn([site]), "?claim=adopt")).toMatchObject({ phase: "Drifted" });
    expect((await cluster.get(pathOf(site))).data.colour).toBe("green");
    await converge(world, anAddOn([site]));

    expect(await world.api.requestDeletion(REF, "?orphan=true")).toMatchObject({ state: "Succeeded" });
    const left = await cluster.get(pathOf(site));
    expect([left.data.colour, left.metadata.labels ?? {}]).toEqual(["blue", {}]);
  });

  it("is refused if another add-on has it, whatever the claim, and stays when the second is deleted", async () => {
    const { world, cluster } = await worldWithCluster();
    await converge(world, anAddOn([site]));
    for (const query of ["", "?claim=adopt", "?claim=take-over"]) {
      const { failure } = await world.api.apply(anAddOn([site], {}, { name: "second" }), query);
      expect(failure?.message).toBe("ConfigMap default/site belongs to addon/site.");
    }
    await world.api.delete("addon/second");
    expect(await cluster.get(pathOf(site))).toBeDefined();
  });
});

describe("references", () => {
  it("keep secrets in the secret store, through a rotation, drift and a refusal", async () => {
    const { world, cluster } = await worldWithCluster();
    const [first, second, inline, theirs] = ["first-password", "second-password", "inline-password", "their-password"];
    await world.api.ok("PUT", "/v1/secrets/db", { value: first });
    const secret = aSecret("db", { named: { secretRef: "db" }, inline, empty: "" });
    const addOn = anAddOn([secret, aConfigMap("site", { password: { secretRef: "db" } })]);
    await converge(world, addOn);
    expect(decoded(await cluster.get(pathOf(secret)), "inline")).toBe(inline);

    await world.api.ok("PUT", "/v1/secrets/db", { value: second });
    await cluster.patch(pathOf(secret), { data: { inline: Buffer.from(theirs).toString("base64") } });
    expect(changesOf(await world.api.preview(addOn))).toEqual(
      ["data.inline", "data.named", "data.password"].map((field) => ({ field, from: "(hidden)", to: "(hidden)" })),
    );
    await world.sweep();
    const repaired = await cluster.get(pathOf(secret));
    expect([decoded(repaired, "named"), decoded(repaired, "inline")]).toEqual([second, inline]);

    await converge(world, anAddOn([secret, aConfigMap("site")]));
    expect(await world.api.apply(anAddOn([{ ...secret, dta: {} }]))).toMatchObject({ state: "Failed" });
    expectHidden(
      world.everythingButSecrets() + JSON.stringify(await world.api.get(REF)),
      first,
      second,
      inline,
      theirs,
    );
  });

  it.for([
    [{ outputRef: "doks/staging.endpont" }, 'Did you mean "endpoint"?'],
    [{ outputRef: "dok/staging.endpoint" }, "doks/staging.endpoint"],
    [{ secretRef: "unknown" }, "slipway secret set unknown"],
  ] as const)("that lead nowhere are refused: %j", async ([ref, remedy]) => {
    const { world } = await worldWithCluster();
    const { status, body } = await world.api.request(
      "PUT",
      `/v1/resources/${REF}`,
      anAddOn([aConfigMap("site", { ref })]),
    );
    const problem = status === 202 ? (await world.api.follow(body)).failure : body.problems[0];
    expect(problem.remedy).toContain(remedy);
  });
});
